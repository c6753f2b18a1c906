"""A loaded site, and the questions that it answers."""

from __future__ import annotations

from typing import Callable, Iterable, Literal, Mapping

from ._abi import (
    batchcfg_init_options,
    batchcfg_lint_options,
    batchcfg_site_options,
    batchcfg_submit_options,
    batchcfg_verify_options,
)
from ._arguments import (
    Case,
    File,
    PathName,
    case_handle,
    case_items,
    environment_array,
    file_array,
    job_options,
    milliseconds,
    optional_file,
    string_array,
)
from ._callbacks import Callbacks
from ._calls import call_for_findings, call_for_result
from ._cluster import (
    Port,
    Verification,
    copy_port,
    queue_source,
    trial_limit,
    verify,
)
from ._diagnostics import Diagnostic
from ._errors import UsageError
from ._library import Handle
from ._results import Launcher, Plan, copy_launcher, resolve
from ._review import Difference, Survey, copy_difference, copy_survey
from ._scripts import Script
from ._structs import copy_struct, options, string
from ._submission import Submission, SubmittedJob, comma_list, report_queued, shell_words, submit
from ._tables import SubjectName, Table, copy_table, subject_named


class Site:
    """Everything that was read from XML. It never changes, and threads may share it.

    Give at most one of `srcroot` (a checkout), `machines_dir` and `caseroot`; with none, the site
    is the built-in catalogue. `files` are appended in order, and `overlays` are merged onto the
    machines' blocks. `release`, such as "cesm-2.1", says whose rules apply, if the files should not
    decide. `environment`, `home` and `host_name` stand in for the process's own, in every call on
    this site. `warnings` holds what loading had to say.
    """

    def __init__(
        self,
        *,
        srcroot: PathName | None = None,
        machines_dir: PathName | None = None,
        caseroot: PathName | None = None,
        files: Iterable[File] = (),
        overlays: Iterable[File] = (),
        user_config: bool = True,
        builtin_machines: bool = True,
        release: str | None = None,
        environment: Mapping[str, str] | None = None,
        home: PathName | None = None,
        host_name: str | None = None,
    ) -> None:
        extra_files, overlay_files = file_array(files), file_array(overlays)
        how = options(
            batchcfg_site_options,
            srcroot=string(srcroot),
            machines_dir=string(machines_dir),
            caseroot=string(caseroot),
            files=extra_files,
            file_count=len(extra_files),
            overlays=overlay_files,
            overlay_count=len(overlay_files),
            no_user_config=not user_config,
            no_builtin_machines=not builtin_machines,
            release=string(release),
            environment=environment_array(environment),
            home=string(home),
            host_name=string(host_name),
        )
        self._handle: Handle | None
        self._handle, self.warnings = call_for_result("batchcfg_site_load", "site", how)

    def resolve(
        self,
        case: Case | None = None,
        *,
        job: str | None = None,
        workflow: str | None = None,
        allow_shell: bool = False,
        shell_timeout: float | None = None,
        strict: bool = False,
        directives: Iterable[str] = (),
        drops: Iterable[str] = (),
        explain: bool = False,
        partial_plan: bool = False,
    ) -> Plan:
        """A job's directives, queue and layout and, with `explain`, the steps that led to them.

        `job` and `workflow` choose the job. The files' $SHELL{} snippets run only with
        `allow_shell`, each for at most `shell_timeout` seconds. `strict` raises on a warning.
        `directives`, such as ["--reservation=blue"], are added or replace the machine's, and the
        options in `drops` are removed. With `explain` or `partial_plan`, the exception for a case
        that has no whole answer has what could be worked out, as its `plan`.
        """
        shared = (job, workflow, allow_shell, shell_timeout, strict, directives, drops)
        how = job_options(*shared, explain=explain, partial_plan=explain or partial_plan)
        return resolve(self._open(), case, how)

    def launch(
        self,
        case: Case | None = None,
        *,
        job: str | None = None,
        workflow: str | None = None,
        allow_shell: bool = False,
        shell_timeout: float | None = None,
        strict: bool = False,
        directives: Iterable[str] = (),
        drops: Iterable[str] = (),
    ) -> Launcher:
        """A job's environment and launcher line. It starts nothing. See `resolve` for options."""
        how = job_options(job, workflow, allow_shell, shell_timeout, strict, directives, drops)
        launcher, warnings = call_for_result(
            "batchcfg_launch", "launcher", self._open(), case_handle(case), how
        )
        return copy_launcher(launcher.contents, warnings)

    def script(
        self,
        case: Case | None = None,
        *,
        job: str | None = None,
        workflow: str | None = None,
        allow_shell: bool = False,
        shell_timeout: float | None = None,
        strict: bool = False,
        directives: Iterable[str] = (),
        drops: Iterable[str] = (),
        template_file: File | None = None,
    ) -> Script:
        """A whole job script, from `template_file` or the workflow's template. It writes nothing.

        See `resolve` for the other options.
        """
        how = job_options(job, workflow, allow_shell, shell_timeout, strict, directives, drops)
        arguments = (self._open(), case_handle(case), how, optional_file(template_file))
        script, warnings = call_for_result("batchcfg_script_render", "script", *arguments)
        return copy_struct(Script, script.contents, warnings=warnings)

    def submit(
        self,
        case: Case | None = None,
        *,
        job: str | None = None,
        workflow: str | None = None,
        allow_shell: bool = False,
        shell_timeout: float | None = None,
        strict: bool = False,
        directives: Iterable[str] = (),
        drops: Iterable[str] = (),
        template_file: File | None = None,
        dry_run: bool = False,
        prereq: str | int | None = None,
        mail_user: str | None = None,
        mail_types: str | Iterable[str] = (),
        batch_args: str | Iterable[str] = (),
        include_jobs: Iterable[str] = (),
        skip_jobs: Iterable[str] = (),
        only_job: bool = False,
        allow_fail: bool = False,
        keep_scripts: bool = False,
        rewrite_scripts: bool = False,
        on_queued: Callable[[SubmittedJob], object] | None = None,
        is_cancelled: Callable[[], object] | None = None,
    ) -> Submission:
        """Brings the scripts in CASEROOT up to date, and queues the workflow from `job` on.

        `dry_run` writes and runs nothing. Every job waits for the job whose id is `prereq`.
        `batch_args` go to the submit command. `include_jobs` are queued whatever their <prereq>,
        `skip_jobs` never are, and `only_job` leaves out all that follow the first. With
        `allow_fail`, a job starts even if those before it failed. Scripts that exist are used as
        they are with `keep_scripts`, and replaced with `rewrite_scripts`. See `resolve` for the
        other options.

        `on_queued` gets each job as its id arrives. No further job is queued once `is_cancelled`
        returns true, a callback raises, or Ctrl-C is pressed. Whatever is then raised, even a
        KeyboardInterrupt, has the jobs that are queued as its `submission`.
        """
        how = job_options(job, workflow, allow_shell, shell_timeout, strict, directives, drops)
        callbacks = Callbacks(on_queued, is_cancelled)
        submit_options = options(
            batchcfg_submit_options,
            template_file=optional_file(template_file),
            dry_run=dry_run,
            prereq=string(None if prereq is None else str(prereq)),
            mail_user=string(mail_user),
            mail_types=comma_list(mail_types),
            batch_args=shell_words(batch_args),
            include_jobs=string_array(include_jobs),
            skip_jobs=string_array(skip_jobs),
            only_job=only_job,
            allow_fail=allow_fail,
            keep_scripts=keep_scripts,
            rewrite_scripts=rewrite_scripts,
            on_queued=report_queued,
            is_cancelled=Callbacks.is_cancelled,
            context=callbacks,
        )
        return submit(callbacks, self._open(), case_handle(case), how, submit_options)

    def list(
        self,
        subject: SubjectName,
        case: Case | None = None,
        *,
        machine: str | None = None,
        job: str | None = None,
        workflow: str | None = None,
        allow_shell: bool = False,
        shell_timeout: float | None = None,
        strict: bool = False,
        directives: Iterable[str] = (),
        drops: Iterable[str] = (),
    ) -> Table:
        """The site's "machines", "queues", "compsets", "grids", "layouts", "variables" or "rules".

        `machine`, or the case's MACH, narrows machines and queues. Grids need a checkout and a case
        with COMPSET, and layouts need RES too. Each comes with the job that it would give, or with
        a note that says why there is none. See `resolve` for the other options.
        """
        how = job_options(job, workflow, allow_shell, shell_timeout, strict, directives, drops)
        values = case_handle(
            case if machine is None else {**dict(case_items(case)), "MACH": machine}
        )
        table, warnings = call_for_result(
            "batchcfg_list_for_case", "table", self._open(), subject_named(subject), values, how
        )
        return copy_table(table.contents, warnings)

    def survey(self, machine: str) -> Survey:
        """Which cases of a machine get which directives, queues and commands."""
        survey, warnings = call_for_result(
            "batchcfg_survey_machine", "survey", self._open(), string(machine)
        )
        return copy_survey(survey.contents, warnings)

    def lint(
        self,
        *,
        machine: str | None = None,
        disable: Iterable[str] = (),
        variables: Iterable[str] = (),
        notes: bool = False,
    ) -> tuple[Diagnostic, ...]:
        """The findings in all the site's batch files, or those that bear on `machine`."""
        how = options(
            batchcfg_lint_options,
            machine=string(machine),
            disable=string_array(disable),
            variables=string_array(variables),
            notes=notes,
        )
        return call_for_findings("batchcfg_lint_site", self._open(), how)

    def verify(
        self,
        case: Case | None = None,
        *,
        job: str | None = None,
        workflow: str | None = None,
        allow_shell: bool = False,
        shell_timeout: float | None = None,
        strict: bool = False,
        directives: Iterable[str] = (),
        drops: Iterable[str] = (),
        skip_queues: Iterable[str] = (),
        max_trials: int | None = None,
        timeout: float | None = None,
        progress: Callable[[int, int], object] | None = None,
    ) -> Verification:
        """Holds a machine against this Slurm cluster. A disagreement is returned, and not raised.

        It queues nothing, and calls `sbatch --test-only` at most `max_trials` times. `progress`
        gets how many calls are done, and how many there will be. Each of Slurm's commands may take
        `timeout` seconds. See `resolve` for the other options.
        """
        how = job_options(job, workflow, allow_shell, shell_timeout, strict, directives, drops)
        callbacks = Callbacks(progress, None)
        verify_options = options(
            batchcfg_verify_options,
            skip_queues=string_array(skip_queues),
            max_trials=trial_limit(max_trials),
            timeout_ms=milliseconds("timeout", timeout),
            progress=Callbacks.report,
            is_cancelled=Callbacks.is_cancelled,
            context=callbacks,
        )
        return verify(callbacks, self._open(), case_handle(case), how, verify_options)

    def close(self) -> None:
        """Lets go of the site. Results, and calls in other threads, are not harmed."""
        self._handle = None

    def __enter__(self) -> Site:  # noqa: PYI034 (typing.Self needs Python 3.11)
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _open(self) -> Handle:
        handle = self._handle
        if handle is None:
            raise UsageError("the site is closed")
        return handle


