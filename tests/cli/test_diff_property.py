"""Mutates a file, and holds diff against what resolve gives for random cases.

The conditions are read back from their words, so the words are tested too. The other kinds of input
are mutated in tests/python/test_diff_checkout.py, where a case costs no process.
"""

import json
import random
import re

from batch_files import block, directives, document, generic
from support import CommandTest

SEED = 20260101
MUTANTS = 12
CASES = 30
TASKS_PER_NODE = 8

# Most of these values are in no file, and some only start or end like one that is.
COMPILERS = ["gnu", "gnugpu", "intel", "nvidiagpu", "gnu13", "fj", "fjgpu"]
GPU_TYPES = ["none", "a100", "v100", "h100", "mi300a", "mi300ax", "b200"]
COMPSETS = ["2010_EAM%MMF1_ELM_CICE_DOCN", "2010_SCREAM_ELM_CICE_DOCN", "1850_EAM_ELM_MPASSI_MPASO"]
NEGATED_GPU = 'gpu_enabled="true" gpu_type="!mi300a"'
SELECTORS = [
    "",
    'compiler="gnu"',
    'compiler="gnugpu"',
    'COMPSET=".*MMF.*"',
    'COMPSET="!.*SCREAM.*" compiler="intel"',
    'DEBUG="TRUE"',
    'queue="quick"',
    'gpu_type="!mi300a"',
    'gpu_type="!none"',
    NEGATED_GPU,
    'gpu_type=".*100"',
    'gpu_type="mi300a" compiler="!gnu"',
    'compiler="!.*gpu$"',
    'compiler="gnu|intel"',
    'JOB_WALLCLOCK_TIME="0[2-5]:.*"',
]
LINES = ["--gpu-bind=none", "--gpu-bind=closest", "--exclusive", "--constraint=a", "--constraint=b"]
TIMES = ["00:30:00", "02:00:00", "12:00:00"]


def random_group(rng):
    return [rng.choice(SELECTORS), rng.choice(LINES)]


def random_queue(rng, name):
    return {
        "name": name,
        "nodemin": rng.choice([1, 1, 3]),
        "nodemax": rng.choice([4, 8, 16]),
        "walltimemax": rng.choice(TIMES),
        "strict": rng.choice(["true", "false"]),
    }


def mutate(rng, groups, queues):
    groups, queues = [list(group) for group in groups], [dict(queue) for queue in queues]
    group, queue = rng.randrange(len(groups)), rng.randrange(len(queues))
    kind = rng.randrange(6)
    if kind == 0:
        groups[group] = random_group(rng)
    elif kind == 1:
        groups[group][0] = rng.choice(SELECTORS)
    elif kind == 2:
        rng.shuffle(groups)
    elif kind == 3:
        rng.shuffle(queues)
    else:
        queues[queue] = random_queue(rng, queues[queue]["name"])
    return groups, queues


def as_file(groups, queues):
    body = "".join(directives(line, when=selector) for selector, line in groups) + "<queues>"
    for index, queue in enumerate(queues):
        limits = " ".join(f'{key}="{value}"' for key, value in queue.items() if key != "name")
        body += f'<queue default="{str(index == 0).lower()}" {limits}>{queue["name"]}</queue>'
    return document(generic(), block(body + "</queues>"))


def random_case(rng):
    gpu_type = rng.choice(GPU_TYPES)
    return {
        "job": rng.choice(["case.run"] * 4 + ["case.st_archive"]),
        "compiler": rng.choice(COMPILERS),
        "compset": rng.choice(COMPSETS),
        "gpu_type": gpu_type,
        "gpu_enabled": "false" if gpu_type == "none" else rng.choice(["true", "false"]),
        "DEBUG": rng.choice(["TRUE", "FALSE"]),
        "queue": rng.choice([None, None, "quick", "work", "long", "(unlisted)"]),
        "nodes": rng.choice([1, 2, 3, 4, 5, 8, 9, 16, 17]),
        "walltime": rng.choice([None, "00:10:00", "00:30:01", "05:00:00", "20:00:00"]),
    }


def in_range(value, words):
    """Times have one width here, so they compare as text."""
    if words in ("requested", "not requested"):
        return (value is None) == (words == "not requested")
    if match := re.fullmatch(r"(\d+)(?: to (\d+)| (or more))?", words):
        return int(match[1]) <= value and (bool(match[3]) or value <= int(match[2] or match[1]))
    over, up_to = re.fullmatch(r"(?:over (\S+))? ?(?:up to (\S+))?", words).groups()
    return value is not None and (over or "") < value <= (up_to or "~")


