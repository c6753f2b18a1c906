"""The choice of a queue and a walltime."""

from sites import SiteTest, pick, rules, sets

QUEUES = """<queues>
  <queue strict="true" nodemax="2" walltimemax="00:30:00">debug</queue>
  <queue strict="true" nodemax="4" walltimedef="01:00:00" walltimemax="02:00:00">short</queue>
  <queue default="true" nodemin="5" nodemax="10" walltimemax="12:00:00">regular</queue>
</queues>"""


class Queues(SiteTest):
    def choice(self, *args):
        plan = self.plan(*args)
        return (*pick(plan, "queue", "walltime"), *rules(plan))

    def test_the_choice(self):
        self.site(queues=QUEUES)
        for args, expected in [
            ([], ("debug", "00:30:00")),
            (["--ntasks=-3"], ("short", "01:00:00")),
            (["--ntasks=-5"], ("regular", "12:00:00")),
            (["--walltime=00:30:01"], ("short", "00:30:01")),
            (["--queue=short"], ("short", "01:00:00")),
            (["--walltime=03:00:00"], ("debug", "03:00:00", "walltime-range")),
            (["--walltime=03:00:00", *sets(TEST=1)], ("debug", "00:30:00", "walltime-range")),
            (["--ntasks=-11"], ("regular", "12:00:00", "no-queue-fits")),
            (["--queue=debug", "--ntasks=-3"], ("regular", "12:00:00", "no-queue-fits")),
            (["--queue=short", "--job=case.st_archive"], ("debug", "00:20:00")),
        ]:
            with self.subTest(args):
                self.assertEqual(self.choice(*args), expected)

    def test_a_mistyped_queue_falls_back_and_drops_the_walltime(self):
        self.site(queues=QUEUES)
        args = ["--queue=debgu", "--walltime=00:10:00"]
        self.assertEqual(self.choice(*args), ("regular", "12:00:00", "unknown-queue"))
        self.assert_unresolved([*args, "--strict"], "did you mean 'debug'?", "dropping")

    def test_a_walltime_that_is_set_outright_always_holds(self):
        self.site(queues=QUEUES)
        for args in (["--queue=debgu"], ["--job=case.st_archive"], sets(TEST=1)):
            self.assertEqual(self.choice(*args, *sets(JOB_WALLCLOCK_TIME="3:00:00"))[1], "3:00:00")

    def test_a_request_that_a_job_ignores_is_noted(self):
        self.site(queues=QUEUES)
        (note,) = self.plan("--job=case.st_archive", "--queue=short")["diagnostics"]
        self.assertIn("--set JOB_QUEUE=", note["help"])
        chain = self.json("submit", "--dry-run", *self.SITE, "--queue=short")
        self.assertEqual(chain["diagnostics"], [])

    def test_the_default_is_tried_first(self):
        self.site(queues='<queues><queue>a</queue><queue default="true">b</queue></queues>')
        self.assertEqual(self.choice(), ("b", "00:20:00"))

    def test_limits_in_tasks(self):
        self.site(
            queues='<queues><queue default="true" jobmax="4">a</queue>'
            '<queue jobmin="5">b</queue></queues>'
        )
        self.assertEqual([self.choice("--ntasks", n)[0] for n in (4, 5)], ["a", "b"])

    def test_a_queue_for_one_job(self):
        self.site(
            queues='<queues><queue jobname="case.st_archive">xfer</queue>'
            '<queue walltimemax="01:00:00">work</queue></queues>'
        )
        self.assertEqual(self.choice()[0], "work")
        self.assertEqual(self.choice("--job=case.st_archive")[0], "xfer")

    def test_strict_counts_only_as_the_literal_true(self):
        self.site(queues=QUEUES.replace('strict="true"', 'strict="1"', 1))
        self.assertEqual(
            self.choice("--walltime=01:00:00"),
            ("debug", "01:00:00", "walltime-range", "boolean-spelling"),
        )

    def test_no_queues(self):
        self.site(queues="")
        self.assert_unresolved([], "kelp has no queues", "read: site/config_batch.xml", "<queues>")

    def test_no_default_to_fall_back_on(self):
        self.site(queues=QUEUES.replace('default="true"', ""))
        self.assert_unresolved(["--ntasks=-11"], 'default="true"')

    def test_times_and_their_traps(self):
        queues = '<queues><queue walltimemax="5-00:00:00">q</queue></queues>'
        for form, typed, expected in [
            ("%H:%M:%S", "1:2:3", ("01:02:03",)),
            ("%H:%M:%S", "00:90:00", ("01:30:00",)),
            ("%H:%M", "2-01:30:00", ("49:30",)),
            ("%H:%M:%S", "01:30", ("01:30:00", "ambiguous-time")),
            ("%H:%M:%S", "90", ("00:01:30", "ambiguous-time")),
            ("%H:%M:%S", "0", ("00:00:00", "ambiguous-time")),
            ("%Mm", "24:00:00", ("00m", "walltime-format")),
            ("", "01:30", ("01:30", "ambiguous-time")),
        ]:
            with self.subTest(form=form, typed=typed):
                self.site(f"<walltime_format>{form}</walltime_format>", queues)
                self.assertEqual(self.choice("--walltime", typed)[1:], expected)
