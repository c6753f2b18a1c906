"""What the command adds to the library's answer: its flags, its statuses and its output."""

from sites import FIELDS, SiteTest, arguments, block, directives, pick, sets, texts

LAUNCHER = sets(MPI_RUN_COMMAND="mpirun")


class Flags(SiteTest):
    def test_each_reaches_the_case(self):
        queues = '<queues><queue default="true">a</queue><queue>b</queue></queues>'
        self.site(directives("-J {{ case }}", "-A {{ project }}"), queues)
        for flag, key, expected in [
            ("--compiler=intel", "compiler", "intel"),
            ("--mpilib=mpich", "mpilib", "mpich"),
            ("--compset=1850_A_B_C_D_E_F_G", "compset", "1850_A_B_C_D_E_F_G"),
            ("--ntasks=-3", "total_tasks", 24),
            ("--nthreads=2", "thread_count", 2),
            ("--tasks-per-node=4", "tasks_per_node", 4),
            ("--queue=b", "queue", "b"),
            ("--walltime=00:10:00", "walltime", "00:10:00"),
            ("--job=case.st_archive", "job", "case.st_archive"),
            ("--set=NTASKS=17", "num_nodes", 3),
        ]:
            with self.subTest(flag):
                self.assertEqual(self.plan(flag)[key], expected)
        self.assertEqual(self.options("--case=a", "--project=p"), ["-J a", "-A p"])

    def test_set_takes_a_list(self):
        self.site(directives("-J {{ a }}", "-C {{ b }}"))
        for text, a, b in [
            ("A=1,B=2", "1", "2"),
            ("b=1,a=2,B=3", "2", "3"),
            ("A=3,2,1,B=0,8-9", "3,2,1", "0,8-9"),
            ("A=1,B=x=y,z", "1", "x=y,z"),
            (r"B=2,A=ALL\,B=1", "ALL,B=1", "2"),
        ]:
            with self.subTest(text):
                self.assertEqual(self.options("--set", text), [f"-J {a}", f"-C {b}"])

    def test_the_last_config_replaces_the_machines_block(self):
        self.site(directives("-site"))
        self.write("a.xml", block(directives("-a")))
        self.write("b.xml", block(directives("-b")))
        self.assertEqual(self.options("--config", "a.xml", "--config", "b.xml"), ["-b"])

    def test_no_user_config(self):
        self.site(directives("-site"))
        self.write(self.home / ".cime/config_batch.xml", block(directives("-mine")))
        self.assertEqual(self.options(), ["-mine"])
        self.assertEqual(self.options("--no-user-config"), ["-site"])

    def test_a_refusal_prints_no_result_in_either_format(self):
        self.site(directives("-x", selectors='compiler="gnu|intel"'))
        for args, message in [
            (["--compiler=gnugpu", "--strict"], "[unanchored-pattern]"),
            (["--workflow=defualt"], "did you mean 'default'?"),
            (["--case=\x1b[2J"], "control character"),
            (["--case=\udcff"], "not UTF-8"),
        ]:
            with self.subTest(args):
                self.assert_unresolved(args, message)
                self.assert_unresolved([*args, "--format=json"], message)

    def test_a_source_that_cannot_be_read_is_status_2(self):
        for flag in ("--srcroot", "--machines-dir", "--caseroot"):
            self.assert_refused(["resolve", flag, "absent"], "absent", status=2)


class HelpNamesTheFlag(SiteTest):
    def test_a_variable_that_an_argument_needs(self):
        self.site(arguments("-l priority=$JOB_PRIORITY"))
        self.assertIn("--set JOB_PRIORITY", self.batchcfg("resolve", *self.SITE).stderr)
        self.assert_refused(["submit", "--dry-run", *self.SITE, *LAUNCHER], "--set JOB_PRIORITY")

    def test_the_shape_of_a_node(self):
        self.site(directives("{{ tasks_per_nic }}"))
        self.assert_unresolved([], "--set NICS_PER_NODE")
        self.assert_unresolved(["--nthreads=all"], "--set CORES_PER_NODE")
        lone_file = self.write("mine.xml", block())
        self.assert_refused(["resolve", "--config", lone_file], "--set MAX_MPITASKS_PER_NODE")

    def test_a_request_that_a_job_ignores(self):
        self.site(arguments("-p $JOB_QUEUE"))
        done = self.batchcfg("resolve", *self.SITE, "--job=case.st_archive", "--queue=normal")
        self.assertIn("--set JOB_QUEUE", done.stderr)
        chain = self.json("submit", "--dry-run", *self.SITE, *LAUNCHER, "--queue=normal")
        self.assertNotIn("primary-job-only", [found["rule"] for found in chain["diagnostics"]])

    def test_a_required_project(self):
        self.site(in_machine="<PROJECT_REQUIRED>TRUE</PROJECT_REQUIRED>")
        self.assert_refused(["submit", "--dry-run", *self.SITE, *LAUNCHER], "--project")


class Output(SiteTest):
    def test_a_directive_has_its_place(self):
        self.site(directives("-x"))
        self.assertEqual(
            pick(self.plan()["directives"][0], "text", "file", "line"),
            ("#SBATCH -x", "site/config_batch.xml", 3),
        )

    def test_the_machines_setting_wins_except_for_the_prefix(self):
        own = "<batch_submit>mysub</batch_submit><batch_directive>#OWN</batch_directive>"
        self.site(own + directives("-x"))
        self.assertEqual(texts(self.plan()), ["#SBATCH -x"])
        chain = self.lines("submit", "--dry-run", *self.SITE, *LAUNCHER)
        self.assertRegex(chain[1], "^mysub ")

    def test_no_batch_system(self):
        self.site(directives("-x"), fields=FIELDS.replace("slurm", "none"))
        self.assert_unresolved([], "no batch system", status=0)
        self.assert_refused(["submit", *self.SITE], "no batch system")


class Explain(SiteTest):
    def test_a_step_has_its_verdict_reason_and_place(self):
        self.site(directives("-g", selectors='compiler="gnu"'))
        text = self.batchcfg("explain", *self.SITE).stdout
        self.assertRegex(text, r"taken .*compiler=\"gnu\" accepts 'gnu'.*config_batch.xml:3\)")

    def test_queues_walltime_nodes_and_launch(self):
        self.assert_holds(
            self.batchcfg("explain", "--machine=frontier", "--ntasks=800").stdout,
            "100 nodes is over nodemax 91",
            "100 nodes is under nodemin 184",
            "06:00:00, from the queue's walltimemax",
            "100 nodes: 800 / 8 rounded up",
            "srun --ntasks=800",
        )

    def test_a_fault_that_the_launch_line_meets_again(self):
        block = directives("-g", selectors='zork="a"')
        port = self.write("port.xml", f'<overlay MACH="pm-cpu">{block}</overlay>')
        done = self.batchcfg("explain", "--machine=pm-cpu", "--overlay", port, status=1)
        self.assertEqual(done.stderr.count("[unknown-selector]"), 1)
        self.assertIn("srun --ntasks=128", done.stdout)

    def test_a_count_of_one_is_singular(self):
        text = self.batchcfg("explain", "--machine=pm-cpu", "--ntasks=1", "--nthreads=2").stdout
        self.assert_holds(text, "1 task of 2 threads: as asked", "1 node: 1 / 1 rounded up")

    def test_it_gives_the_same_plan_as_resolve(self):
        explained = self.json("explain", "--compset=A")
        self.assertTrue(explained.pop("steps"))
        self.assertEqual(explained, self.json("resolve", "--compset=A"))
