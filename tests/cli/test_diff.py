"""How the command prints a difference. tests/unit/test_diff.c has what counts as one."""

import shutil

from batch_files import batch_file, block, directives, document, generic, machine, machines_file
from support import BATCHCFG, FIXTURES, CommandTest, require

MAP = "--gpu-bind=map_gpu:0,1,2,3"
NONE = "--gpu-bind=none"


class DiffTest(CommandTest):
    def diff(self, old, new, *flags, status=1):
        return self.batchcfg(
            "diff", self.write("old.xml", old), self.write("new.xml", new), *flags, status=status
        ).stdout


class Changes(DiffTest):
    def test_conditions_are_least_and_folded(self):
        old = batch_file(
            directives(MAP, when='compiler="nvidiagpu"') + directives(MAP, when='compiler="gnugpu"')
        )
        new = batch_file(
            directives(NONE, when='COMPSET="!.*%MMF.*" compiler="gnugpu"')
            + directives(MAP, when='COMPSET=".*%MMF.*" compiler="gnugpu"')
            + directives(NONE, when='compiler="nvidiagpu"')
        )
        self.assertEqual(
            self.diff(old, new),
            (
                "on pipit:\n  for compiler=gnugpu and compset lacks %MMF\n"
                f"  for compiler=nvidiagpu\n- #SBATCH {MAP}\n+ #SBATCH {NONE}\n\n"
            ),
        )
        self.assertEqual(
            self.json("diff", "old.xml", "new.xml", status=1)["changes"][1]["case"],
            {"compiler": "nvidiagpu"},
        )

    def test_a_generic_edit_folds_its_machines(self):
        old = document(generic(), block(), block(name="wren"))
        text = self.diff(old, old.replace("-p $", "-q $"))
        self.assertEqual(text.count("submit argument"), 2)
        self.assertIn("on pipit, wren:\n  for every case\n", text)

    def test_a_new_machine_comes_with_what_its_cases_get(self):
        wren = block(directives("-H", when='compiler="gnu"'), name="wren")
        self.assertEqual(
            self.diff(batch_file(), document(generic(), wren)),
            "Machines removed: pipit\nMachines added: wren\n"
            "on wren:\n  for every case\n"
            "+ #SBATCH --job-name={{ job_id }}\n+ #SBATCH --nodes={{ num_nodes }}\n"
            "+ submit: sbatch --time $JOB_WALLCLOCK_TIME -p $JOB_QUEUE --account $PROJECT SCRIPT\n"
            "\non wren:\n  for compiler=gnu\n+ #SBATCH -H\n\n"
            "the queues of wren:\n  queue  default  walltimemax\n+ work   yes      12:00:00\n\n",
        )
        (new,) = self.json("diff", "old.xml", "new.xml", status=1)["new_machines"]
        self.assertEqual(
            new["directives"][1], {"condition": "compiler=gnu", "lines": ["#SBATCH -H"]}
        )

    def test_changed_limits_are_one_table_and_then_their_effects(self):
        def queues(*rows):
            return batch_file(
                f"<queues>{''.join(f'<queue {row}</queue>' for row in rows)}</queues>"
            )

        short, work = 'default="true" nodemax="4">short', 'walltimemax="12:00:00">work'
        old = queues(short, work, 'nodemin="99">work', 'nodemax="1">gone')
        new = queues(short.replace("4", "8"), 'nodemin="99">work', f'strict="true" {work}', ">new")
        table, *effects = self.diff(old, new).split("\n\n")
        self.assertIn(
            "on pipit:\n  for job=case.run and requested queue=(none) and nodes 5 to 8\n"
            "- queue: work\n+ queue: short",
            effects,
        )
        self.assertEqual(
            table.splitlines(),
            [
                "the queues of pipit:",
                "  queue  default  strict         nodemin  nodemax  walltimemax  order",
                "! short  yes                              4 -> 8                1",
                "! work                           99                             3 -> 2",
                "! work            (none) -> yes                    12:00:00     2 -> 3",
                "+ new                                                           4",
                "- gone                                    1",
            ],
        )
        result = self.json("diff", "old.xml", "new.xml", status=1)
        self.assertIn(["queue: short"], [change["added"] for change in result["changes"]])
        (table,) = result["queue_changes"]
        self.assertEqual((table["before"][0]["nodemax"], table["after"][0]["nodemax"]), ("4", "8"))

    def test_one_machine(self):
        old = document(generic(), block(), block(name="wren"))
        new = document(generic(), block(directives("-H")), block(name="wren"), block(name="lark"))
        self.assertEqual(self.diff(old, new, "--machine", "wren", status=0), "")
        self.assertEqual(
            self.diff(old, new, "--machine", "pipit"),
            "on pipit:\n  for every case\n+ #SBATCH -H\n\n",
        )
        self.assertRegex(self.diff(old, new, "--machine", "lark"), "^Machines added: lark")
        self.assertEqual(self.diff(new, old, "--machine", "lark"), "Machines removed: lark\n")
        self.assert_refused(["diff", "old.xml", "new.xml", "--machine", "wern"], "wren", status=2)

    def test_overlays_go_on_both_sides(self):
        overlay = self.write("overlay.xml", f"<overlay>{directives('--constraint=c')}</overlay>")
        old = batch_file(directives("-C a"))
        self.diff(old, old.replace("-C a", "-C b"), "--overlay", overlay, status=0)

    def test_a_pattern_beyond_the_enumeration_is_not_called_unchanged(self):
        old = batch_file(directives("-H", when=r'GRID="(\w+)_\1"'))
        self.assertRegex(
            self.diff(old, old.replace(r"\w+", r"\w{1,40}")),
            "Not every case was compared on pipit: the pattern GRID",
        )
        self.assertEqual(self.diff(old, old, status=0), "")

    def test_folders_include_the_machines_values(self):
        for name, tasks in (("old", 8), ("new", 16)):
            self.write(f"{name}/config_batch.xml", batch_file())
            self.write(f"{name}/config_machines.xml", machines_file(machine(tasks=tasks)))
        self.assertIn("+ MAX_MPITASKS_PER_NODE: 16", self.lines("diff", "old", "new", status=1))

    def test_a_checkout_stands_for_its_machines_folder(self):
        for name, tasks in (("old", 8), ("new", 16)):
            folder = f"{name}/cime_config/machines"
            self.write(f"{folder}/config_batch.xml", batch_file())
            self.write(f"{folder}/config_machines.xml", machines_file(machine(tasks=tasks)))
        self.assertIn("+ MAX_MPITASKS_PER_NODE: 16", self.lines("diff", "old", "new", status=1))


