"""The pre-commit hooks, run by pre-commit itself from a file:// URL."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor

from support import BATCHCFG, ROOT, CommandTest, require

NEEDED_BY_THE_HOOK = (
    ".pre-commit-hooks.yaml",
    "CMakeLists.txt",
    "libbatchcfg",
    "machines",
    "schemas",
    "tools",
)
BUILD_SETTINGS = ("CC", "PKG_CONFIG_PATH", "CMAKE_PREFIX_PATH")
BATCH_FILE = "machines/config_batch.xml"
MENDED = """\
<batch_system MACH="cluster" type="slurm">
  <directives compiler="gnugpu">
    <directive>--constraint=gpu</directive>
  </directives>
  <queues>
    <queue default="true" walltimemax="01:00:00">batch</queue>
  </queues>
</batch_system>
"""
MISSPELT = MENDED.replace("compiler=", "complier=")
BOUND = MENDED.replace("--constraint=gpu", "--gpu-bind=map_gpu:0,1,2,3")
UNBOUND = MENDED.replace("--constraint=gpu", "--gpu-bind=none")
MACHINES_FILE = "machines/config_machines.xml"
MACHINES = """\
<machine MACH="cluster">
  <BATCH_SYSTEM>slurm</BATCH_SYSTEM>
  <MAX_TASKS_PER_NODE>8</MAX_TASKS_PER_NODE>
  <MAX_MPITASKS_PER_NODE>8</MAX_MPITASKS_PER_NODE>
  <mpirun><executable>srun --cpu-bnid=cores</executable></mpirun>
</machine>
"""
EXPECTATIONS_FILE = "machines/config_batch.expect.xml"
EXPECTATIONS = """\
<expectations>
  <expect compiler="gnugpu" COMPSET="!.*MMF.*" why="SCREAM crashes if its GPUs are bound">
    <option name="--gpu-bind">none</option>
  </expect>
