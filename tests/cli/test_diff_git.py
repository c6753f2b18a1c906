"""`diff --git`, and the GitHub workflow of the manual."""

import re
import shutil
import textwrap

from batch_files import batch_file, block, directives, document, generic, machine, machines_file
from support import BATCHCFG, FIXTURES, ROOT, CommandTest, require

FOLDER = "cime_config/machines"
BATCH = f"{FOLDER}/config_batch.xml"
HOLD = "on pipit:\n  for every case\n+ #SBATCH -H\n\n"


def including(href, *blocks):
    include = f'<xi:include xmlns:xi="http://www.w3.org/2001/XInclude" href="{href}"/>'
    return document(generic(), *blocks, include)


class GitTest(CommandTest):
    def setUp(self):
        require("git")
        super().setUp()
        self.write(self.home / ".gitconfig", "[user]\nname = test\nemail = test@example.invalid\n")
        self.env.update(
            TMPDIR=str(self.home / "absent"), GIT_CEILING_DIRECTORIES=str(self.folder.parent)
        )
        self.git("init", "-b", "main")

    def git(self, *words, cwd=None):
        return self.execute("git", *words, cwd=cwd).stdout.strip()

    def commit(self, files):
        for name, text in files.items():
            self.write(name, text)
        self.git("add", ".")
        self.git("commit", "--allow-empty", "-m", "Change a machine")


