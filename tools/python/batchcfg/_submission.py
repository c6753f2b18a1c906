"""Queuing jobs, in such a way that no failure loses the id of one."""

from __future__ import annotations

import shlex
from dataclasses import dataclass
from typing import Any, Iterable, NoReturn

from ._abi import Status
from ._arguments import listed
from ._callbacks import Callbacks
from ._calls import Outcome, attempt
from ._diagnostics import Diagnostic
from ._errors import Error
from ._structs import copy_struct, string


@dataclass(frozen=True)
class SubmittedJob:
    """A job in the queue. `command` is what `sh -c` ran in CASEROOT, and `script` is a path."""

    job: str
    id: str
    command: str
    script: str


@dataclass(frozen=True)
class Submission:
    """The jobs that are queued, in order."""

    jobs: tuple[SubmittedJob, ...]
    warnings: tuple[Diagnostic, ...]


def comma_list(words: str | Iterable[str]) -> bytes | None:
    return string((words if isinstance(words, str) else ",".join(listed(words))) or None)


def shell_words(words: str | Iterable[str]) -> bytes | None:
    return string((words if isinstance(words, str) else shlex.join(listed(words))) or None)


def report_queued(job: Any, callbacks: Callbacks) -> None:
    callbacks.report(copy_struct(SubmittedJob, job.contents))


def submit(callbacks: Callbacks, *arguments: Any) -> Submission:
    with callbacks:
        handle, outcome = attempt("batchcfg_submit", *arguments)
        submission = (
            copy_struct(Submission, handle.contents, warnings=outcome.diagnostics)
            if handle
            else Submission((), outcome.diagnostics)
        )
        reason = _reason(outcome, submission)
    if callbacks.failure is not None:
        _raise(callbacks.failure, submission, callbacks.failure.__cause__ or reason)
    if outcome.status != Status.OK:
        _raise(reason, submission, None)
    return submission


def _reason(outcome: Outcome, submission: Submission) -> Exception:
    """It names the queued jobs, so that even a traceback shows them."""
    if outcome.status != Status.OK:
        return outcome.error()
    queued = ", ".join(f"{job.job} ({job.id})" for job in submission.jobs)
    return Error(f"already queued: {queued}", outcome.diagnostics)


def _raise(failure: BaseException, submission: Submission, cause: BaseException | None) -> NoReturn:
    vars(failure)["submission"] = submission  # whatever its class
    raise failure from cause
