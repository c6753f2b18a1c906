"""`lint --since` and `lint --hook`. tests/unit/test_lint_since.c has what counts as new."""

from batch_files import batch_file, block, directives, document, generic, machine, machines_file
from test_diff_git import BATCH, FOLDER, GitTest, including

OLD = directives("--hodl")
SLIP = directives("--nicee")
MACHINES = f"{FOLDER}/config_machines.xml"
WORKFLOW = f"{FOLDER}/config_workflow.xml"
TEMPLATE = "#!/bin/bash\n{{ batchdirectives }}\n"


def described(name="pipit"):
    launcher = "<mpirun><executable>srun</executable></mpirun></machine>"
    return machine(name).replace("</machine>", launcher)


def workflow(*templates):
    jobs = "".join(f'<job name="{name}"><template>{name}</template></job>' for name in templates)
    return f"<config_workflow><workflow_jobs>{jobs}</workflow_jobs></config_workflow>"


class SinceTest(GitTest):
    def rules(self, *words, **options):
        result = self.json("lint", *words, status=None, **options)
        return [(finding["file"], finding["rule"]) for finding in result["diagnostics"]]


class Since(SinceTest):
    def test_old_findings_are_counted_in_one_line(self):
        self.commit({BATCH: batch_file(OLD)})
        self.assertEqual(
            self.lines("lint", "--since", "HEAD", BATCH),
            ["nothing new; 1 older finding is not shown"],
        )
        self.write(BATCH, batch_file(SLIP + OLD))
        printed = self.batchcfg("lint", "--since", "HEAD", ".", status=1).stdout
        self.assert_holds(printed, "--nicee", "1 error; 1 older finding is not shown\n")
        self.assertNotIn("--hodl", printed)
        self.assertEqual(self.json("lint", "--since", "HEAD", ".", status=1)["old_count"], 1)

    def test_a_baseline_accepts_what_is_newer_than_the_revision(self):
        self.commit({BATCH: batch_file(OLD)})
        self.write(BATCH, batch_file(OLD + SLIP))
        self.batchcfg("lint", BATCH, "--write-baseline", "accepted")
        self.assertEqual(self.rules("--since", "HEAD", BATCH, "--baseline", "accepted"), [])

    def test_fix_edits_only_what_is_named(self):
        mendable = batch_file(directives("--comment={{case}}"))
        self.commit({BATCH: mendable, MACHINES: machines_file(described())})
        self.batchcfg("lint", "--since", "HEAD", "--fix", MACHINES)
        self.assertEqual((self.folder / BATCH).read_text(), mendable)

    def test_what_cannot_be_judged(self):
        self.commit({BATCH: batch_file()})
        outside = self.write(self.home / "config_batch.xml", batch_file(OLD))
        for words, reason in (
            (["mian", BATCH], "has no revision 'mian'"),
            (["HEAD", BATCH, outside], "is not in the repository"),
            (["HEAD", "absent.xml"], "cannot read absent.xml"),
            (["HEAD", BATCH, "--write-baseline", "accepted"], "cannot be written"),
        ):
            self.assert_refused(["lint", "--since", *words], reason, status=2)


class Hook(SinceTest):
    def hook(self, *paths, **options):
        return self.rules("--hook", *paths, **options)

    def commit_site(self):
        self.commit(
            {
                BATCH: batch_file(OLD),
                MACHINES: machines_file(described()),
                WORKFLOW: workflow("run.sh", "archive.sh"),
                f"{FOLDER}/run.sh": TEMPLATE,
                f"{FOLDER}/archive.sh": TEMPLATE,
            }
        )

    def test_the_first_commit_and_a_run_without_changes_are_judged_whole(self):
        self.write(BATCH, batch_file(OLD))
        self.assertEqual(self.hook(BATCH), [(BATCH, "unknown-option")])
        self.commit({})
        self.assertEqual(self.hook(BATCH), [(BATCH, "unknown-option")])
        self.write(".pre-commit-config.yaml", "repos: []")
        self.git("add", ".")
        self.assertEqual(self.hook(".pre-commit-config.yaml", BATCH), [(BATCH, "unknown-option")])
        (self.folder / BATCH).chmod(0o755)
        self.assertEqual(self.hook(BATCH), [])

    def test_files_that_bear_on_no_job_are_passed_over(self):
        self.commit_site()
        others = {"notes": "<", f"{FOLDER}/config_pio.xml": "<config_pio>", "a/b.xml": "<b/>"}
        for name, text in others.items():
            self.write(name, text)
        self.assertEqual(self.lines("lint", "--hook", "a", *others), [])
        self.assertEqual(self.lines("lint", "--hook"), [])

    def test_a_template_and_the_workflow(self):
        self.commit_site()
        template = f"{FOLDER}/run.sh"
        self.write(template, "#!/bin/bash\n")
        self.assertEqual(self.hook(template), [(template, "missing-directives")])
        self.write(template, TEMPLATE)
        self.write(WORKFLOW, workflow("rnu.sh", "archive.sh"))
        self.assertEqual(self.hook(WORKFLOW), [(WORKFLOW, "missing-template")])

    def test_deleted_files(self):
        self.commit_site()
        self.git("rm", f"{FOLDER}/run.sh")
        self.assertEqual(self.hook(), [(WORKFLOW, "missing-template")])

    def test_an_included_file_of_any_name_outside_the_folder(self):
        self.commit({BATCH: including("../../parts/pipit.inc"), "parts/pipit.inc": block(OLD)})
        self.write("parts/pipit.inc", block(OLD + SLIP))
        ((path, rule),) = self.hook("parts/pipit.inc")
        self.assertEqual((path[-len("pipit.inc") :], rule), ("pipit.inc", "unknown-option"))

    def test_a_new_overlay_is_judged_whole_even_if_it_is_malformed(self):
        self.commit_site()
        for text, rule in ((f"{OLD}</overlay>", "unknown-option"), ("", "malformed-xml")):
            self.write("mine.xml", f'<overlay MACH="pipit">{text}')
            self.git("add", ".")
            self.assertEqual(self.hook("mine.xml"), [("mine.xml", rule)])

    def test_from_ref_is_taken_where_the_branch_left_it(self):
        self.commit({BATCH: document(generic(), block(OLD), block(name="wren"))})
        self.git("branch", "proposal")
        self.commit({BATCH: document(generic(), block(), block(name="wren"))})
        self.git("switch", "proposal")
        self.commit({BATCH: document(generic(), block(OLD), block(SLIP, name="wren"))})
        found = self.hook(BATCH, env={"PRE_COMMIT_FROM_REF": "main"})
        self.assertEqual(found, [(BATCH, "unknown-option")])
