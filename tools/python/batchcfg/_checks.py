"""Checking files. Faults in a file are findings, and are returned; only a failure is raised."""

from __future__ import annotations

import ctypes
from typing import Callable, Iterable

from ._abi import batchcfg_lint_options, batchcfg_site_options
from ._arguments import File, PathName, file_array, string_array
from ._calls import call_for_findings
from ._diagnostics import Diagnostic
from ._files import Reader, reader_options
from ._structs import options, string


def validate(
    file: File, *, srcroot: PathName | None = None, machines_dir: PathName | None = None
) -> tuple[Diagnostic, ...]:
    """Checks a file or a folder against the schemas, and reads its patterns, numbers and times.

    A fault in a file is returned as a finding, and is not raised.

    srcroot, machines_dir: What the file goes on top of. A checkout's own schemas then apply too.
    """
    how = options(batchcfg_site_options, srcroot=string(srcroot), machines_dir=string(machines_dir))
    return call_for_findings("batchcfg_validate_files", file_array([file]), 1, how)


def lint(
    *files: File,
    srcroot: PathName | None = None,
    machines_dir: PathName | None = None,
    caseroot: PathName | None = None,
    overlays: Iterable[File] = (),
    release: str | None = None,
    expect: PathName | None = None,
    disable: Iterable[str] = (),
    variables: Iterable[str] = (),
    baseline: PathName | None = None,
    write_baseline: bool = False,
    notes: bool = False,
    fix: bool = False,
    reader: Reader | None = None,
    machine: str | None = None,
    since: Reader | None = None,
    count_old: Callable[[int], object] | None = None,
    skip_unrelated: bool = False,
) -> tuple[Diagnostic, ...]:
    """The mistakes in files or folders, and their broken expectations, by file and line.

    A fault in a file is returned as a finding, and is not raised. A Document takes the place of
    the file at its path, and is judged with the files around that.

    srcroot, machines_dir, caseroot: Where the machines and the generic blocks are. With no file
        and no overlay, all of that folder is linted.
    overlays, release, reader: These are as for a Site. The overlays are linted too.
    expect: A file of expectations, in place of those beside the files.
    disable: The rules to leave out.
    variables: The model's own case variables.
    baseline, write_baseline: A file of accepted findings, and whether to record today's in it.
    notes: Return notes too.
    fix: Edit the files on disk, and return the findings that are left.
    machine: Return only what this machine's cases meet.
    since: A reader of an earlier version of the files, at the same paths. Only new findings are
        returned, from each file's whole site, and `count_old` is called with the number of others.
    skip_unrelated: Pass over what has nothing to lint, for a caller that names every changed file.

    >>> block = '''<batch_system MACH="cluster" type="slurm">
    ...   <directives complier="gnugpu"><directive>--constraint=gpu</directive></directives>
    ...   <queues><queue default="true" walltimemax="01:00:00">batch</queue></queues>
    ... </batch_system>'''
    >>> [(each.line, each.rule) for each in batchcfg.lint(batchcfg.Document("port.xml", block))]
    [(2, 'unknown-selector')]
    """
    overlay_files = file_array(overlays)
    old_count = ctypes.c_size_t()
    how = options(
        batchcfg_lint_options,
        srcroot=string(srcroot),
        machines_dir=string(machines_dir),
        caseroot=string(caseroot),
        overlays=overlay_files,
        overlay_count=len(overlay_files),
        release=string(release),
        expect=string(expect),
        disable=string_array(disable),
        variables=string_array(variables),
        baseline=string(baseline),
        write_baseline=write_baseline,
        notes=notes,
        fix=fix,
        machine=string(machine),
        old_count=ctypes.pointer(old_count),
        skip_unrelated=skip_unrelated,
        **reader_options(reader, since),
    )
    findings = call_for_findings("batchcfg_lint", file_array(files), len(files), how)
    if count_old:
        count_old(old_count.value)
    return findings
