"""A machine's <mpirun> and <environment_variables>, as CIME reads them."""

from sites import SiteTest, sets


def mpirun(executable, attributes="", arguments="-n {{ total_tasks }}"):
    return (
        f"<mpirun {attributes}><executable>{executable}</executable>"
        f"<arguments><arg>{arguments}</arg></arguments></mpirun>"
    )


def environment(selectors="", **values):
    settings = "".join(f'<env name="{name}">{text}</env>' for name, text in values.items())
    return f"<environment_variables {selectors}>{settings}</environment_variables>"


class Launch(SiteTest):
    def launch(self, *args):
        return self.json("launch", *self.SITE, *args)

    def evaluated(self, *args, **job_environment):
        """The environment that the program gets, once a POSIX shell has run the text."""
        text = self.batchcfg("launch", *self.SITE, "--exe=env", *args).stdout
        output = self.execute("sh", "-c", 'eval "$0"', text, env=job_environment).stdout
        return dict(line.split("=", 1) for line in output.splitlines())

    def with_environment(self, *groups):
        self.site(in_machine=mpirun("", arguments="") + "".join(groups))

    def test_the_first_of_the_most_specific_blocks_wins(self):
        self.site(
            in_machine=mpirun("any", 'mpilib="default"')
            + mpirun("first", 'mpilib="mpich"')
            + mpirun("second", 'mpilib="mpich"')
            + mpirun("threaded", 'mpilib="mpich" threaded="true"')
        )
        for args, command in [
            ([], "any -n 8 ./model.exe"),
            (["--mpilib=mpich"], "first -n 8 ./model.exe"),
            (["--mpilib=mpich", "--nthreads=2", "--exe=./a"], "threaded -n 8 ./a"),
            (["--mpilib=mpi-serial"], "./model.exe"),
            (sets(MPI_RUN_COMMAND="mine -np {{ total_tasks }}"), "mine -np 8 ./model.exe"),
        ]:
            with self.subTest(args):
                self.assertEqual(self.launch(*args)["command"], command)

    def test_no_block_applies(self):
        self.site(in_machine=mpirun("x", 'mpilib="mpich"'))
        self.assert_refused(["launch", *self.SITE], "no <mpirun>", "openmpi")

    def test_aprun_is_refused_but_its_directives_are_explained(self):
        self.site(in_machine=mpirun("aprun"))
        self.assert_refused(["launch", *self.SITE], "aprun", "MPI_RUN_COMMAND")
        self.assertIn("there is no launch line", self.batchcfg("explain", *self.SITE).stdout)

    def test_the_last_setting_wins_and_negation_is_anchored(self):
        self.with_environment(
            environment(A="1", B="{{ total_tasks }} * 2"), environment('compiler="!gnu"', A="2")
        )
        self.assertEqual(self.launch()["environment"]["A"], "1")
        self.assertEqual(
            self.launch("--compiler=gnugpu", "--nthreads=2")["environment"],
            {"OMP_NUM_THREADS": "2", "A": "2", "B": "16"},
        )

    def test_what_needs_the_sites_modules_is_left_to_the_job(self):
        self.with_environment(environment(A="$ENV{NETCDF_ROOT}/lib", B="$SHELL{echo $LATE}"))
        self.assertEqual(self.launch()["deferred"], ["A", "B"])
        values = self.evaluated(NETCDF_ROOT="/net cdf", LATE="late")
        self.assertEqual((values["A"], values["B"]), ("/net cdf/lib", "late"))

    def test_a_path_is_extended_in_order(self):
        self.with_environment(environment(P="a:$ENV{P}"), environment(P="b:$ENV{P}"))
        self.assertEqual(self.evaluated(P="c")["P"], "b:a:c")

    def test_an_empty_setting_unsets(self):
        self.with_environment(environment(A=""))
        self.assertNotIn("A", self.evaluated(A="set"))

    def test_a_snippet_runs_now_if_it_asks_xmlquery(self):
        self.with_environment(environment(A="$SHELL{./xmlquery --value TOTAL_TASKS}"))
        self.assert_refused(["launch", *self.SITE], "--allow-shell")
        self.assertEqual(self.launch("--allow-shell")["environment"]["A"], "8")

    def test_a_snippet_runs_now_if_the_command_needs_it(self):
        self.site(in_machine=mpirun("run", arguments="$ENV{A}") + environment(A="$SHELL{echo 5}"))
        self.assert_refused(["launch", *self.SITE], "--allow-shell")
        self.assertEqual(self.launch("--allow-shell")["command"], "run 5 ./model.exe")

    def test_the_text_is_safe_to_eval(self):
        self.with_environment(environment(A="$CASE", B="$ENV{HOME}/$CASE"))
        name = "a 'b\" $(touch x) `touch y`; \\#"
        values = self.evaluated("--case", name)
        self.assertEqual((values["A"], values["B"]), (name, f"{self.home}/{name}"))