class Revisions(GitTest):
    def diff(self, *words, revision="HEAD", status=1, **options):
        return self.batchcfg("diff", "--git", revision, *words, status=status, **options).stdout

    def refused(self, words, *parts, **options):
        return self.assert_refused(["diff", "--git", *words], *parts, status=2, **options)

    def commit_site(self):
        self.commit(
            {BATCH: batch_file(), f"{FOLDER}/config_machines.xml": machines_file(machine())}
        )

    def test_every_way_to_name_the_files(self):
        self.commit_site()
        self.assertEqual(self.diff(status=0), "")
        self.write(BATCH, batch_file(directives("-H")))
        self.write("docs/notes", "")
        for cwd, *words in (
            (".",),
            (".", "."),
            (".", BATCH),
            (".", f"{FOLDER}/"),
            (".", "--srcroot", "."),
            (".", "--machines-dir", FOLDER, BATCH),
            (FOLDER,),
            (FOLDER, "config_batch.xml"),
            ("docs",),
            ("docs", f"../{BATCH}"),
            (self.home, self.folder / BATCH),
        ):
            with self.subTest(cwd=cwd, words=words):
                self.assertEqual(self.diff(*words, cwd=self.folder / cwd), HOLD)

    def test_any_name_of_a_commit(self):
        self.commit_site()
        self.git("tag", "-a", "-m", "A release", "v1/old")
        self.commit({BATCH: batch_file(directives("-H"))})
        for revision in ("HEAD~", "v1/old", "main@{1}"):
            self.assertEqual(self.diff(revision=revision), HOLD)
        self.diff(revision="main", status=0)

    def test_the_machines_file_comes_from_the_revision(self):
        self.commit_site()
        self.write(f"{FOLDER}/config_machines.xml", machines_file(machine(tasks=16)))
        self.assertIn("+ MAX_MPITASKS_PER_NODE: 16", self.diff())

    def test_includes_come_from_the_revision(self):
        self.commit(
            {
                BATCH: including("../parts/outer.inc"),
                "cime_config/parts/outer.inc": including("deep/pipit.xml"),
                "cime_config/parts/deep/pipit.xml": block(),
            }
        )
        self.write("cime_config/parts/deep/pipit.xml", block(directives("-H")))
        self.assertEqual(self.diff(), HOLD)

    def test_an_include_from_outside_is_the_same_on_both_sides(self):
        self.write(self.home / "wren.xml", block(name="wren"))
        self.commit({"site.xml": including("../home/wren.xml", block())})
        self.write("site.xml", including("../home/wren.xml", block(directives("-H"))))
        self.assertEqual(self.diff("site.xml"), HOLD)

    def test_an_absolute_include_comes_from_the_revision(self):
        self.commit({BATCH: including(self.folder / "pipit.xml"), "pipit.xml": block()})
        self.write("pipit.xml", block(directives("-H")))
        self.assertEqual(self.diff(), HOLD)

    def test_an_included_file_is_compared_in_its_site(self):
        own = including("parts/pipit.xml").replace("#SBATCH", "#OWN")
        self.commit({BATCH: own, f"{FOLDER}/parts/pipit.xml": block()})
        self.write(f"{FOLDER}/parts/pipit.xml", block(directives("-H")))
        self.assertEqual(self.diff(f"{FOLDER}/parts/pipit.xml"), HOLD.replace("#SBATCH", "#OWN"))

    def test_a_newly_included_file_is_compared_in_the_same_site_on_both_sides(self):
        self.commit({BATCH: document(generic(), block())})
        self.write(BATCH, including("parts/pipit.xml"))
        self.write(f"{FOLDER}/parts/pipit.xml", block(directives("-H")))
        self.assertEqual(self.diff(f"{FOLDER}/parts/pipit.xml"), HOLD)

    def test_a_submodule_is_read_at_the_commit_that_the_revision_has(self):
        def commit_inside(text):
            self.write("parts/pipit.xml", text)
            self.git("add", ".", cwd=self.folder / "parts")
            self.git("commit", "-m", "Change a machine", cwd=self.folder / "parts")

        self.git("init", "-b", "main", "parts")
        commit_inside(block())
        self.commit({"config_batch.xml": including("parts/pipit.xml")})
        commit_inside(block(directives("-H")))
        self.assertEqual(self.diff(), HOLD)

    def test_an_ignored_repository_is_the_same_on_both_sides(self):
        self.git("init", "-b", "main", "parts")
        self.write("parts/wren.xml", block(name="wren"))
        self.commit({".gitignore": "parts", BATCH: including("../../parts/wren.xml", block())})
        self.write(BATCH, including("../../parts/wren.xml", block(directives("-H"))))
        self.assertEqual(self.diff(), HOLD)

    def test_a_port_goes_on_top_of_a_source_that_git_lacks(self):
        self.commit({"port/config_batch.xml": block()})
        self.write("new/model/config_batch.xml", batch_file().replace("#SBATCH", "#OWN"))
        self.write("port/config_batch.xml", block(directives("-H")))
        self.assertIn("+ #OWN -H", self.diff("port", "--machines-dir", "new/model"))

    def test_links_are_followed_in_the_revision(self):
        (self.folder / "config_batch.xml").symlink_to("store/real.xml")
        self.commit({"store/real.xml": batch_file()})
        self.write("store/real.xml", batch_file(directives("-H")))
        self.assertEqual(self.diff(), HOLD)

    def test_machine_folders(self):
        files = {"machines/config_batch.xml": document(generic())}
        for name in ("pipit", "wren"):
            files[f"machines/{name}/config_batch.xml"] = block(name=name)
            files[f"machines/{name}/config_machines.xml"] = machine(name)
        self.commit(files)
        self.write("machines/pipit/config_batch.xml", block(directives("-H")))
        self.assertEqual(self.diff(), HOLD)
        self.assertEqual(self.diff("machines/pipit/config_batch.xml"), HOLD)
        shutil.rmtree(self.folder / "machines/wren")
        self.assertEqual(self.diff(), HOLD + "Machines removed: wren\n")
        self.assertEqual(self.diff("machines/pipit"), HOLD)
        self.assertEqual(self.diff("machines/wren"), "Machines removed: wren\n")

    def test_added_and_deleted_files(self):
        self.commit({})
        self.write(BATCH, batch_file())
        self.write(f"{FOLDER}/config_machines.xml", machines_file(machine()))
        self.write("own.xml", batch_file())
        ways = ([], [BATCH], [FOLDER], ["own.xml"], ["--machines-dir", FOLDER])
        for words in ways:
            self.assertIn("Machines added: pipit\n", self.diff(*words))
        self.commit({})
        self.git("rm", "-r", "cime_config", "own.xml")
        for words in ways:
            self.assertEqual(self.diff(*words), "Machines removed: pipit\n")

    def test_a_file_on_top_of_a_tree(self):
        self.write(self.home / "tree/config_batch.xml", batch_file().replace("#SBATCH", "#OWN"))
        self.commit({"config_batch.xml": block()})
        self.write("config_batch.xml", block(directives("-H")))
        self.assertEqual(self.diff(), HOLD)
        self.assertIn("+ #OWN -H", self.diff("config_batch.xml", "--machines-dir", "../home/tree"))

    def test_one_machine_and_an_overlay(self):
        self.commit({BATCH: document(generic(), block(), block(name="wren"))})
        wren = block(directives("-C a"), name="wren")
        self.write(BATCH, document(generic(), block(directives("-H")), wren))
        self.assertEqual(self.diff("--machine", "pipit"), HOLD)
        self.write("overlay.xml", f'<overlay MACH="wren">{directives("-C b")}</overlay>')
        self.assertEqual(self.diff("--overlay", "overlay.xml"), HOLD)

    def test_names_stay_text(self):
        name = "a b'/$(touch x) `touch x`*%20é/config_batch.xml"
        self.commit({name: batch_file()})
        self.write(name, batch_file(directives("-H")))
        self.assertEqual(self.diff(name), HOLD)
        self.assertEqual(self.diff(), HOLD)
        for revision in ("HEAD; touch x", "'; touch x; '", "--output=x"):
            self.refused([revision], f"has no revision '{revision}'")
        self.assertFalse((self.folder / "x").exists())

    def test_what_cannot_be_compared(self):
        self.commit({"a/x/config_batch.xml": batch_file(), "b/y/config_batch.xml": batch_file()})
        self.write("empty/notes", "")
        for revision in ("mian", "HEAD~9", "HEAD..main", "^HEAD", ""):
            self.refused([revision], f"has no revision '{revision}'")
        self.refused(["HEAD", "a/absent.xml"], "neither in the working tree nor in revision")
        self.refused(["HEAD", "empty"], "there is no config_batch.xml in or below")
        self.refused(["HEAD"], "a/x and", "b/y hold machine files")
        self.refused(["HEAD", "a", "b"], "usage:")
        outside = self.write(self.home / "config_batch.xml", batch_file())
        self.refused(["HEAD", outside], "is not in the working tree of a git repository")
        self.refused(["HEAD"], "cannot run git", env={"PATH": str(self.home)})

    def test_a_fault_in_the_revision_names_the_revision(self):
        self.commit({BATCH: "<config_batch>"})
        self.write(BATCH, batch_file())
        commit = self.git("rev-parse", "--short=10", "HEAD")
        self.assertRegex(self.refused(["HEAD"]).stderr, f"^work@{commit}/{BATCH}:1:")

    def test_inside_a_git_hook_of_a_linked_working_tree(self):
        self.commit_site()
        self.write(BATCH, batch_file(directives("-H")))
        self.assertEqual(self.diff(FOLDER, env={"GIT_DIR": str(self.folder / ".git")}), HOLD)