def diff(old: Site, new: Site, *, machine: str | None = None) -> Difference:
    """The cases that two sites treat differently, on all their machines or on one."""
    if not isinstance(old, Site) or not isinstance(new, Site):
        raise TypeError("diff compares two sites, such as Site(srcroot=...) or Site(files=[...])")
    sites = (old._open(), new._open())
    if machine is None:
        result, warnings = call_for_result("batchcfg_diff", "difference", *sites)
    else:
        result, warnings = call_for_result(
            "batchcfg_diff_machine", "difference", *sites, string(machine)
        )
    return copy_difference(result.contents, warnings)


def init(
    machine: str,
    folder: PathName | None = None,
    *,
    srcroot: PathName | None = None,
    machines_dir: PathName | None = None,
    release: str | None = None,
    environment: Mapping[str, str] | None = None,
    host_name: str | None = None,
    partition: str | None = None,
    constraint: str | None = None,
    project: str | None = None,
    queues_from: Literal["partitions", "qos"] | None = None,
    timeout: float | None = None,
) -> Port:
    """Asks Slurm about this cluster, and makes the files that port a model to it, as `machine`.

    They are written only if there is a `folder`, and replace nothing. The model is in `srcroot` or
    `machines_dir`. `partition` and `constraint` choose the nodes, and `project` the account. Each
    of Slurm's commands may take `timeout` seconds.
    """
    how = options(
        batchcfg_init_options,
        machine=string(machine),
        folder=string(folder),
        partition=string(partition),
        constraint=string(constraint),
        project=string(project),
        queues_from=queue_source(queues_from),
        timeout_ms=milliseconds("timeout", timeout),
    )
    site = Site(
        srcroot=srcroot,
        machines_dir=machines_dir,
        release=release,
        environment=environment,
        host_name=host_name,
        user_config=False,
    )
    port, warnings = call_for_result("batchcfg_init", "port", site._open(), how)
    return copy_port(port.contents, site.warnings + warnings)
