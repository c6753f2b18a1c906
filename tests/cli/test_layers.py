""".ci/steps/layers, which must fail on each kind of fault."""

import sys

from support import ROOT, CommandTest

SOUND = {
    "base/text.h": "int trim(void);\n",
    "base/text.c": "int trim(void)\n{\n}\n",
    "xml/tree.h": "",
    "site/site.h": "",
    "job/queue.h": "int choose(void);\n",
    "job/queue.c": '#include "site/site.h"\nint choose(void)\n{\n    trim(fit());\n}\n',
    "job/private.h": "int fit(void);\n",
    "job/limits.c": '#include "job/private.h"\nint fit(void)\n{\n    choose();\n}\n',
    "run/script.h": "",
}


class Layers(CommandTest):
    def check(self, changes, status):
        for path, text in {**SOUND, **changes}.items():
            self.write(f"src/{path}", text)
        return self.execute(sys.executable, ROOT / ".ci/steps/layers", "src", status=status).stdout

    def test_each_fault(self):
        self.check({}, 0)
        faults = {
            "site.h, which is in a higher": {
                "base/text.h": '#include "site/site.h"\nint trim(void);\n'
            },
            "only typed values": {"site/site.h": '#include "xml/tree.h"\n'},
            "does not declare": {"job/queue.h": ""},
            "calls choose": {"base/text.c": "int trim(void)\n{\n    choose();\n}\n"},
            "private to its folder": {"run/script.h": '#include "job/private.h"\n'},
        }
        for words, changes in faults.items():
            with self.subTest(words):
                self.assertIn(words, self.check(changes, 1))
