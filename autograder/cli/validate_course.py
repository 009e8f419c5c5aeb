"""The work behind `validate`: each assignment in a process of its own, on all cores."""

import functools
import multiprocessing
from pathlib import Path

from autograder.judge.pool import available_cores
from autograder.judge.validation import Finding, validate
from autograder.report.junit import write_junit
from autograder.report.terminal import print_finding


def validate_course(
    places: list[tuple[Path, Path]], seeds: int, junit: Path | None, python: str | None
) -> int:
    """Returns the exit status."""
    findings: dict[str, list[Finding]] = {}
    workers = min(available_cores(), len(places))
    # A fresh process each time, as two courses may both have a package called `reference`.
    with multiprocessing.get_context("fork").Pool(workers, maxtasksperchild=1) as pool:
        results = pool.imap(functools.partial(_validate, seeds=seeds, python=python), places)
        for (_, folder), found in zip(places, results, strict=True):
            findings.setdefault(folder.name, []).extend(found)
            for finding in found:
                print_finding(folder.name, finding)
    if junit:
        write_junit(junit, findings)
    return int(any(finding.problems for found in findings.values() for finding in found))


def _validate(place: tuple[Path, Path], seeds: int, python: str | None) -> list[Finding]:
    return validate(*place, seeds, python)
