"""Grades one submission after another, with one warm process."""

import contextlib
import functools
from collections.abc import Iterable, Mapping
from pathlib import Path

from autograder.course.notebook import Cell
from autograder.errors import GraderError, InputError, UnreadableError
from autograder.intake.layout import HandIn
from autograder.intake.submission import NothingHandedIn, Submission, made_up, read_submission
from autograder.judge import follow_through
from autograder.judge.marking import Marking
from autograder.judge.plan import Plan
from autograder.judge.result import Check, Graded, Result, Status, total
from autograder.judge.run import Run
from autograder.sandbox.confinement import host_can_confine
from autograder.sandbox.process import start_process
from autograder.sandbox.warm import WarmProcess
from autograder.sandbox.watch import Allowance


def require_confinement() -> None:
    if not host_can_confine():
        raise InputError(
            "This system cannot confine students' code; grade on Linux 5.13 or newer with "
            "Landlock enabled, such as in a virtual machine."
        )


def unscored(plan: Plan, student: str, status: Status, message: str) -> Graded:
    return Graded(Result(student=student, max_score=plan.max_score, status=status, message=message))


class Judge:
    """`trusted` work, the user's own, also runs on a host that cannot confine it."""

    def __init__(self, plan: Plan, secrets: Iterable[Path] = (), *, trusted: bool = False) -> None:
        if not trusted:
            require_confinement()
        self._plan = plan
        assignment = plan.assignment
        self._start_warm = functools.partial(
            WarmProcess,
            assignment.imports,
            [assignment.course, assignment.folder, *secrets],
            assignment.settings.limits,
            confined=not trusted or host_can_confine(),
        )
        self._warm = self._start_warm()

    def grade(self, hand_in: HandIn) -> Graded:
        try:
            return self._grade_fairly(read_submission(hand_in, self._plan.assignment))
        except NothingHandedIn:
            return unscored(self._plan, hand_in.student, "missing", "Nothing was handed in.")
        except UnreadableError as error:
            return unscored(self._plan, hand_in.student, "unreadable", str(error))
        except Exception as error:
            self._warm.close()  # its state is unknown, and the next student needs a sound one
            self._warm = self._start_warm()
            cause = (
                str(error) if isinstance(error, GraderError) else f"The grader failed: {error!r}"
            )
            return unscored(self._plan, hand_in.student, "grader_error", cause)

    def attempt(self, submission: Submission, *, show: bool = False) -> Graded:
        """Run the checks, and take them at their word."""
        markings = self._mark(submission, show=show)
        return self._sum_up(submission, markings, [])

    def start(
        self, cells: list[Cell], files: Mapping[str, Path], allowance: Allowance | None = None
    ) -> Run:
        allowance = allowance or Allowance(self._plan.assignment.settings.limits)
        return Run(cells, functools.partial(start_process, self._warm, files, allowance))

    def close(self) -> None:
        self._warm.close()

    def _grade_fairly(self, submission: Submission) -> Graded:
        """A check that the instructor's own solution fails is no evidence against a student."""
        markings = self._mark(submission, show=True)
        doubts = []
        for marking in markings:
            for check in marking.checks:
                if not check.lost_points or _key(check) not in self._failed_by_reference:
                    continue
                cause = (
                    f"The instructor's solution fails {check.id} too; run `autograder validate`."
                )
                if check.id in marking.broken and self._failed_by_reference[_key(check)]:
                    return unscored(self._plan, submission.student, "grader_error", cause)
                doubts.append(cause)
        return self._sum_up(submission, markings, doubts)

    @functools.cached_property
    def _failed_by_reference(self) -> dict[tuple[str, str], bool]:
        """For each check that the solution fails, whether the check itself broke down."""
        markings = self._mark(made_up("reference", self._plan.assignment, {}), show=False)
        return {
            _key(check): check.id in marking.broken
            for marking in markings
            for check in marking.checks
            if check.lost_points and not check.manual
        }

    def _mark(self, submission: Submission, *, show: bool) -> list[Marking]:
        allowance = Allowance(self._plan.assignment.settings.limits)
        markings = []
        for notebook in submission.notebooks:
            with contextlib.closing(self.start(notebook.cells, submission.files, allowance)) as run:
                first = Marking(self._plan, notebook, run, show=show)
                first.mark()
            if retries := follow_through.exercises_to_retry(first):
                mended = follow_through.mended_notebook(
                    first, retries, self._plan.assignment.course
                )
                with contextlib.closing(
                    self.start(mended.cells, submission.files, allowance)
                ) as run:
                    second = Marking(self._plan, mended, run, show=False)
                    second.mark(only=retries)
                follow_through.merge(first, second, retries)
            first.sum_up()
            markings.append(first)
        if allowance.seconds <= 0:
            markings[-1].doubts.append("The submission ran out of time before all checks had run.")
        return markings

    def _sum_up(self, submission: Submission, markings: list[Marking], doubts: list[str]) -> Graded:
        checks = [check for marking in markings for check in marking.checks]
        doubts = submission.doubts + [d for marking in markings for d in marking.doubts] + doubts
        result = Result(
            student=submission.student,
            score=total([check.score or 0 for check in checks]),
            max_score=self._plan.max_score,
            status="review" if doubts else "graded",
            pending=total([check.points for check in checks if check.status == "pending"]),
            message=" ".join(doubts),
            files=[notebook.file for notebook in submission.notebooks if notebook.file],
            repairs=[repair for notebook in submission.notebooks for repair in notebook.repairs],
            checks=checks,
        )
        return Graded(result, [shown for marking in markings for shown in marking.shown])


def _key(check: Check) -> tuple[str, str]:
    return check.notebook, check.id
