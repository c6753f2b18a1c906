"""A loaded site, and the questions that it answers."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING, Callable, Iterable, Literal, Mapping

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
    JobOptions,
    PathName,
    case_handle,
    described_case,
    environment_array,
    file_array,
    job_options,
    milliseconds,
    optional_file,
    string_array,
)
from ._callbacks import Callbacks
from ._calls import call_for_copy, call_for_findings, call_for_result
from ._cluster import Port, Verification, count_of, queue_source, verify
from ._diagnostics import Diagnostic
from ._errors import UsageError
from ._files import Location, Reader, location_pointer, reader_options
from ._library import Handle
from ._preview import Preview, preview
from ._results import Launcher, Plan, resolve
from ._review import Difference, Survey
from ._scripts import Script
from ._structs import copy_struct, options, string
from ._submission import Submission, SubmittedJob, comma_list, report_queued, shell_words, submit
from ._tables import SubjectName, Table, subject_named

if sys.version_info >= (3, 11):
    from typing import Unpack
elif TYPE_CHECKING:
    from typing_extensions import Unpack


class Site:
    """Everything that was read from XML. It never changes, and threads may share it.

    Give at most one of the three folders. With none, the site is the built-in catalogue.

    srcroot: An E3SM or CESM checkout.
    machines_dir: A folder that holds config_batch.xml.
    caseroot: A CIME case directory, which is only read.
    look_around: With none of those, use the case directory or the checkout around the current
        folder, as the command does. If there is none, each answer has a note that says so.
    extra_machines_dir: A folder whose machines and batch files are read after those in ~/.cime.
    files: More batch, machine, workflow or compset files, which are appended in order.
    overlays: Batch files that change only what they set, and keep the rest of a machine's block.
    user_config: If it is false, ~/.cime is not read.
    builtin_machines: If it is false, the catalogue's machines are left out.
    release: The release whose rules apply, such as "cesm-2.1". By default its CIME decides.
    environment, home, host_name: These replace the process's own, in every call on the site. If one
        thread changes os.environ while others make calls, give the site an environment of its own.
    location: What `locate` gave. Its files are read on top of srcroot or machines_dir.
    reader: A function that stands in for the disk, in every call on the site. It gets an absolute
        path, and returns a file's bytes or text, a list of the names in a folder, or the
        pathlib.PurePath that a link leads to. It returns None for whatever the disk has there, and
        raises FileNotFoundError for nothing. Any other exception is raised by the call.

    `warnings` holds what loading had to say. The methods' `case` is a Case, which maps the names of
    variables to strings, paths, integers or booleans. A value of None leaves the variable unset.
    JobOptions describes their `keywords`.
    """

    def __init__(
        self,
        *,
        srcroot: PathName | None = None,
        machines_dir: PathName | None = None,
        caseroot: PathName | None = None,
        look_around: bool = False,
        extra_machines_dir: PathName | None = None,
        files: Iterable[File] = (),
        overlays: Iterable[File] = (),
        user_config: bool = True,
        builtin_machines: bool = True,
        release: str | None = None,
        environment: Mapping[str, str] | None = None,
        home: PathName | None = None,
        host_name: str | None = None,
        location: Location | None = None,
        reader: Reader | None = None,
    ) -> None:
        extra_files, overlay_files = file_array(files), file_array(overlays)
        how = options(
            batchcfg_site_options,
            srcroot=string(srcroot),
            machines_dir=string(machines_dir),
            caseroot=string(caseroot),
            find_case=look_around,
            find_checkout=look_around,
            note_catalogue=look_around,
            extra_machines_dir=string(extra_machines_dir),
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
            location=location_pointer(location),
            **reader_options(reader),
        )
        self._handle: Handle | None
        self._handle, self.warnings = call_for_result("batchcfg_site_load", how)

    def preview(self, case: Case | str | None = None, **keywords: Unpack[JobOptions]) -> Preview:
        """The jobs that the case would submit, their cost, and what is wrong with the case.

        It takes the keywords of JobOptions. With `strict`, the exception for a warning has the
        result as its `preview`.

        >>> preview = batchcfg.Site().preview(machine="pm-cpu", nodes=4, walltime="02:00:00")
        >>> preview.main_job.plan.queue, preview.node_hours
        ('regular', 8.0)
        """
        how = job_options(keywords)
        return preview(self._open(), case_handle(described_case(case, keywords)), how)

    def resolve(
        self,
        case: Case | str | None = None,
        *,
        explain: bool = False,
        verbose: bool = False,
        partial_plan: bool = False,
        **keywords: Unpack[JobOptions],
    ) -> Plan:
        """A job's directives, queue and layout. It takes the keywords of JobOptions.

        `explain` fills the plan's `steps`, with a Step for each decision. With `verbose`, the
        layouts that lost and the environment's blocks have one each. If the case has no whole
        answer, an exception is raised. With `explain` or `partial_plan`, that has what could be
        worked out, as its `plan`.

        >>> case = {"MACH": "pm-gpu", "COMPSET": "F2000SCREAMv1", "NTASKS": 16}
        >>> plan = batchcfg.Site().resolve(case, directives=["--reservation=blue"])
        >>> plan.directives[-1].text, plan.variable("NTASKS_ATM")
        ('#SBATCH --reservation=blue', '16')
        """
        how = job_options(
            keywords, explain=explain, verbose=verbose, partial_plan=explain or partial_plan
        )
        return resolve(self._open(), described_case(case, keywords), how)

    def launch(
        self,
        case: Case | str | None = None,
        **keywords: Unpack[JobOptions],
    ) -> Launcher:
        """The command that starts the model, and its environment. It starts nothing.

        It takes the keywords of JobOptions.
        """
        how = job_options(keywords)
        return call_for_copy(
            Launcher,
            "batchcfg_launch",
            self._open(),
            case_handle(described_case(case, keywords)),
            how,
        )

    def script(
        self,
        case: Case | str | None = None,
        *,
        template_file: File | None = None,
        **keywords: Unpack[JobOptions],
    ) -> Script:
        """A whole job script, from `template_file` or the workflow's template. It writes nothing.

        It also takes the keywords of JobOptions.
        """
        how = job_options(keywords)
        arguments = (
            self._open(),
            case_handle(described_case(case, keywords)),
            how,
            optional_file(template_file),
        )
        return call_for_copy(Script, "batchcfg_script_render", *arguments)

    def submit(
        self,
        case: Case | str | None = None,
        *,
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
        on_waiting: Callable[[str], object] | None = None,
        is_cancelled: Callable[[], object] | None = None,
        **keywords: Unpack[JobOptions],
    ) -> Submission:
        """Brings the scripts in CASEROOT up to date, and queues the workflow from `job` on.

        It takes the keywords of JobOptions, and these:

        template_file: The template of the first job's script.
        dry_run: Work out the commands, but write and run nothing.
        prereq: The id of a job that every job waits for.
        mail_user, mail_types: Whom to mail, and when, as in ["begin", "fail"].
        batch_args: More arguments for the submit command: a list of words, or a string that is
            split as a shell would split it.
        include_jobs, skip_jobs: Jobs to queue whatever their <prereq> says, and to leave out.
        only_job: Queue the first job, without those that follow it.
        allow_fail: Let a job start even if those before it failed.
        keep_scripts: Use the scripts that exist as they are.
        rewrite_scripts: Replace the scripts that exist, whoever wrote them.
        on_queued: A function that gets each job as soon as its id arrives. Store the ids here.
        on_waiting: A function that gets the lock's path, if another submission holds the folder.
        is_cancelled: A function that is asked before each job, and during each wait. Once it
            returns true, no further job is queued, and InvalidError is raised.

        A failure does not lose the id of a queued job. If you press Ctrl-C, or if a callback or a
        signal handler raises an exception, no further job is queued, and a submit command that is
        running has five seconds to give its id. `on_queued` still gets that job, and then the
        exception is raised. It has the queued jobs as its `submission`, as does the exception for a
        job that the scheduler refused. By default, SIGTERM and SIGHUP end Python at once. To have
        them wait for an id too, give them a handler that calls sys.exit.
        """
        how = job_options(keywords)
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
            on_waiting=lambda path, _: on_waiting and callbacks.run(on_waiting, os.fsdecode(path)),
            is_cancelled=Callbacks.is_cancelled,
            context=callbacks,
        )
        return submit(
            callbacks,
            self._open(),
            case_handle(described_case(case, keywords)),
            how,
            submit_options,
        )

    def list(
        self,
        subject: SubjectName,
        case: Case | str | None = None,
        **keywords: Unpack[JobOptions],
    ) -> Table:
        """Lists a `subject`: machines, queues, compsets, grids, layouts, suites, tests, and so on.

        The others are variables and rules. Tests are those of a `suite`.
        `machine`, or the case's MACH, narrows machines and queues. Grids and layouts need a case
        directory, or a checkout with COMPSET and, for layouts, RES. Each comes with the job that it
        would give, or with a note that says why there is none. It also takes the keywords of
        JobOptions.
        """
        how = job_options(keywords)
        values = case_handle(described_case(case, keywords))
        arguments = (self._open(), subject_named(subject), values, how)
        return Table._from_c(*call_for_result("batchcfg_list_for_case", *arguments))

    def survey(self, machine: str) -> Survey:
        """Which cases of a machine get which directives, queues and commands."""
        return call_for_copy(Survey, "batchcfg_survey_machine", self._open(), string(machine))

    def lint(
        self,
        *,
        machine: str | None = None,
        disable: Iterable[str] = (),
        variables: Iterable[str] = (),
        notes: bool = False,
    ) -> tuple[Diagnostic, ...]:
        """The findings in all the site's batch files, or those that bear on `machine`.

        `disable`, `variables` and `notes` are as for the function `lint`.
        """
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
        case: Case | str | None = None,
        *,
        skip_queues: Iterable[str] = (),
        batch_args: str | Iterable[str] = (),
        max_trials: int | None = None,
        timeout: float | None = None,
        progress: Callable[[int, int], object] | None = None,
        **keywords: Unpack[JobOptions],
    ) -> Verification:
        """Holds a machine against this Slurm cluster. A disagreement is returned, and not raised.

        It queues nothing. The result has a Trial for each job that it put to `sbatch --test-only`.
        It takes the keywords of JobOptions, and these:

        skip_queues: The queues to leave unchecked.
        batch_args: More arguments for each job, as for `submit`.
        max_trials: The most calls of sbatch. The default is 50.
        timeout: The seconds that each of Slurm's commands may take. The default is 30.
        progress: A function that gets how many calls are done, and how many there will be. If it
            raises an exception, or you press Ctrl-C, no further call is made, and that is raised.
        """
        how = job_options(keywords)
        callbacks = Callbacks(progress, None)
        verify_options = options(
            batchcfg_verify_options,
            skip_queues=string_array(skip_queues),
            batch_args=shell_words(batch_args),
            max_trials=count_of("max_trials", max_trials),
            timeout_ms=milliseconds("timeout", timeout),
            progress=Callbacks.report,
            is_cancelled=Callbacks.is_cancelled,
            context=callbacks,
        )
        return verify(
            callbacks,
            self._open(),
            case_handle(described_case(case, keywords)),
            how,
            verify_options,
        )

    def close(self) -> None:
        """Lets go of the site, as the end of a `with` block or the loss of its last reference does.

        Results, and calls in other threads, are not harmed.
        """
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


def diff(
    old: Site,
    new: Site,
    *,
    machine: str | None = None,
    suite: str | None = None,
    compiler: str | None = None,
) -> Difference:
    """The cases that the sites `old` and `new` treat differently, on all machines or one `machine`.

    With `suite`, they are that suite's tests on one machine, with `compiler` if that is given.

    >>> block = '''<batch_system MACH="cluster" type="slurm">
    ...   <directives compiler="gnugpu"><directive>--constraint=gpu</directive></directives>
    ...   <queues><queue default="true" walltimemax="01:00:00">batch</queue></queues>
    ... </batch_system>'''
    >>> old = batchcfg.Site(files=[batchcfg.Document("old.xml", block)])
    >>> new = batchcfg.Site(files=[batchcfg.Document("new.xml", block.replace("=gpu", "=a100"))])
    >>> for change in batchcfg.diff(old, new, machine="cluster").changes:
    ...     print(change.condition, change.removed, change.added)
    compiler=gnugpu ('#SBATCH --constraint=gpu',) ('#SBATCH --constraint=a100',)
    """
    if not isinstance(old, Site) or not isinstance(new, Site):
        raise TypeError("diff compares two sites, such as Site(srcroot=...) or Site(files=[...])")
    sites = (old._open(), new._open())
    if suite is not None:
        values = case_handle({"SUITE": suite, "MACH": machine, "COMPILER": compiler})
        return call_for_copy(Difference, "batchcfg_diff_suite", *sites, values)
    if machine is None:
        return call_for_copy(Difference, "batchcfg_diff", *sites)
    return call_for_copy(Difference, "batchcfg_diff_machine", *sites, string(machine))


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
    scheduler: Literal["slurm", "pbs", "lsf"] | None = None,
    queues: Iterable[str] = (),
    cores_per_node: int | None = None,
    threads_per_core: int | None = None,
    gpus_per_node: int | None = None,
    memory_per_node: int | None = None,
) -> Port:
    """Asks Slurm about this cluster, and makes the files that port a model to it, as `machine`.

    The result has each as a PortFile, with a Todo for each thing that only you know. They are
    written only if there is a `folder`, and never replace a file. No job is queued.

    srcroot, machines_dir, release, environment, host_name: These are as for a Site.
    partition, constraint: The nodes that the port is for. The default is the default partition.
    project: The account. The default is your own default account.
    queues_from: Make the queues from "partitions" or "qos". The default is whichever sets more
        limits.
    timeout: The seconds that each of Slurm's commands may take. The default is 30.
    scheduler: Ask no cluster, and write a port for this scheduler from the rest of these.
    queues: Each as for `init --queue`, such as "main,nodemax=64". The first is the default.
    cores_per_node, threads_per_core, gpus_per_node, memory_per_node: A node, with its memory in GB.
    """
    how = options(
        batchcfg_init_options,
        machine=string(machine),
        folder=string(folder),
        partition=string(partition),
        constraint=string(constraint),
        project=string(project),
        queues_from=queue_source(queues_from),
        scheduler=string(scheduler),
        queues=string_array(queues),
        cores_per_node=count_of("cores_per_node", cores_per_node),
        threads_per_core=count_of("threads_per_core", threads_per_core),
        gpus_per_node=count_of("gpus_per_node", gpus_per_node),
        memory_per_node=count_of("memory_per_node", memory_per_node),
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
    port, warnings = call_for_result("batchcfg_init", site._open(), how)
    return copy_struct(Port, port.contents, warnings=site.warnings + warnings)
