"""A loaded site, and the questions that it answers."""

from __future__ import annotations

from typing import Iterable

from ._abi import batchcfg_lint_options, batchcfg_site_options
from ._arguments import (
    Case,
    File,
    PathName,
    case_handle,
    file_array,
    job_options,
    options,
    string,
    string_array,
)
from ._errors import UsageError
from ._library import Handle, call_for_findings, call_for_result
from ._results import Diagnostic, Launcher, Plan, copy_launcher, copy_plan


class Site:
    """Everything that was read from XML. It never changes, and threads may share it.

    Give at most one of the three folders; with none, the site is the built-in catalogue. `files`
    are appended in order. `warnings` holds what loading had to say.
    """

    def __init__(
        self,
        *,
        srcroot: PathName | None = None,
        machines_dir: PathName | None = None,
        caseroot: PathName | None = None,
        files: Iterable[File] = (),
        user_config: bool = True,
        builtin_machines: bool = True,
    ) -> None:
        extra_files = file_array(files)
        site_options = options(
            batchcfg_site_options,
            srcroot=string(srcroot),
            machines_dir=string(machines_dir),
            caseroot=string(caseroot),
            files=extra_files,
            file_count=len(extra_files),
            no_user_config=not user_config,
            no_builtin_machines=not builtin_machines,
        )
        self._handle: Handle | None
        self._handle, self.warnings = call_for_result("batchcfg_site_load", "site", site_options)

    def resolve(
        self,
        case: Case | None = None,
        *,
        job: str | None = None,
        workflow: str | None = None,
        allow_shell: bool = False,
        shell_timeout: float | None = None,
        strict: bool = False,
        explain: bool = False,
    ) -> Plan:
        """A job's directives, queue and layout and, with `explain`, the steps that led to them."""
        how = job_options(
            job, workflow, shell_timeout, allow_shell=allow_shell, strict=strict, explain=explain
        )
        plan, warnings = call_for_result(
            "batchcfg_resolve", "plan", self._open_handle(), case_handle(case), how
        )
        return copy_plan(plan.contents, warnings)

    def launch(
        self,
        case: Case | None = None,
        *,
        job: str | None = None,
        workflow: str | None = None,
        allow_shell: bool = False,
        shell_timeout: float | None = None,
        strict: bool = False,
    ) -> Launcher:
        """A job's environment and launcher line. It starts nothing."""
        how = job_options(job, workflow, shell_timeout, allow_shell=allow_shell, strict=strict)
        launcher, warnings = call_for_result(
            "batchcfg_launch", "launcher", self._open_handle(), case_handle(case), how
        )
        return copy_launcher(launcher.contents, warnings)

    def lint(
        self, *, disable: Iterable[str] = (), variables: Iterable[str] = (), notes: bool = False
    ) -> tuple[Diagnostic, ...]:
        """The findings in all the site's batch files."""
        lint_options = options(
            batchcfg_lint_options,
            disable=string_array(disable),
            variables=string_array(variables),
            notes=notes,
        )
        return call_for_findings("batchcfg_lint_site", self._open_handle(), lint_options)

    def close(self) -> None:
        """Frees the site, once calls in other threads have ended. Results stay valid."""
        self._handle = None

    def __enter__(self) -> Site:  # noqa: PYI034 (typing.Self needs Python 3.11)
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _open_handle(self) -> Handle:
        handle = self._handle
        if handle is None:
            raise UsageError("the site is closed")
        return handle