class Checkouts(GitTest):
    LAYOUTS = "cime_config/config_pes.xml"
    RULES = "cime/CIME/XML/env_batch.py"
    CESM_BATCH = "ccs_config/machines/config_batch.xml"

    def diff(self, *words, revision="HEAD", status=1, **options):
        return self.batchcfg("diff", "--git", revision, *words, status=status, **options).stdout

    def commit_checkout(self):
        shutil.copytree(FIXTURES / "checkout", self.folder, dirs_exist_ok=True)
        self.commit({})

    def widen_a_layout(self):
        path = self.folder / self.LAYOUTS
        path.write_text(path.read_text().replace("<ntasks_ocn>8<", "<ntasks_ocn>80<"))

    def commit_inside(self, name, text):
        inner = self.folder / name.split("/")[0]
        self.write(name, text)
        self.git("init", "-b", "main", cwd=inner)
        self.git("add", ".", cwd=inner)
        self.git("commit", "-m", "Change it", cwd=inner)

    def test_layouts_are_compared_however_the_checkout_is_named(self):
        self.commit_checkout()
        self.widen_a_layout()
        for cwd, *words in ((".",), (".", FOLDER), (".", self.LAYOUTS), (FOLDER,), ("driver",)):
            with self.subTest(cwd=cwd, words=words):
                self.assertIn("+ 30 nodes", self.diff(*words, cwd=self.folder / cwd))

    def test_what_a_sparse_checkout_leaves_out_has_not_been_deleted(self):
        self.commit_checkout()
        self.git("sparse-checkout", "set", "cime_config")
        self.assertEqual(self.diff(status=0), "")
        self.widen_a_layout()
        self.assertIn("+ 30 nodes", self.diff())
        (self.folder / "cime_config/config_compsets.xml").unlink()
        self.assertIn("not compared: cime_config/config_compsets.xml", self.diff())

    def test_machines_in_a_submodule(self):
        self.commit_inside(self.CESM_BATCH, batch_file())
        self.git("submodule", "add", "./ccs_config")
        self.commit({})
        self.git("tag", "release")
        self.commit_inside(self.CESM_BATCH, batch_file(directives("-H")))
        self.assertEqual(self.diff(), HOLD)
        self.assertEqual(self.diff("ccs_config", revision="release"), HOLD)
        self.assertEqual(self.diff("ccs_config", status=0), "")

    def test_machines_in_a_repository_that_git_ignores(self):
        self.commit_inside(self.CESM_BATCH, batch_file())
        self.commit({".gitignore": "ccs_config"})
        self.write(self.CESM_BATCH, batch_file(directives("-H")))
        self.assertEqual(self.diff(), HOLD)

    def test_another_cime_is_named(self):
        self.commit_inside(self.RULES, "old = 1")
        self.commit_checkout()
        self.commit_inside(self.RULES, "new = 1")
        self.assertIn(f"not compared: {self.RULES}", self.diff())

    def test_a_submodule_that_is_not_here_is_named_if_it_changed(self):
        self.commit_checkout()
        (self.folder / "cime").mkdir()
        for digit in "12":
            self.git("update-index", "--add", "--cacheinfo", f"160000,{digit * 40},cime")
            self.git("commit", "-m", "Take another CIME")
        self.assertEqual(self.diff(status=0), "")
        self.assertIn("not compared: cime: a submodule", self.diff(revision="HEAD^"))


