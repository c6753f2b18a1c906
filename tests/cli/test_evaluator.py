"""Generated snippets give what the real bash, bc and expr give, or are left to a shell."""

import random
import shlex
from xml.sax.saxutils import escape

from sites import SiteTest
from support import require

SNIPPETS = 600
NUMBERS = ["0", "1", "2", "3", "7", "8", "56", "64", "112", "128", "010", "-1", "-5"]
WORDS = ["gnu", "gnugpu", "--bind=cores", "a.b", "'a  b'", '""', "-n", "x\\ y", "$a", '"$b"', "$t"]
OPERATORS = {
    "bash": "+ - * / % ** < <= > >= == != && || & | ^ << >>",
    "bc": "+ - * / % ^",
    "expr": "+ - \\* / % \\< \\>= = !=",
}


class Generator:
    """Each method gives a random piece of shell. `depth` is how much deeper it may nest."""

    def __init__(self, seed):
        self.pick = random.Random(seed).choice

    def any_of(self, *makers):
        return self.pick(makers)()

    def number(self):
        return self.pick([*NUMBERS, "$a", "$b", "$(echo 16)"])

    def sum(self, calculator, depth):
        if depth == 0:
            return self.pick(
                ["a", "b++", "0x1f", *[self.number()] * 6][3 * (calculator != "bash") :]
            )
        left, right = self.sum(calculator, depth - 1), self.sum(calculator, self.pick(range(depth)))
        operator = self.pick(OPERATORS[calculator].split())
        if calculator == "expr":
            return self.pick([f"{left} {operator} {right}", f"\\( {left} {operator} {right} \\)"])
        forms = [f"{left} {operator} {right}", f"{left}{operator}{right}", f"-{left}"]
        forms += [f"({left} {operator} {right})"] * 2
        if calculator == "bash":
            forms += [f"{left} ? {right} : {self.number()}", f"!{left}", f"(a += {left})"]
        return self.pick(forms)

    def word(self, depth):
        if depth == 0:
            return self.pick([self.number(), self.pick(WORDS)])
        return self.any_of(
            lambda: self.word(0) + self.word(depth - 1),
            lambda: f"$(( {self.sum('bash', 2)} ))",
            lambda: f"$( {self.command(depth - 1)})",
            lambda: f'"$( {self.command(depth - 1)})"',
            lambda: f"`echo {self.word(0)}`",
        )

    def test(self):
        numbers = f"{self.number()} {self.pick(['-eq', '-ne', '-lt', '-le', '-gt', '-ge'])} "
        numbers += self.number()
        texts = f"{self.word(0)} {self.pick(['=', '==', '!='])} {self.word(0)}"
        return self.pick(
            [
                f"[ {numbers} ]",
                f"[[ {numbers} ]]",
                f"[ {texts} ]",
                f"[[ {texts} ]]",
                f"[ {numbers} {self.pick(['-a', '-o'])} {texts} ]",
                f"[[ ! {numbers} {self.pick(['&&', '||'])} ( {texts} ) ]]",
                f"[[ {self.number()} {self.pick('<>')} {self.number()} ]]",
                f"test {self.pick(['-n', '-z', '!', ''])} {self.word(0)}",
                f"[[ {self.word(0)} == {self.pick(['gnu*', '*gpu', '?', '[0-9]*', '$t'])} ]]",
                f"[[ {self.word(0)} =~ {self.pick(['^gnu(gpu)?$', '[0-9]+', 'a.b|^-', '$t'])} ]]",
                f"(( {self.sum('bash', 1)} ))",
            ]
        )

    def command(self, depth):
        def inner():
            return self.command(depth - 1)

        simple = [
            lambda: f"echo {self.word(depth)} {self.word(0)}",
            lambda: f"{self.pick('abt')}={self.word(depth)}",
            lambda: f'echo "{self.sum("bc", 2)}" | bc',
            lambda: f"expr {self.sum('expr', 2)}",
            lambda: f"echo $(( {self.sum('bash', 3)} )) $?",
            self.test,
        ]
        compound = [
            lambda: f"if {self.test()}; then {inner()}; else {inner()}; fi",
            lambda: f"if {self.test()};then {inner()};elif ! {self.test()};then {inner()};fi",
            lambda: f"{self.test()} && {inner()} || {inner()}",
            lambda: f"{inner()}; {inner()}",
            lambda: f"( {inner()}; {self.test()} && exit 3; {inner()} )",
            lambda: f"for t in {self.word(0)} 2; do {self.test()} && continue; {inner()}; done",
            lambda: f"case {self.word(0)} in gnu*|1) {inner()};; *) {inner()};; esac",
            lambda: f"i=0; while [ $i -lt 3 ]; do let i++; echo $i; {self.test()} && break; done",
        ]
        return self.any_of(*simple, *(compound * 2 if depth > 0 else []))

    def snippet(self):
        """It always succeeds, and prints the status that it had."""
        return f"a=6; b=112; t=gnu; echo :; ( {self.command(2)} ); echo status $? $a"


class AgainstBash(SiteTest):
    def evaluate(self, snippet_texts):
        """None for one that is not worked out: the environment leaves that for the job."""
        settings = "".join(
            f'<env name="S{number}">$SHELL{{{escape(text)}}}</env>'
            for number, text in enumerate(snippet_texts)
        )
        self.site(in_machine=f"<environment_variables>{settings}</environment_variables>")
        args = ["launch", *self.SITE, "--set=MPI_RUN_COMMAND=run"]
        launch = self.json(*args)
        names = [f"S{number}" for number in range(len(snippet_texts))]
        return [
            None if name in launch["deferred"] else launch["environment"][name] for name in names
        ]

    def test_generated_snippets(self):
        require("bash", "bc", "expr")
        snippets = [Generator(seed).snippet() for seed in range(SNIPPETS)]
        known = {text: value for text, value in zip(snippets, self.evaluate(snippets)) if value}
        self.assertGreater(len(known), SNIPPETS * 2 // 3)
        script = "".join(f"(eval {shlex.quote(text)}) 2>&1; printf '\\0'\n" for text in known)
        outputs = self.execute("bash", "--posix", self.write("all.sh", script)).stdout.split("\0")
        self.assertEqual(known, {text: output.strip() for text, output in zip(known, outputs)})
