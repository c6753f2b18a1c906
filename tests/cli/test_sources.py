"""Where a site's files are found, and how they add up."""

import codecs

from sites import (
    FIELDS,
    GENERIC,
    QUEUES,
    SiteTest,
    arguments,
    batch_file,
    block,
    directives,
    machine,
    machines_file,
    pick,
    rules,
    sets,
    texts,
)

LONG_NAME = "1850_A_B_C_D_E_F_G"


def compsets_file(alias):
    return (
        f"<compsets><compset><alias>{alias}</alias><lname>{LONG_NAME}</lname></compset></compsets>"
    )


class Checkouts(SiteTest):
    def e3sm(self):
        folder = "tree/cime_config/machines"
        self.write(f"{folder}/config_batch.xml", batch_file(GENERIC, block(directives("-e"))))
        self.write(f"{folder}/config_machines.xml", machines_file(machine()))

    def cesm(self):
        folder = "tree/ccs_config/machines"
        self.write(f"{folder}/config_batch.xml", batch_file(GENERIC))
        self.write(f"{folder}/config_machines.xml", machines_file())
        self.write(f"{folder}/kelp/config_batch.xml", block(directives("-c")))
        self.write(f"{folder}/kelp/config_machines.xml", machine())

    def resolve(self, *args, **options):
        return self.json("resolve", "--srcroot", "tree", "--machine", "kelp", *args, **options)

    def test_e3sm_layout(self):
        self.e3sm()
        self.assertEqual(texts(self.resolve()), ["#SBATCH -e"])

    def test_cesm_layout(self):
        self.cesm()
        self.assertEqual(
            pick(self.resolve()["directives"][0], "text", "file", "line"),
            ("#SBATCH -c", "tree/ccs_config/machines/kelp/config_batch.xml", 2),
        )

    def test_a_broken_machine_stops_no_other(self):
        self.cesm()
        self.write("tree/ccs_config/machines/reef/config_batch.xml", "<")
        self.assertEqual(texts(self.resolve()), ["#SBATCH -c"])
        self.assert_refused(["resolve", "--srcroot=tree", "--machine=reef"], "reef/config_batch")

    def test_the_users_batch_file_hides_the_machines_own(self):
        self.cesm()
        self.write(self.home / ".cime/config_batch.xml", block(name="other"))
        args = ["resolve", "--srcroot=tree", "--machine=kelp"]
        self.assert_refused(args, "[hidden-file]", "kelp has no queues")
        self.assertEqual(self.lines(*args, "--no-user-config"), ["#SBATCH -c"])

    def test_aliases_come_from_the_tree_and_then_the_catalogue(self):
        self.e3sm()
        self.write("tree/cime_config/allactive/config_compsets.xml", compsets_file("F2010"))
        self.write("tree/components/eam/cime_config/config_compsets.xml", compsets_file("FKELP"))
        for alias in ("F2010", "FKELP", LONG_NAME):
            self.assertEqual(self.resolve("--compset", alias)["compset"], LONG_NAME)
        self.assertIn("_SCREAM_", self.resolve("--compset", "F2000SCREAMv1")["compset"])

    def test_a_folder_that_is_neither(self):
        self.assert_refused(["resolve", "--srcroot", "."], "not an E3SM or CESM", status=2)
        self.assert_refused(["resolve", "--machines-dir", "."], "config_batch.xml", status=2)
        self.assert_refused(["resolve", "--machines-dir", "absent"], "absent", status=2)


