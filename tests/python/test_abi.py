"""Holds the generated ctypes declarations against the header, by asking the C compiler."""

import ctypes
import enum
import os
import re
import subprocess
import unittest
from pathlib import Path

from batchcfg import _abi

HEADER = Path(__file__).resolve().parents[2] / "libbatchcfg/include/batchcfg/batchcfg.h"
HEADERS = "".join(path.read_text(encoding="utf-8") for path in HEADER.parent.glob("*.h"))
SOURCE = re.sub(r"/\*.*?\*/", "", HEADERS, flags=re.DOTALL)
STRUCTS = {name: kind for name, kind in vars(_abi).items() if name.startswith("batchcfg_")}
ENUMERATIONS = [kind for kind in vars(_abi).values() if isinstance(kind, enum.EnumMeta)]


class AbiTest(unittest.TestCase):
    def assert_compiler_agrees(self, claims):
        checks = "".join(f'_Static_assert({claim}, "{claim}");\n' for claim in claims)
        done = subprocess.run(
            [os.environ.get("CC", "cc"), "-std=c11", "-fsyntax-only", "-xc", "-"],
            input=f'#include "{HEADER}"\n{checks}',
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_sizes_and_offsets(self):
        self.assertCountEqual(STRUCTS, re.findall(r"struct (\w+) {", SOURCE))
        claims = []
        for name, kind in STRUCTS.items():
            claims.append(f"sizeof({name}) == {ctypes.sizeof(kind)}")
            for field, _ in kind._fields_:
                place = getattr(kind, field)
                claims.append(f"offsetof({name}, {field}) == {place.offset}")
                claims.append(f"sizeof((({name} *)0)->{field}) == {place.size}")
        self.assert_compiler_agrees(claims)

    def test_each_function_is_declared(self):
        self.assertCountEqual(_abi.PROTOTYPES, set(re.findall(r"\b(batchcfg_\w+)\(", SOURCE)))

    def test_enumerations(self):
        members = [each for kind in ENUMERATIONS for each in kind]
        bodies = "".join(re.findall(r"enum \w+ {(.*?)}", SOURCE, re.DOTALL))
        self.assertCountEqual(
            [each.name for each in members], re.findall(r"BATCHCFG_(\w+)", bodies)
        )
        self.assert_compiler_agrees(f"BATCHCFG_{each.name} == {each.value}" for each in members)