</expectations>
"""


class HookUser(CommandTest):
    def setUp(self):
        require("git", "pre-commit")
        super().setUp()
        self.env.update({name: os.environ[name] for name in BUILD_SETTINGS if name in os.environ})
        self.write(self.home / ".gitconfig", "[user]\nname = test\nemail = test@example.invalid\n")
        self.source = self.folder.parent / "batchcfg"
        self.hook = self.source / "tools" / "pre-commit-hook"
        self.copy_source()

    def copy_source(self):
        """A copy, as the tree under test may have uncommitted edits, or no .git at all."""
        self.source.mkdir()
        for name in NEEDED_BY_THE_HOOK:
            copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy
            copy(ROOT / name, self.source / name)

    def adopt(self, hook):
        for words in (["init"], ["add", "."], ["commit", "-m", "Release"]):
            self.execute("git", *words, cwd=self.source)
        revision = self.execute("git", "rev-parse", "HEAD", cwd=self.source).stdout.strip()
        manual = ROOT / "docs" / "install.md"
        config = self.execute(ROOT / "tests" / "package" / "code-blocks", manual, "yaml").stdout
        config = config.replace("file:///path/to/batchcfg", self.source.as_uri())
        config = config.replace("COMMIT", revision).replace("id: batchcfg-lint", f"id: {hook}")
        self.write(".pre-commit-config.yaml", config)
        self.execute("git", "init")
        self.execute("pre-commit", "install")

    def commit(self, text, status):
        """Returns what pre-commit printed."""
        self.write(BATCH_FILE, text)
        self.write("machines/other.xml", "not a batch file, nor even XML")
        self.execute("git", "add", ".")
        return self.execute("git", "commit", "-m", "Port a machine", status=status).stderr

    def assert_stops_the_mistake(self):
        self.assert_holds(self.commit(MISSPELT, 1), f"{BATCH_FILE}:2:", "[unknown-selector]")
        self.assertEqual(self.execute("git", "rev-list", "--all").stdout, "")

    def assert_passes_the_mend(self):
        self.assertIn("Passed", self.commit(MENDED, 0))
        self.assertEqual(self.execute("git", "show", f"HEAD:{BATCH_FILE}").stdout, MENDED)

    def assert_guards_the_binding(self):
        """Whichever of the two files changes."""
        self.write(EXPECTATIONS_FILE, EXPECTATIONS)
        self.assertIn("Passed", self.commit(UNBOUND, 0))
        printed = self.commit(BOUND, 1)
        self.assert_holds(printed, f"{BATCH_FILE}:3:", "SCREAM crashes", "batchcfg resolve ")
        self.assertEqual(printed.count("[broken-expectation]"), 1)
        self.write(EXPECTATIONS_FILE, EXPECTATIONS.replace("none", "closest"))
        self.assertIn("[broken-expectation]", self.commit(UNBOUND, 1))
        self.assertEqual(self.execute("git", "show", f"HEAD:{BATCH_FILE}").stdout, UNBOUND)

    def assert_guards_the_launcher(self):
        """With all three files in the commit, each finding still stands once."""
        self.write(MACHINES_FILE, MACHINES)
        self.write(EXPECTATIONS_FILE, EXPECTATIONS + "\n")
        printed = self.commit(BOUND.replace("--gpu-bind", "--qos\u00a0a --gpu-bind"), 1)
        self.assertIn(f"{MACHINES_FILE}:5:", printed)
        for rule in ("unknown-option", "pasted-character"):
            self.assertEqual(printed.count(f"[{rule}]"), 1)

    def stand_in_for_cmake(self, command):
        """The build takes a moment, leaves a line in ./builds, and makes `command` the binary."""
        program = self.write("program", f"#!/bin/sh\n{command}\n", executable=True)
        self.stand_in(
            "cmake",
            f'[ "$1" = --build ] || exit 0\necho built >>builds; sleep 0.3\n'
            f'mkdir -p "$2/bin" && cp "{program}" "$2/bin/batchcfg"',
        )


class HookTest(HookUser):
    def test_the_system_hook_uses_the_installed_command(self):
        self.stand_in("batchcfg", f'exec "{BATCHCFG}" "$@"')
        self.adopt("batchcfg-lint-system")
        self.assert_stops_the_mistake()
        self.assert_passes_the_mend()
        self.assert_guards_the_binding()
        self.assert_guards_the_launcher()

    def test_the_hook_judges_the_change(self):
        self.stand_in("batchcfg", f'exec "{BATCHCFG}" "$@"')
        self.adopt("batchcfg-lint-system")
        self.write(BATCH_FILE, MISSPELT)
        self.execute("git", "add", ".")
        self.execute("git", "commit", "--no-verify", "-m", "Port a machine")
        self.assertIn("Passed", self.commit(MISSPELT.replace("01:00", "02:00"), 0))
        self.execute("pre-commit", "run", "--from-ref", "HEAD^", "--to-ref", "HEAD")
        whole = self.execute("pre-commit", "run", "--all-files", status=1).stdout
        self.assertIn("[unknown-selector]", whole)
        printed = self.commit(MISSPELT.replace("--constraint", "--constriant"), 1)
        self.assertIn("[unknown-option]", printed)
        self.assertNotIn("[unknown-selector]", printed)

    def test_a_killed_command_stops_the_commit(self):
        self.stand_in_for_cmake("kill -KILL $$")
        self.adopt("batchcfg-lint")
        self.assertIn("exit code: 137", self.commit(MENDED, 1))

    def test_a_killed_system_command_stops_the_commit(self):
        self.stand_in("batchcfg", "kill -KILL $$")
        self.adopt("batchcfg-lint-system")
        self.assertIn("exit code: 137", self.commit(MENDED, 1))

    def test_hooks_that_race_share_one_build(self):
        self.stand_in_for_cmake('echo "$@"')
        with ThreadPoolExecutor(3) as pool:
            printed = list(pool.map(lambda name: self.execute(self.hook, name).stdout, "abc"))
        self.assertEqual(printed, ["lint --hook a\n", "lint --hook b\n", "lint --hook c\n"])
        self.assertEqual((self.folder / "builds").read_text(), "built\n")

    def test_a_failed_build_is_shown_and_tried_again(self):
        self.stand_in("cmake", "echo no room; exit 1")
        self.assert_holds(self.execute(self.hook, "a", status=2).stderr, "no room", "not be built")
        self.stand_in_for_cmake('echo "$@"')
        self.assertEqual(self.execute(self.hook, "a").stdout, "lint --hook a\n")

    def test_the_conda_hook_builds_with_its_environment_alone(self):
        environment = self.source / "conda-default"
        report = 'echo "$CC ${CFLAGS-unset} $PKG_CONFIG_LIBDIR"; exit 1'
        self.write(environment / "bin" / "cmake", f"#!/bin/sh\n{report}\n", executable=True)
        self.write(environment / "bin" / "pkg-config", "#!/bin/sh\n", executable=True)
        modules = {"CONDA_PREFIX": str(environment), "CC": "icx", "CFLAGS": "-xHost"}
        printed = self.execute(self.hook, "--conda", "a", env=modules, status=2).stderr
        self.assertIn(f"{environment}/bin/gcc unset {environment}/lib/pkgconfig:", printed)

    def test_missing_packages_are_named_and_not_installed(self):
        self.stand_in("pkg-config", '[ "$2" != jansson ]')
        self.stand_in("apt-get", "touch installed")
        printed = self.execute(self.hook, "a", status=2).stderr
        self.assert_holds(printed, ": libjansson-dev\n", "batchcfg-lint-conda")
        self.assertFalse((self.folder / "installed").exists())
