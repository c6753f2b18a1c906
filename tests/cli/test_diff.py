"""The difference in behaviour between two files or folders."""

from batch_files import batch_file, block, directives, document, generic, machine, machines_file
from support import BATCHCFG, CommandTest, require

MAP = "--gpu-bind=map_gpu:0,1,2,3"
NONE = "--gpu-bind=none"


class DiffTest(CommandTest):
    def diff(self, old, new, *flags, status=1):
        return self.batchcfg(
            "diff", self.write("old.xml", old), self.write("new.xml", new), *flags, status=status
        ).stdout

    def changes(self, old, new):
        self.diff(old, new)
        return [
            (c["machine"], c["condition"], c["removed"], c["added"])
            for c in self.json("diff", "old.xml", "new.xml", status=1)["changes"]
        ]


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

    def test_a_queue_boundary(self):
        old = batch_file(
            '<queues><queue default="true" nodemax="4" '
            'walltimemax="01:00:00">small</queue>'
            '<queue walltimemax="01:00:00">large</queue></queues>'
        )
        self.assertEqual(
            self.changes(old, old.replace('"4"', '"8"')),
            [
                (
                    "pipit",
                    "job=case.run and requested queue=(none) and nodes 5 to 8",
                    ["queue: large"],
                    ["queue: small"],
                ),
                (
                    "pipit",
                    (
                        "job=case.run and requested queue=small and nodes 5 to 8 and walltime "
                        "requested"
                    ),
                    ["walltime: 01:00:00"],
                    ["walltime: as requested"],
                ),
            ],
        )

    def test_order_counts_only_if_another_value_wins(self):
        self.diff(batch_file(directives(NONE, "-H")), batch_file(directives("-H", NONE)), status=0)
        self.assertEqual(
            self.changes(batch_file(directives(NONE, MAP)), batch_file(directives(MAP, NONE))),
            [("pipit", "every case", [f"#SBATCH {MAP}"], [f"#SBATCH {NONE}"])],
        )

    def test_order_counts_between_options_that_undo_each_other(self):
        old, new = directives("--requeue", "--no-requeue"), directives("--no-requeue", "--requeue")
        self.assertEqual(
            self.changes(batch_file(old), batch_file(new)),
            [("pipit", "every case", ["#SBATCH --no-requeue"], ["#SBATCH --requeue"])],
        )

    def test_layout_that_changes_what_the_scheduler_reads(self):
        command, hold = '<directive prefix="">date</directive>', "<directive>-H</directive>"
        for old, new, said in (
            (hold + command, command + hold, "ignored after a command: #SBATCH -H"),
            (hold, hold.replace("-H", "\n-H"), "broken by a newline"),
            (hold.replace("-H", "-J 'a b'"), hold.replace("-H", "-J 'a  b'"), "-J 'a  b'"),
        ):
            with self.subTest(said):
                files = (batch_file(f"<directives>{text}</directives>") for text in (old, new))
                self.assertIn(said, self.diff(*files))

    def test_a_new_walltime_format_is_one_change(self):
        old = batch_file()
        ((_, condition, _, added),) = self.changes(old, old.replace("%H:%M:%S", "%H:%M:00"))
        self.assertEqual((condition, added), ("every case", ["walltime_format: %H:%M:00"]))

    def test_spelling_is_no_difference(self):
        old = batch_file(
            '<submit_args><arg flag="--qos" name="${CASE}"/></submit_args>'
            + directives("-n {{ total_tasks }}", when='compiler="(a|b)"')
        )
        new = batch_file(
            "<!-- c --><submit_args><argument> --qos $CASE</argument></submit_args>"
            + directives("  -n {{ TOTAL_TASKS }} ", when='compiler="[ab]"')
        )
        self.assertEqual(self.diff(old, new.replace("\n", "\n  "), status=0), "")

    def test_a_missing_anchor_is_a_difference(self):
        old = batch_file(directives("-H", when='compiler="aocc|fj"'))
        ((_, condition, removed, _),) = self.changes(old, old.replace("aocc|fj", "(aocc|fj)"))
        self.assertEqual(
            (condition, removed),
            ('compiler matches "aocc|fj" and compiler does not match "(aocc|fj)"', ["#SBATCH -H"]),
        )

    def test_snippets_are_compared_and_not_run(self):
        old = batch_file(directives(f"--comment=$SHELL{{touch {self.folder}/a}}"))
        self.assertIn("/b}", self.diff(old, old.replace("/a}", "/b}")))
        self.assertEqual({path.name for path in self.folder.iterdir()}, {"old.xml", "new.xml"})

    def test_a_new_failure_is_a_difference(self):
        old = batch_file(directives("-H", when='compiler="gnu"'))
        self.assertRegex(
            self.diff(old, old.replace("compiler=", "complier=")), r"\+ error: .*complier"
        )

    def test_added_and_removed_machines(self):
        self.assertEqual(
            self.diff(batch_file(), document(generic(), block(name="wren"))),
            "Machines added: wren\nMachines removed: pipit\n",
        )

    def test_a_pattern_beyond_the_enumeration_is_not_called_unchanged(self):
        old = batch_file(directives("-H", when=r'GRID="(\w+)_\1"'))
        self.assertRegex(
            self.diff(old, old.replace(r"\w+", r"\w{1,40}")),
            "Not every case was compared on pipit: the pattern GRID",
        )
        self.diff(old, old, status=0)

    def test_a_file_of_generic_blocks(self):
        old = document(generic())
        self.assertEqual(
            self.changes(old, old.replace("sbatch", "throttle")),
            [
                (
                    "(any slurm machine)",
                    "every case",
                    ["batch_submit: sbatch"],
                    ["batch_submit: throttle"],
                )
            ],
        )

    def test_folders_include_the_machines_values(self):
        for name, tasks in (("old", 8), ("new", 16)):
            self.write(f"{name}/config_batch.xml", batch_file())
            self.write(f"{name}/config_machines.xml", machines_file(machine(tasks=tasks)))
        self.assertIn("+ MAX_MPITASKS_PER_NODE: 16", self.lines("diff", "old", "new", status=1))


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
