"""Selectors, substitution and submit arguments, with CIME's traps."""

from sites import SiteTest, arguments, directives, rules, sets, texts

GPUS = sets(GPU_TYPE="a100", NGPUS_PER_NODE=4)


class Selectors(SiteTest):
    def check(self, cases):
        for selectors, args, taken, warnings in cases:
            with self.subTest(selectors=selectors, args=args):
                self.site(directives("-x", selectors=selectors))
                plan = self.plan(*args)
                self.assertEqual((bool(plan["directives"]), rules(plan)), (taken, warnings))

    def test_patterns(self):
        self.check(
            [
                ('compiler="gnu"', [], True, []),
                ('compiler="gnu"', ["--compiler=gnugpu"], False, []),
                ('compiler="gpu"', ["--compiler=gnugpu"], False, []),
                ('compiler="!intel"', [], True, []),
                ('COMPSET=".*%MMF.*"', ["--compset=F2010-MMF1"], True, []),
                ('COMPSET="!.*%MMF.*"', ["--compset=F2010-MMF1"], False, []),
                ('compiler="gnu" mpilib="mpich"', [], False, []),
                ('queue="normal"', [], True, []),
                ('grid="ne\\d+"', sets(grid="ne30"), True, []),
                ('gpu_enabled="true"', GPUS, True, []),
                ('BUILD_THREADED="TRUE"', ["--nthreads=2"], True, []),
            ]
        )

    def test_traps_keep_cimes_answer_and_warn(self):
        anchor, spelling = ["unanchored-pattern"], ["boolean-spelling"]
        self.check(
            [
                ('compiler="gnu|intel"', ["--compiler=gnugpu"], True, anchor),
                ('compiler="!gnu"', ["--compiler=gnugpu"], False, anchor),
                ('DEBUG="true"', sets(DEBUG="TRUE"), False, spelling),
                ('DEBUG="1"', sets(DEBUG="TRUE"), False, spelling),
                ('DEBUG="!TRUE"', sets(DEBUG="TRUE"), True, spelling),
                ('gpu_enabled="TRUE"', GPUS, False, spelling),
            ]
        )

    def test_spellings_of_a_logical(self):
        for truth, words in [(True, "1 true True on YES"), (False, "0 false Off no")]:
            self.check([('DEBUG="TRUE"', sets(DEBUG=word), truth, []) for word in words.split()])

    def test_strict_makes_a_warning_fatal(self):
        self.site(directives("-x", selectors='compiler="gnu|intel"'))
        self.assert_unresolved(["--compiler=gnugpu", "--strict"], "[unanchored-pattern]")

    def test_an_unknown_selector(self):
        self.site(directives("-x", selectors='compilr="gnu"'))
        self.assert_unresolved([], "config_batch.xml:3:13", "did you mean 'compiler'?")

    def test_a_bad_pattern(self):
        self.site(directives("-x", selectors='compiler="gnu("'))
        self.assert_unresolved([], "config_batch.xml:3:", "[bad-pattern]")

    def test_an_unlisted_queue_is_seen_as_its_stand_in(self):
        self.site(
            directives("-x", selectors='queue="other"')
            + "<unknown_queue_directives>other</unknown_queue_directives>"
        )
        self.assertEqual(self.options(), [])
        self.assertEqual(self.options(*sets(JOB_QUEUE="reserved")), ["-x"])


class Text(SiteTest):
    def test_it_is_not_trimmed(self):
        self.site(directives(" -x "))
        self.assertEqual(texts(self.plan()), ["#SBATCH  -x "])

    def test_a_prefix_of_its_own(self):
        self.site(
            '<directives><directive prefix="#DW">a</directive>'
            '<directive prefix="">b</directive></directives>'
        )
        self.assertEqual(texts(self.plan()), ["#DW a", "b"])

    def test_substitution(self):
        self.env["WHERE"] = "here"
        for text, filled, warnings in [
            ("-J {{ job_id }}", "-J run.ab", []),
            ("-A {{ project }}", "-A p1", []),
            ("-C $ENV{WHERE}", "-C here", []),
            ("-A $PROJECT", "-A $PROJECT", ["unfilled-variable"]),
            ("-N {{num_nodes}}", "-N {{num_nodes}}", ["malformed-placeholder"]),
            ("-N {{ num_node }}", "-N ", ["unknown-placeholder"]),
        ]:
            with self.subTest(text):
                self.site(directives(text))
                plan = self.plan("--case=a%b", "--project=p1")
                self.assertEqual((texts(plan), rules(plan)), ([f"#SBATCH {filled}"], warnings))

    def test_a_default_attribute_hides_the_case(self):
        self.site('<directives><directive default="9">-N {{ num_nodes }}</directive></directives>')
        plan = self.plan()
        self.assertEqual((texts(plan), rules(plan)), (["#SBATCH -N 9"], ["default-hides-value"]))

    def test_an_unset_environment_variable(self):
        self.site(directives("-x", "-C $ENV{WHERE}"))
        self.assert_unresolved([], "config_batch.xml:3:", "export WHERE")

    def test_a_value_is_never_filled_again(self):
        self.site(directives("-J {{ case }}"))
        self.assertEqual(self.options("--case", "$ENV{HOME}"), ["-J $ENV{HOME}"])

    def test_a_newline_from_the_environment_is_refused(self):
        self.site(directives("-A {{ project }}"))
        self.assert_unresolved([], "PROJECT", env={"PROJECT": "a\n#SBATCH -x"})

    def test_an_empty_project_drops_its_flag(self):
        self.site(arguments("-A $PROJECT", "-t 5") + directives("-A {{ project }}", "-x"))
        self.assertEqual(self.plan()["submit_args"], ["-t", "5"])
        self.assertEqual(self.options(), ["-x"])


