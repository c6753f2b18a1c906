"""Job scripts, and text that must stay text in them."""

import os
import sys

from sites import AWKWARD, SiteTest, arguments, directives, rules, sets


class Scripts(SiteTest):
    def render(self, template, *args):
        self.site(directives("-p {{ job_queue }}", "-t {{ job_wallclock_time }}"))
        self.write("template", template)
        return self.json("script", *self.SITE, "--template=template", *args)

    def test_the_directives_come_before_any_command(self):
        case = ["--machine=pm-gpu", "--compset=F2010-MMF1", "--exe=./e3sm.exe"]
        script, resolved = self.lines("script", *case), self.lines("resolve", *case)
        self.assertEqual(script[: len(resolved) + 1], ["#!/bin/bash", *resolved])
        self.assertIn("\n".join(self.lines("launch", *case)), "\n".join(script))

    def test_the_template_of_a_machines_folder(self):
        self.site(directives("-x"))
        self.write("site/template.case.run", "{{ batchdirectives }}\n{{ case }} $HOME $CASE\n")
        self.assertEqual(self.lines("script", *self.SITE), ["#SBATCH -x", "case $HOME $CASE"])

    def test_it_is_whole(self):
        case = ["--queue=debug", "--walltime=00:10:00", "--project=x y"]
        for machine, lines in [
            ("pm-cpu", ["#SBATCH --time 00:10:00", "#SBATCH -q debug", '#SBATCH --account "x y"']),
            ("summit", ["#BSUB -W 00:10", "#BSUB -q debug"]),
        ]:
            with self.subTest(machine):
                script = self.lines("script", f"--machine={machine}", *case[: len(lines)])
                self.assertLessEqual(set(lines), set(script[: script.index("")]))

    def test_cimes_template_keeps_its_text_and_a_note_has_the_command(self):
        self.site(arguments("-p $JOB_QUEUE", "-t $JOB_WALLCLOCK_TIME") + directives("-x"))
        self.write("site/template.case.run", "{{ batchdirectives }}\nimport CIME\n")
        done = self.batchcfg("script", *self.SITE)
        self.assertEqual(done.stdout, "#SBATCH -x\nimport CIME\n")
        self.assertIn("sbatch -p normal -t 01:00:00 .case.run", done.stderr)

    def test_a_template_from_windows(self):
        script = self.render("\ufeff#!/bin/sh\r\n{{ batchdirectives }}\r\n")["script"]
        self.assertEqual(script, "#!/bin/sh\n#SBATCH -p normal\n#SBATCH -t 01:00:00\n")

    def test_slips_in_a_template_are_warned_of(self):
        result = self.render("{{ batchdirectives }}\ncd {{ caserot }}\n")
        self.assertEqual(rules(result), ["unknown-placeholder"])
        self.assertEqual(result["diagnostics"][0]["line"], 2)

    def test_arithmetic_in_braces_is_warned_of(self):
        result = self.render("{{ batchdirectives }}\necho {{ num_nodes * 2 }} ${HOME} {a}\n")
        self.assertEqual(rules(result), ["malformed-placeholder"])
        self.assertIn("echo {{ num_nodes * 2 }} ", result["script"])

    def test_a_missing_template(self):
        self.assert_refused(["script", "--template=absent"], "absent", status=2)

    def test_output_is_executable_and_all_or_nothing(self):
        self.assertEqual(self.lines("script", "--machine=pm-cpu", "-o", "run.sh"), [])
        self.assertTrue(os.access(self.folder / "run.sh", os.X_OK))
        self.assert_refused(["script", "--ntasks=0", "-o", "run.sh"], "NTASKS")
        self.assert_refused(["script", "-o", "absent/run.sh"], "absent/run.sh", status=2)
        self.assertEqual(os.listdir(self.folder), ["run.sh"])
        self.assertEqual(
            (self.folder / "run.sh").read_text().splitlines(),
            self.lines("script", "--machine=pm-cpu"),
        )

    def test_a_value_stays_text_under_any_shell_quoting(self):
        template = (
            "#!/bin/sh\n{{ batchdirectives }}\n# it's {{ case }}\n"
            "printf '%s\\n' {{ case }} '{{ case }}' \"{{ case }}\" \"$(printf %s {{ case }})\"\n"
            "cat <<END\n{{ case }}\nEND\n"
        )
        for name in AWKWARD:
            with self.subTest(name):
                script = self.render(template, "--case", name)["script"]
                self.assertEqual(self.execute("sh", stdin=script).stdout.splitlines(), [name] * 5)

    def test_a_value_stays_text_in_python(self):
        template = (
            "#!/usr/bin/env python3\n{{ batchdirectives }}\n"
            "print('{{ case }}')\nprint(\"{{ case }}\")\n"
        )
        for name in AWKWARD:
            with self.subTest(name):
                script = self.render(template, "--case", name)["script"]
                done = self.execute(sys.executable, "-X", "utf8", stdin=script)
                self.assertEqual(done.stdout.splitlines(), [name] * 2)

    def test_a_place_that_cannot_be_quoted_is_refused(self):
        self.write("template", "#!/bin/csh\n{{ batchdirectives }}\necho {{ case }}\n")
        self.assert_refused(["script", "--template=template", "--case=a;b"], "[unsafe-text]")

    def test_awkward_folders_and_programs(self):
        self.stand_in("srun", 'shift 2; exec "$@"')
        for name in AWKWARD:
            with self.subTest(name):
                program = self.write(f"{name}/{name}", "#!/bin/sh\npwd\n", executable=True)
                args = ["--machine=pm-cpu", "--exe", program, *sets(CASEROOT=program.parent)]
                script = self.batchcfg("script", *args).stdout
                self.assertEqual(self.execute("bash", stdin=script).stdout, f"{program.parent}\n")

    def test_lsf_and_pbs_refuse_what_they_cannot_quote(self):
        for machine in ("summit", "derecho"):
            for name in AWKWARD[:-1]:
                with self.subTest(machine=machine, name=name):
                    args = ["resolve", "--machine", machine, "--case", name]
                    self.assert_refused(args, "CASE is", "[unsafe-text]")


