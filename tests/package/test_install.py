"""Installs the build, moves the prefix, and runs the manual's examples against it."""

import os
import shlex
import shutil
import sys

from support import ROOT, CommandTest, require

LIBDIR = os.environ["LIBDIR"]
SCREAM = ("--compset", "F2000SCREAMv1", "--compiler", "gnugpu")
AS_IN_THE_EXAMPLE = (*SCREAM, "--machine", "pm-gpu", "--ntasks", "16", "--exe", "./e3sm.exe")


class InstallTest(CommandTest):
    def setUp(self):
        require("cmake", "pkg-config", "cc", "c++")
        if os.path.isabs(LIBDIR):
            self.skipTest("a prefix with an absolute CMAKE_INSTALL_LIBDIR cannot be moved")
        super().setUp()
        stage = self.folder.parent / "stage"
        self.prefix = self.folder.parent / "moved" / "deeper"
        # DESTDIR holds back even a folder that was configured as an absolute path.
        install = ("cmake", "--install", os.environ["BUILD_DIR"], "--prefix", "/first")
        self.execute(*install, env={"DESTDIR": str(stage)})
        os.renames(stage / "first", self.prefix)
        self.libdir = self.prefix / LIBDIR
        self.docs = self.prefix / "share" / "doc" / "batchcfg"
        self.env["PKG_CONFIG_PATH"] = os.environ.get("PKG_CONFIG_PATH", "")

    def examples(self, language):
        return self.execute(
            ROOT / "tests/package/code-blocks", self.docs / "c-api.md", language
        ).stdout

    def pkg_config(self, *arguments):
        path = f"{self.libdir}/pkgconfig:{self.env['PKG_CONFIG_PATH']}"
        done = self.execute("pkg-config", *arguments, "batchcfg", env={"PKG_CONFIG_PATH": path})
        return shlex.split(done.stdout)

    def test_the_command_works(self):
        printed = self.execute(self.prefix / "bin" / "batchcfg", "resolve", *SCREAM).stdout
        self.assertIn("#SBATCH --gpu-bind=none\n", printed)

    def test_the_data_is_there(self):
        for name in (
            "batchcfg/schemas/config_batch.xsd",
            "batchcfg/machines/pm-gpu/config_batch.xml",
            "bash-completion/completions/batchcfg",
            "man/man1/batchcfg.1",
            "man/man3/libbatchcfg.3",
            "man/man5/config_batch.xml.5",
        ):
            self.assertTrue((self.prefix / "share" / name).is_file(), name)

    def test_the_example_builds_every_way(self):
        shutil.copytree(self.docs / "examples", self.folder, dirs_exist_ok=True)
        script = self.examples("sh").replace("$prefix/lib", f"$prefix/{LIBDIR}")
        self.execute("sh", "-ec", script, env={"prefix": str(self.prefix)})
        expected = ["#!/bin/sh"]
        expected += self.lines("resolve", *AS_IN_THE_EXAMPLE)
        expected += self.lines("launch", *AS_IN_THE_EXAMPLE)
        for program in ("./setup", "./setup++", "build/case_setup", "build/case_setup_static"):
            printed = self.execute(program, "F2000SCREAMv1", "gnugpu").stdout
            self.assertEqual(printed.splitlines(), expected, program)
        self.assertIn("gnugpx", self.execute("./setup", "F2000SCREAMv1", "gnugpx", status=1).stderr)

    def test_pkg_config_names_all_that_the_static_library_needs(self):
        for shared in self.libdir.glob("libbatchcfg.so*"):
            shared.unlink()
        source = self.write("short.c", self.examples("c"))
        flags = self.pkg_config("--static", "--cflags", "--libs")
        run_paths = [f"-Wl,-rpath,{flag[2:]}" for flag in flags if flag.startswith("-L")]
        self.execute("cc", source, *flags, *run_paths)
        printed = self.execute("./a.out").stdout.splitlines()
        self.assertEqual(printed, self.lines("resolve", "--compset", "F2000SCREAMv1"))

    def test_python_finds_its_library_and_runs_its_manual(self):
        packages = self.prefix / os.environ["PYTHONDIR"]
        self.assertTrue((packages / "batchcfg" / "py.typed").is_file())
        self.env["PYTHONPATH"] = str(packages)
        script = "import batchcfg; print(batchcfg.version()); print(open('/proc/self/maps').read())"
        version, maps = self.execute(sys.executable, "-c", script).stdout.split("\n", 1)
        self.assertEqual([version], self.pkg_config("--modversion"))
        self.assertIn(f"{self.libdir}/libbatchcfg.so", maps)
        done = self.execute(sys.executable, "-m", "doctest", "-v", self.docs / "python-api.md")
        self.assertRegex(done.stdout, r"\n[1-9]\d* passed")