class Arguments(SiteTest):
    def test_flags_and_names(self):
        self.site(
            '<submit_args><arg flag="-l walltime=" name="$JOB_WALLCLOCK_TIME"/>'
            '<arg flag="-q" name="$JOB_QUEUE"/><arg flag="-V"/></submit_args>'
        )
        self.assertEqual(
            self.plan()["submit_args"], ["-l", "walltime=01:00:00", "-q", "normal", "-V"]
        )

    def test_a_name_without_a_dollar_goes_out_as_typed(self):
        self.site('<submit_args><arg flag="-q" name="JOB_QUEUE"/></submit_args>')
        plan = self.plan()
        self.assertEqual(plan["submit_args"], ["-q", "JOB_QUEUE"])
        self.assertEqual(rules(plan), ["unfilled-variable"])

    def test_an_argument_for_one_queue(self):
        self.site(
            '<submit_args><argument job_queue="normal">-n</argument>'
            '<argument job_queue="other">-o</argument></submit_args>'
        )
        self.assertEqual(self.plan()["submit_args"], ["-n"])

    def test_three_words(self):
        self.site(arguments("-a b c"))
        self.assert_unresolved([], "config_batch.xml:3:", "[malformed-argument]")

    def test_a_variable_that_the_case_lacks(self):
        self.site(arguments("-l priority=$JOB_PRIORITY"))
        self.assertIn("--set JOB_PRIORITY=", self.batchcfg("resolve", *self.SITE).stderr)
        self.assert_refused(["submit", "--dry-run", *self.SITE], "--set JOB_PRIORITY=")
        self.assertEqual(self.plan(*sets(JOB_PRIORITY="low"))["submit_args"][1], "priority=low")


class BadValues(SiteTest):
    def test_each_names_its_cause(self):
        self.site(directives("-x"))
        for args, message in [
            (["--machine=klep"], "did you mean 'kelp'?"),
            (["--compiler=intl"], "did you mean 'intel'?"),
            (["--mpilib=mpch"], "did you mean 'mpich'?"),
            (["--compset=F2010-SCREAMv2"], "did you mean 'F2010-SCREAMv1'?"),
            (["--job=case.rn"], "did you mean 'case.run'?"),
            (["--workflow=defualt"], "did you mean 'default'?"),
            (["--ntasks=1e3"], "'1e3'"),
            (["--ntasks=0"], "cannot be 0"),
            (["--ntasks=99999999999999999999"], "at most"),
            (["--ntasks=-1000000000"], "overflows"),
            (["--nthreads=0"], "1 or more"),
            (["--tasks-per-node=-1"], "0 or more"),
            (["--walltime=2h"], "HH:MM:SS"),
            (["--case=a\n#SBATCH -x"], "newline"),
            (["--case=a\rb"], "newline"),
            (["--case=\x1b[2J"], "control character"),
            (["--case=\udcff"], "not UTF-8"),
            (sets(DEBUG="maybe"), "'maybe'"),
            (sets(NUM_NODES=4), "cannot be set"),
        ]:
            with self.subTest(args):
                self.assert_unresolved(args, message)
                self.assert_unresolved([*args, "--format=json"], message)

    def test_a_mistyped_variable(self):
        self.site()
        self.assertEqual(self.plan(*sets(DEBGU=1))["diagnostics"][0]["help"], "did you mean DEBUG?")

    def test_a_slash_in_the_case_name(self):
        self.site(directives("--output={{ job_id }}"))
        self.assertEqual(rules(self.plan("--case=runs/a")), ["bad-value"])

    def test_values_that_refer_to_each_other(self):
        self.site(directives("-x {{ a }}"), in_machine="<A>$B</A><B>$A</B>")
        self.assert_unresolved([], "A -> B -> A")


class Explain(SiteTest):
    def test_each_block_has_its_verdict_place_and_reason(self):
        self.site(
            directives("-g", selectors='compiler="gnu"')
            + "\n"
            + directives("-m", selectors='compiler="gnu" mpilib="mpich"')
        )
        text = self.batchcfg("explain", *self.SITE).stdout
        self.assertRegex(text, r"taken .*compiler=\"gnu\" accepts 'gnu'.*config_batch.xml:3\)")
        self.assertRegex(text, r"skipped .*mpilib=\"mpich\" refuses 'openmpi'.*config_batch.xml:4")

    def test_queues_walltime_nodes_and_launch(self):
        self.assert_holds(
            self.batchcfg("explain", "--machine=frontier", "--ntasks=800").stdout,
            "100 node(s) is over nodemax 91",
            "100 node(s) is under nodemin 184",
            "06:00:00, from the queue's walltimemax",
            "100 node(s): 800 / 8 rounded up",
            "srun --ntasks=800",
        )

    def test_it_gives_the_same_plan_as_resolve(self):
        explained = self.json("explain", "--compset=A")
        self.assertTrue(explained.pop("steps"))
        self.assertEqual(explained, self.json("resolve", "--compset=A"))