class Interpreters(SiteTest):
    def render(self, interpreter, line, *args, status=0):
        self.write("template", f"#!{interpreter}\n{{{{ batchdirectives }}}}\n{line}\n")
        case = ["--machine=pm-cpu", "--project=p", "--template=template"]
        return self.batchcfg("script", *case, *args, status=status)

    def test_the_interpreters_own_name_decides(self):
        shell, python = 'echo "a\\$(cmd)"', 'echo "a$(cmd)"'
        for interpreter, line in [
            ("/opt/python-env/bin/bash", shell),
            (" /bin/ksh93 -e", shell),
            ("/usr/bin/env -S -u python A=/python bash -l", shell),
            ("/opt/bash/bin/python3.11", python),
            ("/usr/bin/env python3", python),
        ]:
            with self.subTest(interpreter):
                done = self.render(interpreter, 'echo "{{ case }}"', "--case=a$(cmd)")
                self.assertEqual(done.stdout.splitlines()[-1], line)

    def test_an_unknown_one_takes_only_plain_text(self):
        for interpreter in ("/usr/bin/tclsh", "/usr/bin/env tcsh", "/opt/bash/perl", "/bin/env"):
            with self.subTest(interpreter):
                self.render(interpreter, "{{ case }} {{ mpirun }}", "--case=a-1.b")
                for line, flag in [
                    ("{{ case }}", "--case=a[cmd]"),
                    ("{{ case }}", "--case=a@b"),
                    ("{{ mpirun }}", "--exe=a[cmd]"),
                ]:
                    self.assertIn(
                        "unsafe-text", self.render(interpreter, line, flag, status=1).stderr
                    )

    def test_the_launch_line_inside_quotes(self):
        self.render("/bin/sh", 'echo "{{ mpirun }}"', "--exe=./a")
        self.render("/bin/sh", 'echo "{{ mpirun }}"', "--exe=$(cmd)", status=1)
