"""Validate CIME batch files, and resolve them into scheduler directives.

This is all of libbatchcfg. Load a Site, and ask it about a case; compare two sites with diff; or
check files with validate and lint. A result's fields are those of the C struct of the same name.
Results are frozen, can be hashed and pickled, and need no closing. A path may be a string or any
os.PathLike.

The package prints nothing. A site and each result have their `warnings`, which include notes, and
each Error has its `diagnostics`. Both are tuples of Diagnostic.

Threads may share a site and its results, and each call releases the GIL. Callbacks run on the
caller's thread.
"""

from ._abi import Fit, Severity, Verdict
from ._arguments import Case, Document, JobOptions
from ._checks import lint, validate
from ._cluster import Port, PortFile, Todo, Trial, Verification
from ._diagnostics import Diagnostic
from ._errors import Error, FileError, InvalidError, LibraryError, UsageError
from ._files import Location, locate
from ._library import version
from ._preview import Preview, PreviewedJob
from ._results import Directive, Launcher, Plan, Setting, Step
from ._review import (
    CaseChange,
    Change,
    Difference,
    Expectation,
    JobSummary,
    QueueChange,
    Region,
    Survey,
    SurveyRow,
)
from ._scripts import Script, write_file
from ._site import Site, diff, init
from ._submission import Submission, SubmittedJob
from ._tables import Record, Table, list_rules, list_variables

__all__ = [
    "Case",
    "CaseChange",
    "Change",
    "Diagnostic",
    "Difference",
    "Directive",
    "Document",
    "Error",
    "Expectation",
    "FileError",
    "Fit",
    "InvalidError",
    "JobOptions",
    "JobSummary",
    "Launcher",
    "LibraryError",
    "Location",
    "Plan",
    "Port",
    "PortFile",
    "Preview",
    "PreviewedJob",
    "QueueChange",
    "Record",
    "Region",
    "Script",
    "Setting",
    "Severity",
    "Site",
    "Step",
    "Submission",
    "SubmittedJob",
    "Survey",
    "SurveyRow",
    "Table",
    "Todo",
    "Trial",
    "UsageError",
    "Verdict",
    "Verification",
    "diff",
    "init",
    "lint",
    "list_rules",
    "list_variables",
    "locate",
    "validate",
    "version",
    "write_file",
]
