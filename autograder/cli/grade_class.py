"""The work behind `grade` and `demo`: intake, the judge, the gradebook, then the reports."""

from __future__ import annotations

import contextlib
import functools
import os
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.cli.opening import user
from autograder.course.assignment import Assignment
from autograder.course.version import digest
from autograder.errors import InputError
from autograder.intake.hand_in import HandIn
from autograder.intake.layout import find_hand_ins
from autograder.intake.submission import Content, contents_of
from autograder.report.files import OutFolder
from autograder.report.journal import Journal
from autograder.report.overview import Overview
from autograder.report.pages import feedback_page

if TYPE_CHECKING:
    from autograder.gradebook.batches import RecordedBatch
    from autograder.judge.batch import Batch
    from autograder.judge.plan import Plan
    from autograder.judge.pool import Workers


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
    is_recorded: bool = False
    scheduler: str | None = None


def grade_class(grading: Grading) -> int:
    """Returns the exit status."""
    start, assignment, out = time.monotonic(), grading.assignment, grading.out
    _refuse_wrong_calls(grading)
    for notice in assignment.config.not_honoured:
        click.echo(notice)
    folder = OutFolder(out, assignment.name)
    try:
        found = find_hand_ins(grading.submissions, assignment, folder.staging, [out.resolve()])
        folder.create()
        with contextlib.closing(Journal(folder.journal)) as journal:
            run = _Run(grading, found[0], folder, journal)
            run.grade()
            overview = run.report(strays=found[1])
    finally:
        shutil.rmtree(folder.staging, ignore_errors=True)

    counts = ", ".join(f"{count} {status}" for status, count in overview.statuses.most_common())
    kept = f" ({run.unchanged} unchanged since the last run)" if run.unchanged else ""
    click.echo(f"{assignment.name}: {counts} in {time.monotonic() - start:.1f} s{kept}.")
    click.echo(f"Grades:    {out / 'grades.csv'}")
    click.echo(f"Feedback:  {folder.feedback}")
    click.echo(f"The class: {out / 'index.html'}")
    return int("grader_error" in overview.statuses)


def _refuse_wrong_calls(grading: Grading) -> None:
    from autograder.sandbox.confinement import require_confinement

    assignment, out = grading.assignment, grading.out.resolve()
    if not (grading.trusted or grading.scheduler):
        require_confinement()
    if out.is_relative_to(assignment.folder.resolve()):
        raise InputError(f"Students get all that is in {assignment.folder}; choose another --out.")
    if out == grading.submissions.resolve():
        raise InputError(f"{grading.out} holds the submissions; choose another --out.")
    if grading.into_nbgrader and assignment.check_files:
        raise InputError("nbgrader's gradebook has no place for pytest checks; omit --nbgrader.")


class _Run:
    def __init__(
        self, grading: Grading, hand_ins: list[HandIn], folder: OutFolder, journal: Journal
    ) -> None:
        self._grading, self._hand_ins = grading, hand_ins
        self._folder, self._journal = folder, journal
        self._version = grading.assignment.version
        self._contents = {it.student: contents_of(it, grading.assignment) for it in hand_ins}
        self._digests = {
            it.student: self._digest(it, self._contents[it.student]) for it in hand_ins
        }
        known = {} if grading.afresh else journal.digests()
        self._changed = [
            it
            for it in hand_ins
            if known.get(it.student) != self._digests[it.student]
            or not folder.page_of(it.student).exists()
        ]
        self.unchanged = len(hand_ins) - len(self._changed)

    def grade(self) -> None:
        self._folder.remove_drafts()
        self._journal.forget([hand_in.student for hand_in in self._changed])
        with self._started() as batch, ThreadPoolExecutor(1) as meanwhile:
            self._storing = meanwhile.submit(self._store_files)
            from autograder.report import terminal

            if not batch:
                return
            unsound = [fault.check for fault in batch.survey().unsound]
            terminal.print_unsound(unsound)
            results = terminal.with_progress(batch.grade(self._changed), len(self._changed))
            for graded, page in results:
                self._folder.write_page(graded.result.student, page)
                # The cause of a fault may be gone next time.
                is_final = not unsound and graded.result.status != "grader_error"
                self._journal.record(graded, self._digests[graded.result.student] * is_final)

    def report(self, strays: list[str]) -> Overview:
        from autograder.report import terminal

        grading, journal = self._grading, self._journal
        students = [hand_in.student for hand_in in self._hand_ins]
        if grading.into_nbgrader:
            from autograder.report.nbgrader_course import write_to_nbgrader

            write_to_nbgrader(grading.assignment, self._hand_ins, journal.graded)
        for student in set(journal.amended_before()) & set(students):
            self._folder.write_feedback(journal.graded(student))
        if recorded := self._storing.result():
            fresh = {hand_in.student for hand_in in self._changed}
            recorded.record(journal.graded, self._version, fresh)
            recorded.regrade_replacements(grading.assignment, self._version, grading.trusted)
            for graded in recorded.adjusted(with_absent=len(students) > 1):
                self._folder.write_feedback(graded)
                students.append(journal.amend(graded.result))
        results = functools.partial(journal.results, sorted(set(students)))
        overview = Overview(results())
        self._folder.write_class(results, overview, strays)
        terminal.print_class(results(), overview, strays)
        return overview

    def _digest(self, hand_in: HandIn, contents: dict[str, Content] | None) -> str:
        if contents is None:
            return secrets.token_hex()
        files = {name: content.digest for name, content in contents.items()}
        facts = hand_in.time, hand_in.seconds_late, hand_in.doubts, hand_in.refusal
        return digest((), self._version, files, facts)

    @contextlib.contextmanager
    def _started(self) -> Iterator[Batch | None]:
        if not self._changed:
            yield None
            return
        from autograder.judge.batch import Batch
        from autograder.judge.plan import Plan

        pool = self._pool(plan := Plan.collect(self._grading.assignment))
        try:
            render = functools.partial(feedback_page, plan.assignment.name)
            yield Batch(plan, pool, render, self._contents)
        finally:
            pool.close(at_once=sys.exception() is not None)

    def _pool(self, plan: Plan) -> Workers:
        from autograder.judge.judge import Judge
        from autograder.judge.pool import Pool, available_cores

        grading = self._grading
        if grading.scheduler:
            from autograder.cluster.pool import ClusterPool

            return ClusterPool(grading.scheduler, grading.assignment, trusted=grading.trusted)
        hidden = [grading.submissions, grading.out]
        size = min(grading.jobs or available_cores(), len(self._changed))
        return Pool(lambda: Judge(plan, hidden, trusted=grading.trusted), size)

    def _store_files(self) -> RecordedBatch | None:
        assignment = self._grading.assignment
        # A folder that is its own course would hand the gradebook out with its data files.
        if not self._grading.is_recorded or assignment.course == assignment.folder:
            return None
        from autograder.gradebook import database

        if not (os.access(assignment.course, os.W_OK) or database.exists(assignment.course)):
            click.echo(f"{assignment.course} is read-only, so no gradebook is kept there.")
            return None
        database.connect(assignment.course, create=True)
        from autograder.gradebook.batches import RecordedBatch

        return RecordedBatch(assignment.name, self._hand_ins, self._contents, user())
