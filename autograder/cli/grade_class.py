"""The work behind `grade` and `demo`: intake, the judge, then the reports."""

import contextlib
import time
from collections import Counter
from pathlib import Path

import click

from autograder.course.assignment import Assignment
from autograder.errors import InputError
from autograder.intake.layout import find_hand_ins
from autograder.judge.batch import Batch, available_cores
from autograder.judge.judge import require_confinement
from autograder.judge.plan import Plan
from autograder.report.files import OutFolder


def grade_class(
    assignment: Assignment, submissions: Path, out: Path, *, jobs: int | None, trusted: bool
) -> int:
    """Returns the exit status."""
    start = time.monotonic()
    if not trusted:
        require_confinement()
    if out.resolve().is_relative_to(assignment.folder.resolve()):
        raise InputError(f"Students get all that is in {assignment.folder}; choose another --out.")
    if out.resolve() == submissions.resolve():
        raise InputError(f"{out} holds the submissions; choose another --out.")
    hand_ins, strays = find_hand_ins(submissions, skip=[out.resolve()])
    plan = Plan.collect(assignment)
    folder = OutFolder(out, assignment.name)
    batch = Batch(
        plan,
        hand_ins,
        folder.write_feedback,
        secrets=[submissions, out],
        jobs=jobs or available_cores(),
        trusted=trusted,
    )
    with contextlib.closing(batch):
        from autograder.report import terminal  # while the workers warm up

        results = list(terminal.with_progress(batch, len(hand_ins)))
        results.sort(key=lambda result: result.student)
        folder.write_class(results, strays)

    terminal.print_class(results, strays)
    statuses = Counter(result.status for result in results)
    counts = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
    click.echo(f"{assignment.name}: {counts} in {time.monotonic() - start:.1f} s.")
    click.echo(f"Grades:    {out / 'grades.csv'}")
    click.echo(f"Feedback:  {folder.feedback}")
    click.echo(f"The class: {out / 'index.html'}")
    return int("grader_error" in statuses)