class Blocks(SiteTest):
    def test_generic_lines_come_first_and_duplicates_stay(self):
        self.site()
        generic = GENERIC.replace("</batch_system>", directives("-g", "-x") + "</batch_system>")
        self.write("site/config_batch.xml", batch_file(block(directives("-x", "-m")), generic))
        self.assertEqual(self.options(), ["-g", "-x", "-x", "-m"])

    def test_the_last_overlay_replaces_the_machines_block(self):
        self.site(directives("-site"))
        self.write("a.xml", block(directives("-a")))
        self.write("b.xml", block(directives("-b")))
        self.assertEqual(self.options("--config", "a.xml", "--config", "b.xml"), ["-b"])

    def test_the_machines_setting_wins_except_for_the_prefix(self):
        own = "<batch_submit>mysub</batch_submit><batch_directive>#OWN</batch_directive>"
        self.site(own + directives("-x"))
        self.assertEqual(texts(self.plan()), ["#SBATCH -x"])
        self.assertRegex(self.lines("submit", "--dry-run", *self.SITE)[1], "^mysub ")

    def test_a_porters_file_may_be_in_any_order(self):
        self.site(QUEUES + directives("-x") + arguments("-y"), queues="")
        self.assertEqual(self.options(), ["-x"])

    def test_an_include_is_appended(self):
        self.site()
        self.write("site/more.xml", batch_file(block(directives("-included"))))
        include = '<xi:include xmlns:xi="http://www.w3.org/2001/XInclude" href="more.xml"/>'
        self.write("site/config_batch.xml", batch_file(GENERIC, include, block(directives("-x"))))
        self.assertEqual(self.options(), ["-included"])

    def test_a_lone_file_is_enough(self):
        self.write("mine.xml", block(directives("--qos=x")))
        args = ["resolve", "--config", "mine.xml"]
        self.assert_refused(args, "kelp", "--set MAX_MPITASKS_PER_NODE=N")
        plan = self.json(*args, "--ntasks", 9, *sets(MAX_MPITASKS_PER_NODE=4))
        self.assertEqual(pick(plan, "machine", "num_nodes"), ("kelp", 3))
        self.assertEqual(texts(plan)[-1], "#SBATCH --qos=x")

    def test_a_type_without_a_generic_block(self):
        self.site(fields=FIELDS.replace("slurm", "slrum"))
        self.assert_unresolved([], "[missing-generic-block]", "did you mean 'slurm'?")

    def test_no_batch_system(self):
        self.site(directives("-x"), fields=FIELDS.replace("slurm", "none"))
        done = self.batchcfg("resolve", *self.SITE)
        self.assertEqual(done.stdout, "")
        self.assertIn("no batch system", done.stderr)
        self.assert_refused(["submit", *self.SITE], "no batch system")

    def test_encodings_and_line_ends(self):
        self.site()
        text = batch_file(block(directives("--comment=café")), GENERIC)
        declared = '<?xml version="1.0" encoding="{}"?>' + text
        for name, content in {
            "BOM": codecs.BOM_UTF8 + text.encode(),
            "CRLF": text.replace("\n", "\r\n").encode(),
            "Latin-1": declared.format("ISO-8859-1").encode("latin-1"),
            "Windows": declared.format("windows-1252").encode("cp1252"),
            "UTF-16": declared.format("UTF-16").encode("utf-16"),
        }.items():
            with self.subTest(name):
                self.write("site/config_batch.xml", content)
                line = self.plan()["directives"][0]
                self.assertEqual(pick(line, "text", "line"), ("#SBATCH --comment=café", 3))


class Home(SiteTest):
    def test_a_port_to_a_new_machine(self):
        self.site()
        self.write(self.home / ".cime/config_batch.xml", block(directives("-r"), name="reef"))
        self.write(self.home / ".cime/config_machines.xml", machines_file(machine(name="reef")))
        self.assertEqual(self.options("--machine", "reef"), ["-r"])
        self.assert_unresolved(["--machine=reef", "--no-user-config"], "no machine 'reef'")

    def test_a_machine_in_a_folder_of_its_own(self):
        self.site()
        self.write(self.home / ".cime/config_batch.xml", block(name="reef"))
        self.write(self.home / ".cime/reef/config_machines.xml", machine(name="reef"))
        self.assertEqual(self.plan("--machine", "reef")["total_tasks"], 8)

    def test_the_sources_of_the_project_in_order(self):
        def project(*args):
            return self.plan(*args)["submit_args"][1]

        self.site(arguments("-A $PROJECT"), in_machine="<PROJECT>machine</PROJECT>")
        self.assertEqual(project(), "machine")
        self.write(self.home / ".cesm_proj", "# mine\ncesm_proj\n")
        self.assertEqual(project(), "cesm_proj")
        self.write(self.home / ".cime/config", "\ufeff[main]\r\nproject = ini\r\n[x]\r\nproject=x")
        self.assertEqual(project(), "ini")
        for name in ("ACCOUNT", "PROJECT"):
            self.env[name] = name.lower()
            self.assertEqual(project(), name.lower())
        self.assertEqual(project("--project", "flag"), "flag")

    def test_the_charge_account_falls_back_on_the_project(self):
        self.site(arguments("-A $CHARGE_ACCOUNT"))
        self.assertEqual(self.plan("--project=p")["submit_args"], ["-A", "p"])
        self.env["CHARGE_ACCOUNT"] = "c"
        self.assertEqual(self.plan("--project=p")["submit_args"], ["-A", "c"])

    def test_the_sources_of_the_machine_in_order(self):
        self.env["NCAR_HOST"] = "derecho"
        self.write(self.home / ".cime/config", "[main]\nmachine=frontier\n")
        self.assertEqual(self.json("resolve")["machine"], "frontier")
        self.env["CIME_MACHINE"] = "summit"
        self.assertEqual(self.json("resolve")["machine"], "summit")
        self.assertEqual(self.json("resolve", "--machine=pm-cpu")["machine"], "pm-cpu")

    def test_a_required_project(self):
        self.site(in_machine="<PROJECT_REQUIRED>TRUE</PROJECT_REQUIRED>")
        self.assertEqual(rules(self.plan()), ["missing-variable"])
        self.assert_refused(["submit", "--dry-run", *self.SITE], "--project NAME")