def split_outside_parentheses(text, separator):
    parts = []
    for piece in text.split(separator):
        if parts and parts[-1].count("(") > parts[-1].count(")"):
            parts[-1] += separator + piece
        else:
            parts.append(piece)
    return parts


def matches(value, quoted):
    """As CIME anchors a selector."""
    return re.match(quoted[1:-1] + "$", value)


VERBS = {
    "=": lambda value, rest: value == rest,
    " is not ": lambda value, rest: value != rest,
    " in ": lambda value, rest: value in rest[1:-1].split(", "),
    " has ": lambda value, rest: rest in value,
    " lacks ": lambda value, rest: rest not in value,
    " starts with ": str.startswith,
    " does not start with ": lambda value, rest: not value.startswith(rest),
    " matches ": matches,
    " does not match ": lambda value, rest: not matches(value, rest),
}


def term_holds(term, case):
    if term.startswith("("):
        return any(holds(part, case) for part in split_outside_parentheses(term[1:-1], ", or "))
    name, verb, rest = re.fullmatch(
        rf"(?:requested )?(\w+)({'|'.join(VERBS)}| )(.*)", term
    ).groups()
    if verb == " ":
        return any(in_range(case[name], words) for words in rest.strip("()").split(", or "))
    return bool(VERBS[verb](case[name] or "(none)", rest))


def holds(condition, case):
    return condition == "every case" or all(
        term_holds(term, case) for term in split_outside_parentheses(condition, " and ")
    )


class Property(CommandTest):
    def answer(self, path, case):
        flags = [
            "--job",
            case["job"],
            "--compiler",
            case["compiler"],
            "--compset",
            case["compset"],
            "--set",
            f"DEBUG={case['DEBUG']}",
            "--set",
            f"GPU_TYPE={case['gpu_type']}",
            "--set",
            f"GPU_ENABLED={case['gpu_enabled']}",
            "--ntasks",
            f"-{case['nodes']}",
            "--tasks-per-node",
            TASKS_PER_NODE,
        ]
        flags += [
            word
            for name in ("queue", "walltime")
            if case[name]
            for word in (f"--{name}", case[name])
        ]
        plan = json.loads(
            self.batchcfg("resolve", "--config", path, *flags, "--format", "json").stdout
        )
        lines = [directive["text"] for directive in plan["directives"]]
        winners = {line.split("=")[0]: line for line in lines}
        is_refused = any(each["rule"] == "walltime-range" for each in plan["diagnostics"]) and (
            "error: the walltime"
            in self.batchcfg("script", "--config", path, *flags, status=None).stderr
        )
        booking = plan["queue"], plan["walltime"], is_refused
        return sorted(lines), winners, booking, plan["submit_args"]

    def differs(self, case):
        return self.answer("old.xml", case) != self.answer("new.xml", case)

    def witnesses(self, change):
        """The entry's own example. Its walltime may equal a limit, so a shorter one too."""
        plain = {
            "job": "case.run",
            "compiler": "gnu",
            "compset": COMPSETS[2],
            "gpu_type": "none",
            "gpu_enabled": "false",
            "DEBUG": "FALSE",
            "queue": None,
            "nodes": 1,
            "walltime": None,
        }
        case = {**plain, **change["case"]}
        case["nodes"] = int(case["nodes"])
        hours = int(case["walltime"][:2]) if case["walltime"] else 0
        return [case, {**case, "walltime": f"{max(hours - 1, 0):02}:17:00"}]

    def test_entries_and_changed_cases_agree(self):
        rng = random.Random(SEED)
        changed = 0
        for mutant in range(MUTANTS):
            site = (
                [random_group(rng) for _ in range(5)],
                [random_queue(rng, name) for name in ("quick", "work", "long")],
            )
            self.write("old.xml", as_file(*site))
            groups, queues = mutate(rng, *site)
            if mutant == 0:  # so that one change is sure to be for values that no file names
                groups, queues = [*site[0], [NEGATED_GPU, "--hold"]], site[1]
            self.write("new.xml", as_file(groups, queues))
            changes = self.json("diff", "old.xml", "new.xml", status=None)["changes"]
            with self.subTest(mutant=mutant):
                for case in (random_case(rng) for _ in range(CASES)):
                    reported = any(holds(change["condition"], case) for change in changes)
                    self.assertEqual(self.differs(case), reported, (case, changes))
                    changed += reported
                for change in changes:
                    self.assertTrue(
                        any(
                            holds(change["condition"], case) and self.differs(case)
                            for case in self.witnesses(change)
                        ),
                        change,
                    )
        self.assertGreater(changed, MUTANTS * CASES / 10)
