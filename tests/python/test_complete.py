"""Python has all that C has. The package is used as a program would, and C's side is watched."""

import contextlib
import ctypes
import dataclasses
import gc
import inspect
import os
import re
import unittest
from unittest import mock

import batchcfg
from batchcfg import Document, JobOptions, Site, _abi, _calls, _diagnostics, _library
from fixtures import CHECKOUT, CLUSTER, ROOT, SCREAM, PackageTest

EXPORTS = (ROOT / "tests/package/exports.txt").read_text().split()
# Python has shlex and difflib, and batchcfg_validate is short for batchcfg_validate_files.
NOT_NEEDED = {"batchcfg_shell_quote", "batchcfg_nearest_name", "batchcfg_validate"}
STRUCTS = {name: kind for name, kind in vars(_abi).items() if name.startswith("batchcfg_")}
OPTIONS = {name: kind for name, kind in STRUCTS.items() if name.endswith("_options")}
METHODS = [each for name, each in vars(Site).items() if callable(each) and name[0] != "_"]
CALLS = [Site, *METHODS, batchcfg.lint, batchcfg.locate, batchcfg.init, batchcfg.Diagnostic.format]

# A value for each keyword, by its name or else its type. It need only differ from the default.
SAMPLES = {
    "queues_from": "qos",
    "scheduler": "pbs",
    "user_config": False,
    "builtin_machines": False,
    "location": batchcfg.Location("absent", None, None),
    "reader": lambda path: None,
    "since": lambda path: None,
    "bool": True,
    "Callable": lambda *arguments: None,
    "Mapping": {"NAME": "value"},
    "Iterable": ["absent"],
    "float": 1,
    "int |": 1,
    "str": "absent",
    "PathName": "absent",
    "File": "absent",
}


def annotations(call):
    """The type of each optional argument but the case, as text."""
    found = {}
    for name, parameter in inspect.signature(call).parameters.items():
        if parameter.kind == parameter.VAR_KEYWORD:
            found.update({key: str(kind) for key, kind in JobOptions.__annotations__.items()})
        elif parameter.default is not parameter.empty and name != "case":
            found[name] = parameter.annotation
    return found


def keywords(call):
    """Each of those, with a sample for it."""
    for name, annotation in annotations(call).items():
        kinds = (kind for kind in SAMPLES if kind in annotation)
        yield name, SAMPLES[name if name in SAMPLES else next(kinds)]


class WatchedLibrary:
    """Notes the calls that reach C, and the fields of their options that are not zero."""

    def __init__(self, library):
        self.library = library
        self.called = set()
        self.fields = set()

    def __getitem__(self, name):
        real = self.library[name]
        real.restype, *real.argtypes = _abi.PROTOTYPES[name]

        def watched(*arguments):
            self.called.add(name)
            for struct in arguments:
                if type(struct) in OPTIONS.values():
                    self.fields.update(set_fields(struct))
            return real(*arguments)

        return watched


def set_fields(struct):
    for name, _ in struct._fields_:
        place = getattr(type(struct), name)
        if any(ctypes.string_at(ctypes.addressof(struct) + place.offset, place.size)):
            yield type(struct).__name__, name


class WatchedTest(PackageTest):
    def setUp(self):
        super().setUp()
        self.watch = WatchedLibrary(_library._library())
        stack = contextlib.ExitStack()
        self.addCleanup(stack.close)
        stack.callback(_library.function.cache_clear)
        stack.enter_context(mock.patch.object(_library, "_library", lambda: self.watch))
        stack.enter_context(mock.patch.object(_calls, "_idle_lists", []))
        _library.function.cache_clear()
        stack.callback(os.chdir, os.getcwd())
        os.chdir(self.home)
        for program in ("sbatch", "scontrol", "sinfo", "sacctmgr"):
            self.stand_in(program, "exit 1")

    def test_each_exported_call_is_made(self):
        site = Site()
        batchcfg.version()
        batchcfg.list_rules()
        batchcfg.validate(Document("a.xml", CLUSTER))
        batchcfg.lint(Document("a.xml", "<"))[0].format()
        batchcfg.locate("a.xml", reader=lambda path: CLUSTER if path.endswith("a.xml") else None)
        batchcfg.diff(site, site, machine="pm-gpu")
        batchcfg.diff(*[Site(builtin_machines=False)] * 2)
        batchcfg.diff(*[Site(srcroot=CHECKOUT)] * 2, suite="quick")
        site.resolve(SCREAM).variable("RUNDIR")
        site.launch(SCREAM)
        site.preview(SCREAM)
        site.script(SCREAM).write(self.home / "run.sh")
        site.submit({**SCREAM, "PROJECT": "p"}, dry_run=True)
        site.list("machines")
        site.survey("pm-gpu")
        Site(builtin_machines=False).lint()
        self.assertRaises(batchcfg.FileError, site.verify, SCREAM)
        self.assertRaises(batchcfg.FileError, batchcfg.init, "pipit")
        self.assertRaises(batchcfg.UsageError, site.resolve, {"no name": 1})
        _calls.Outcome(_abi.Status.IO, ()).error()  # a failure that gives no reason
        del site
        _calls._idle_lists.clear()
        gc.collect()
        self.assertEqual(set(EXPORTS) ^ self.watch.called, NOT_NEEDED)

    def test_each_option_can_be_set(self):
        site = Site(builtin_machines=False)
        finding = batchcfg.validate(Document("a.xml", "<"))[0]
        leading = {
            Site: (),
            Site.list: (site, "compsets"),
            batchcfg.lint: (self.home / "absent.xml",),
            batchcfg.locate: ("absent.xml",),
            batchcfg.init: ("pipit",),
            batchcfg.Diagnostic.format: (finding,),
        }
        for call in CALLS:
            for name, value in keywords(call):
                with contextlib.suppress(batchcfg.Error):
                    call(*leading.get(call, (site,)), **{name: value})
        fields = {(name, field) for name, kind in OPTIONS.items() for field, _ in kind._fields_}
        self.assertEqual(fields - self.watch.fields, set())


class NamesTest(unittest.TestCase):
    def test_each_field_of_a_result_is_copied(self):
        not_dataclasses = {*OPTIONS, "batchcfg_file", "batchcfg_table", "batchcfg_value"}
        for name in STRUCTS.keys() - not_dataclasses:
            kind = getattr(batchcfg, "".join(map(str.title, name.split("_")[1:])))
            copied = {field.name for field in dataclasses.fields(kind)}
            missing = [field for field, _ in STRUCTS[name]._fields_ if field not in copied]
            self.assertEqual([field for field in missing if not field.endswith("_count")], [], name)

    def test_an_option_in_a_help_text_becomes_an_argument(self):
        arguments = {name for call in CALLS for name in inspect.signature(call).parameters}
        arguments.update(JobOptions.__annotations__)
        for kind in OPTIONS.values():
            for field, _ in kind._fields_:
                if not re.fullmatch(r"struct_size|context|\w+_count", field):
                    spelling = _diagnostics.SPELLINGS.get(field, field)
                    self.assertIn(re.search(r"(\w+)(=\w+\)?)?$", spelling)[1], arguments)