class Checkouts(CommandTest):
    def edit(self, name, old, new):
        path = self.folder / "new" / name
        path.write_text(path.read_text().replace(old, new))

    def test_a_layout_and_a_file_that_is_not_compared(self):
        for name in ("old", "new"):
            shutil.copytree(FIXTURES / "checkout", self.folder / name)
        self.assertEqual(self.lines("diff", "old", "new"), [])
        self.edit("cime_config/config_pes.xml", "<ntasks_ocn>8<", "<ntasks_ocn>80<")
        self.edit("cime_config/config_compsets.xml", "2000_SATM", "1850_SATM")
        self.assertEqual(
            self.lines("diff", "old", "new", status=1),
            [
                "the layout at new/cime_config/config_pes.xml:18, for machine kelp|wrack, "
                "grid a%c16.+oi%o1, compset _SEA, size L:",
                "  --machine kelp --compset Coupled --res c16_l9_o1 --pecount L",
                "- 12 nodes (48 tasks of 1 thread), queue regular, walltime 12:00:00",
                "+ 30 nodes (120 tasks of 1 thread), queue regular, walltime 12:00:00",
                "",
                "Changed, and not compared: cime_config/config_compsets.xml: "
                "what each compset is made of",
            ],
        )
        result = self.json("diff", "old", "new", status=1)
        (change,) = result["case_changes"]
        self.assertEqual(change["case"], {"COMPSET": "Coupled", "RES": "c16_l9_o1", "PECOUNT": "L"})
        self.assertEqual((change["before"]["nodes"], change["after"]["nodes"]), (12, 30))
        self.assertEqual(result["uncompared"][0]["file"], "cime_config/config_compsets.xml")


class Use(DiffTest):
    def test_markdown_keeps_text_as_text(self):
        text = self.diff(
            batch_file(),
            batch_file(directives("--comment=```x", when='GRID="a`b"')),
            "--format",
            "markdown",
        )
        self.assertEqual(
            text,
            (
                "On `pipit`:\n\n- for `` GRID=a`b ``\n\n``````diff\n"
                "+ #SBATCH --comment=```x\n``````\n\n"
            ),
        )

    def test_a_broken_file_is_trouble(self):
        self.assertEqual(self.diff(batch_file(), "<config_batch>", status=2), "")

    def test_git_difftool(self):
        require("git")
        self.write("config_machines.xml", machines_file(machine()))
        self.write("config_batch.xml", batch_file())
        self.execute("git", "init")
        self.execute("git", "add", ".")
        self.write("config_batch.xml", batch_file(directives("-H")))
        done = self.execute(
            "git", "difftool", "-y", "-x", f"'{BATCHCFG}' diff", "--", "config_batch.xml"
        )
        self.assertEqual(done.stdout, "on pipit:\n  for every case\n+ #SBATCH -H\n\n")
