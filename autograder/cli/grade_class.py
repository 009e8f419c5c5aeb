"""The work behind `grade` and `demo`: intake, the judge, then the reports."""

import contextlib
import functools
import time
from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path

import click

from autograder.course.assignment import Assignment
from autograder.errors import InputError
from autograder.intake.layout import HandIn, find_hand_ins
from autograder.intake.submission import digest_of
from autograder.judge.batch import Batch
from autograder.judge.judge import Judge, require_confinement
from autograder.judge.plan import Plan
from autograder.judge.pool import Pool, available_cores
from autograder.judge.result import Graded
from autograder.report.files import OutFolder
from autograder.report.journal import Journal
from autograder.report.overview import Overview


@dataclass(frozen=True)
class Grading:
    assignment: Assignment
    submissions: Path
    out: Path
    jobs: int | None = None
    # Whether it may run on a host that cannot confine it.
    trusted: bool = False
    # Whether unchanged work is graded again.
    afresh: bool = False
    into_nbgrader: bool = False


def grade_class(grading: Grading) -> int:
    """Returns the exit status."""
    start, assignment, out = time.monotonic(), grading.assignment, grading.out
    if not grading.trusted:
        require_confinement()
    if out.resolve().is_relative_to(assignment.folder.resolve()):
        raise InputError(f"Students get all that is in {assignment.folder}; choose another --out.")
    if out.resolve() == grading.submissions.resolve():
        raise InputError(f"{out} holds the submissions; choose another --out.")
    if grading.into_nbgrader and assignment.check_files:
        raise InputError("nbgrader's gradebook has no place for pytest checks; omit --nbgrader.")
    for notice in assignment.config.not_honoured:
        click.echo(notice)
    hand_ins, strays = find_hand_ins(grading.submissions, assignment, skip=[out.resolve()])
    folder = OutFolder(out, assignment.name)
    with contextlib.closing(Journal(folder.journal)) as journal:
        unchanged = _bring_up_to_date(grading, hand_ins, folder, journal)
        results = functools.partial(journal.results, [hand_in.student for hand_in in hand_ins])
        overview = Overview(results())
        folder.write_class(results, overview, strays)
        if grading.into_nbgrader:
            from autograder.report.nbgrader_course import write_to_nbgrader

            write_to_nbgrader(assignment, hand_ins, journal.graded)
        from autograder.report import terminal

        terminal.print_class(results(), overview, strays)

    counts = ", ".join(f"{count} {status}" for status, count in overview.statuses.most_common())
    kept = f" ({unchanged} unchanged since the last run)" if unchanged else ""
    click.echo(f"{assignment.name}: {counts} in {time.monotonic() - start:.1f} s{kept}.")
    click.echo(f"Grades:    {out / 'grades.csv'}")
    click.echo(f"Feedback:  {folder.feedback}")
    click.echo(f"The class: {out / 'index.html'}")
    return int("grader_error" in overview.statuses)


def _bring_up_to_date(
    grading: Grading, hand_ins: list[HandIn], folder: OutFolder, journal: Journal
) -> int:
    """Returns how many results could be kept."""
    folder.remove_drafts()
    version = grading.assignment.version
    digests = {it.student: digest_of(it, grading.assignment, version) for it in hand_ins}
    known = {} if grading.afresh else journal.digests()
    changed = [
        it
        for it in hand_ins
        if known.get(it.student) != digests[it.student] or not folder.page_of(it.student).exists()
    ]
    journal.forget([hand_in.student for hand_in in changed])
    with contextlib.closing(_grade(grading, changed, folder)) as results:
        for graded, is_final in results:
            journal.record(graded, digests[graded.result.student] if is_final else "")
    return len(hand_ins) - len(changed)


def _grade(
    grading: Grading, hand_ins: list[HandIn], folder: OutFolder
) -> Generator[tuple[Graded, bool], None, None]:
    """Each result, and whether it can be kept. The cause of a fault may be gone next time."""
    if not hand_ins:
        return
    plan = Plan.collect(grading.assignment)
    secrets = [grading.submissions, grading.out]
    size = min(grading.jobs or available_cores(), len(hand_ins))
    with Pool(lambda: Judge(plan, secrets, trusted=grading.trusted), size) as pool:
        batch = Batch(plan, pool, folder.write_feedback)
        from autograder.report import terminal  # while the workers warm up

        unsound = [fault.check for fault in batch.survey().unsound]
        terminal.print_unsound(unsound)
        for graded in terminal.with_progress(batch.grade(hand_ins), len(hand_ins)):
            yield graded, not unsound and graded.result.status != "grader_error"
