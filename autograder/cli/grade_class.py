"""The work behind `grade` and `demo`: intake, the judge, the gradebook, then the reports."""

from __future__ import annotations

import contextlib
import functools
import os
import secrets
import shutil
import time
from collections.abc import Iterable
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
from autograder.judge.result import Graded
from autograder.report.files import OutFolder
from autograder.report.journal import Journal
from autograder.report.overview import Overview
from autograder.report.pages import feedback_page

if TYPE_CHECKING:
    from autograder.gradebook.batches import RecordedBatch
    from autograder.judge.batch import Batch
    from autograder.judge.plan import Plan
    from autograder.judge.pool import Workers
    from autograder.judge.standby import Files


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
        hand_ins, strays = find_hand_ins(
            grading.submissions, assignment, folder.staging, [out.resolve()]
        )
        folder.create()
        with contextlib.closing(Journal(folder.journal)) as journal:
            run = _Run(grading, hand_ins, folder, journal)
            overview = run.report(run.grade(), strays)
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
        self._changed = {
            it.student: it
            for it in hand_ins
            if known.get(it.student) != self._digests[it.student]
            or not folder.page_of(it.student).exists()
        }
        self.unchanged = len(hand_ins) - len(self._changed)

    def grade(self) -> RecordedBatch | None:
        self._folder.remove_drafts()
        self._journal.forget(self._changed)
        with contextlib.ExitStack() as stack:
            # Workers are forked before there is a thread, and warm up while Django loads.
            batch = self._start(stack, len(self._changed)) if self._changed else None
            storing = stack.enter_context(ThreadPoolExecutor(1)).submit(self._store_files)
            if batch:
                self._grade_changed(batch)
            if not (recorded := storing.result()):
                return None
            recorded.record(self._journal.graded, fresh=self._changed)
            if replacements := recorded.replacements(afresh=self._grading.afresh):
                recorded.regrade(replacements, batch or self._start(stack, len(replacements)))
            return recorded

    def report(self, recorded: RecordedBatch | None, strays: list[str]) -> Overview:
        from autograder.report import terminal

        grading, journal = self._grading, self._journal
        if grading.into_nbgrader:
            from autograder.report.nbgrader_course import write_to_nbgrader

            write_to_nbgrader(grading.assignment, self._hand_ins, journal.graded)
        is_a_class = len(self._hand_ins) > 1
        amended = self._amend(recorded.adjusted(with_absent=is_a_class) if recorded else ())
        results = functools.partial(journal.results, sorted(amended | self._digests.keys()))
        overview = Overview(results())
        self._folder.write_class(results, overview, strays)
        terminal.print_class(results(), overview, strays)
        return overview

    def _grade_changed(self, batch: Batch) -> None:
        from autograder.report import terminal

        unsound = [fault.check for fault in batch.survey().unsound]
        terminal.print_unsound(unsound)
        results = batch.grade(self._changed, self._files_of)
        for student, (graded, page) in terminal.with_progress(results, len(self._changed)):
            self._folder.write_page(student, page)
            # The cause of a fault may be gone next time.
            is_final = not unsound and graded.result.status != "grader_error"
            self._journal.record(graded, self._digests[student] if is_final else "")

    def _amend(self, adjusted: Iterable[Graded]) -> set[str]:
        """Writes each page that does not yet show what staff have decided. Returns who has one."""
        journal, folder = self._journal, self._folder
        shown, amended = journal.amendments(), set()
        for graded in adjusted:
            amended.add(student := graded.result.student)
            wanted = digest((), self._version, graded)
            if shown.get(student) != wanted or not folder.page_of(student).exists():
                journal.amend(graded.result, "")  # should the run be killed around the writing
                folder.write_feedback(graded)
                journal.amend(graded.result, wanted)
        for student in (shown.keys() - amended) & self._digests.keys():
            graded = journal.graded(student)
            journal.amend(graded.result, "")
            folder.write_feedback(graded)
            journal.withdraw_amendment(student)
        return amended

    def _files_of(self, student: str) -> Files:
        return {name: it.path.read_bytes() for name, it in (self._contents[student] or {}).items()}

    def _digest(self, hand_in: HandIn, contents: dict[str, Content] | None) -> str:
        if contents is None:
            return secrets.token_hex()
        files = {name: content.digest for name, content in contents.items()}
        facts = hand_in.time, hand_in.seconds_late, hand_in.doubts, hand_in.refusal
        return digest((), self._version, files, facts)

    def _start(self, stack: contextlib.ExitStack, submissions: int) -> Batch:
        from autograder.judge.batch import Batch
        from autograder.judge.plan import Plan

        pool = self._pool(plan := Plan.collect(self._grading.assignment), submissions)
        stack.push(lambda failure, *_: pool.close(at_once=failure is not None))
        return Batch(plan, pool, functools.partial(feedback_page, plan.assignment.name))

    def _pool(self, plan: Plan, submissions: int) -> Workers:
        from autograder.judge.judge import Judge
        from autograder.judge.pool import Pool, available_cores

        grading = self._grading
        if grading.scheduler:
            from autograder.cluster.pool import ClusterPool

            return ClusterPool(grading.scheduler, grading.assignment, trusted=grading.trusted)
        hidden = [grading.submissions, grading.out]
        size = min(grading.jobs or available_cores(), submissions)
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

        return RecordedBatch(assignment.name, self._version, self._hand_ins, self._contents, user())