class Workflow(GitTest):
    """Runs the steps after the one that installs, in the merge commit that GitHub checks out."""

    def run_steps(self, proposed, base=None):
        self.commit({BATCH: base or batch_file()})
        self.git("switch", "-c", "proposal")
        self.commit({BATCH: proposed})
        self.git("switch", "--detach", "main")
        self.git("merge", "--no-ff", "-m", "Merge", "proposal")
        clone = self.home / "runner"
        self.git("clone", "--depth=2", self.folder.as_uri(), clone)
        self.stand_in("batchcfg", f'exec "{BATCHCFG}" "$@"')
        summary = self.write(self.home / "summary", "")
        env = {"GITHUB_STEP_SUMMARY": str(summary), **workflow_variables()}
        _, *scripts = workflow_scripts()
        lint, diff = (
            self.execute("bash", "-e", "-c", script, cwd=clone, env=env, status=None)
            for script in scripts
        )
        return lint, diff, summary.read_text()

    def test_a_change_is_shown_and_does_not_fail_the_job(self):
        lint, diff, summary = self.run_steps(batch_file(directives("-H")))
        self.assertEqual((lint.returncode, diff.returncode), (0, 0), lint.stdout + diff.stderr)
        self.assertIn("```diff\n+ #SBATCH -H\n```", summary)

    def test_no_change_is_said(self):
        _, diff, summary = self.run_steps(batch_file("<!-- a comment -->"))
        self.assertEqual(diff.returncode, 0)
        self.assertIn("No case gets", summary)

    def test_a_mistake_fails_the_job_with_an_annotation(self):
        lint, _, summary = self.run_steps(batch_file(directives("-H", when='complier="gnu"')))
        self.assertEqual(lint.returncode, 1)
        self.assertIn(f"::error file={BATCH},line=", lint.stdout)
        self.assertIn("+ error: ", summary)

    def test_only_the_proposal_is_judged(self):
        old = directives("--hodl")
        lint, _, _ = self.run_steps(batch_file(old + directives("--nicee")), batch_file(old))
        (annotation, count) = lint.stdout.splitlines()
        self.assertIn("--nicee", annotation)
        self.assertEqual(count, "1 error; 1 older finding is not shown")

    def test_a_diff_that_cannot_be_made_fails_the_job(self):
        _, diff, _ = self.run_steps("<config_batch>")
        self.assertNotEqual(diff.returncode, 0)


def workflow():
    page = (ROOT / "docs" / "review.md").read_text()
    return re.search(r"^```yaml\n(.*?)^```", page, re.MULTILINE | re.DOTALL)[1]


def workflow_variables():
    return dict(re.findall(r"^  ([A-Z_]+): (\S+)", workflow(), re.MULTILINE))


def workflow_scripts():
    blocks = re.findall(r"^( +)run: \|\n((?:\1 .*\n)+)", workflow(), re.MULTILINE)
    return [textwrap.dedent(text) for _, text in blocks]
