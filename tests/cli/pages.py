"""Runs a page of the manual as a reader would.

A `console` block holds commands, each after "$ ", and their output, in which ... stands for any
text. A block that follows the comment <!-- file: NAME --> is saved under that name.
/path/to/batchcfg stands for the reader's clone. The note that an answer is from the catalogue may
be left out.
"""

import re
import shlex

from support import ROOT, CommandTest

BLOCK = re.compile(r"^(?:<!-- file: (\S+) -->\n```\w+|```console)\n(.*?)^```", re.M | re.S)
STEP = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)
# The tests' checkouts lack the source of CIME, which a reader's has.
GUESS = re.compile(r"^.*note: CIME's source is not at hand.*\n", re.M)
CATALOGUE_NOTE = re.compile(r"^batchcfg: note: .* \[unused-source\]\n?", re.M)
NEXT = "=== next command"


def steps_of(text):
    """Each command, with the output that the page shows for it."""
    for name, block in BLOCK.findall(text):
        if name:
            yield f'mkdir -p "$(dirname {name})" && printf %s {shlex.quote(block)} >{name}', ""
        else:
            yield from STEP.findall(block)


class PageTest(CommandTest):
    def run_page(self, page, clone=ROOT):
        """The page's commands share one shell and one folder. Returns how many there are."""
        folder = self.folder / page.stem
        folder.mkdir()
        steps = list(steps_of(page.read_text().replace("/path/to/batchcfg", str(clone))))
        script = "exec 2>&1\n" + "".join(f"{command}\necho '{NEXT}'\n" for command, _ in steps)
        output = self.execute("sh", "-c", script, cwd=folder).stdout
        outputs = GUESS.sub("", output).split(f"{NEXT}\n")
        for index, (command, shown) in enumerate(steps):
            with self.subTest(page=page.name, command=command):
                self.assert_shows(page, command, shown.strip(), outputs[index].strip())
        return len(steps)

    def assert_shows(self, page, command, shown, output):
        if not CATALOGUE_NOTE.search(shown):
            output = CATALOGUE_NOTE.sub("", output).strip()
        pattern = ".*".join(re.escape(part) for part in shown.split("..."))
        self.assertRegex(output, f"(?s)^{pattern}$")
