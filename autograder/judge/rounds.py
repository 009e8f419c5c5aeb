"""The runs that one notebook takes: as few as keep its score exact and hidden checks hidden."""

import contextlib
import itertools
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass

from autograder.course.notebook import Cell
from autograder.intake.rebuild import Rebuilt
from autograder.judge import follow_through, needless, showing
from autograder.judge.follow_through import builds_on_a_wrong_answer
from autograder.judge.interference import Interference
from autograder.judge.marking import Marking
from autograder.judge.placement import Placement
from autograder.judge.plan import Plan, place_of_checks
from autograder.judge.result import Check
from autograder.judge.run import Run
from autograder.sandbox.watch import Allowance


@dataclass
class Rounds:
    plan: Plan
    notebook: Rebuilt
    placement: Placement
    allowance: Allowance
    start: Callable[[list[Cell], Placement], Run]

    def __post_init__(self) -> None:
        self._has_checks = any(c.notebook == self.notebook.name for c in self.plan.pytest_checks)
        self._has_hidden_tests = any(cell.has_hidden_tests for cell in self.notebook.cells)
        self._seconds = self.allowance.seconds
        self._needless = needless.for_scores(self.plan, self.notebook)

    def mark(self, *, show: bool) -> Marking:
        if not (show and self.notebook.file):
            scored = self._score(self._needless)
        elif self._has_hidden_tests:
            scored = self._score(self._needless)
            self._show_apart(scored)
        elif self._has_checks:
            scored = self._show_then_check()
        else:
            scored = self._show()
        if retries := follow_through.exercises_to_retry(scored):
            self._follow_through(scored, retries)
        for public_only in (True, False):
            self._decide(scored, scored.exercises_of(scored.waiting), public_only=public_only)
        scored.sum_up()
        return scored

    def survey(self) -> Marking:
        """With all the cells that have a say in a student's score."""
        has_secrets = self._has_checks or self._has_hidden_tests
        return self._score(self._needless if has_secrets else ())

    def _score(self, left_out: Container[int]) -> Marking:
        """Each check at its place. Nothing of this run may be shown."""
        with self._marking(self.notebook, self.placement) as scored:
            for exercise in scored.walk(left_out):
                scored.run_checks(self._checks_of(exercise))
        return scored

    def _show(self) -> Marking:
        with self._marking(self.notebook, self.placement, show=True) as scored:
            for exercise in scored.walk():
                if scored.losses(exercise):
                    scored.diagnose(exercise)
        return scored

    def _show_apart(self, scored: Marking) -> None:
        if not (scored.muted or scored.losers or any(shown.error for shown in scored.shown)):
            return
        released = showing.as_released(self.notebook)
        told = {check.id for check in scored.checks if check.failed_with_message}
        with (
            self.allowance.for_feedback(),
            self._marking(released, Placement(), show=True, after=scored) as shown,
        ):
            for exercise in shown.walk(needless.for_feedback(released.cells)):
                shown.run_checks(self._checks_of(exercise, told), public_only=True)
                if exercise in scored.losers:
                    shown.diagnose(exercise)
        showing.adopt(scored, shown)

    def _show_then_check(self) -> Marking:
        """Once every cell has shown what it has, the process may meet hidden inputs.

        So right work takes one run. What that leaves open is decided at its own place.
        """
        cells, aside = self.notebook.cells, self._needless
        interference, disturbed = Interference(cells, aside), set()
        with self._marking(self.notebook, self.placement, show=True, aside=aside) as scored:
            for exercise in scored.walk(needless.for_feedback(cells)):
                scored.put_off(self._checks_of(exercise))
            for check, names in scored.passing_at_the_end():
                if interference.spares(names, place_of_checks(cells, check.exercise)):
                    scored.settle(check)
                else:
                    disturbed.add(check.id)
        for check in self._check_again(scored, scored.exercises_of(disturbed), disturbed).checks:
            if check.id in disturbed and not check.lost_points:
                scored.settle(check)
        self._explain(scored)
        exercises = scored.exercises_of(scored.waiting)
        self._decide(scored, {it for it in exercises if not builds_on_a_wrong_answer(scored, it)})
        return scored

    def _explain(self, scored: Marking) -> None:
        """Public cases settle most failures, and give the messages and the mistakes' names.

        An answer that builds on a wrong one is left for its second try, which it often passes.
        """
        known = {it for it in scored.losers if (self.notebook.name, it) in self.plan.catalogues}
        with self._again(scored) as again:
            for exercise in self._places(again, known | scored.exercises_of(scored.waiting)):
                if not builds_on_a_wrong_answer(scored, exercise):
                    again.run_checks(self._checks_of(exercise, scored.waiting), public_only=True)
                    showing.settle(scored, again, is_public=True)
                    again.diagnose(exercise)
        scored.pictures, scored.mistakes = again.pictures, again.mistakes

    def _decide(
        self, scored: Marking, exercises: set[str | None], *, public_only: bool = False
    ) -> None:
        again = self._check_again(scored, exercises, scored.waiting, public_only=public_only)
        showing.settle(scored, again, is_public=public_only)

    def _check_again(
        self,
        scored: Marking,
        exercises: set[str | None],
        ids: set[str],
        *,
        public_only: bool = False,
    ) -> Marking:
        with self._again(scored) as again:
            for exercise in self._places(again, exercises):
                again.run_checks(self._checks_of(exercise, ids), public_only=public_only)
        return again

    def _places(self, marking: Marking, exercises: set[str | None]) -> Iterator[str]:
        """Runs no cell below the last of them, and so starts no process if there are none."""
        places = (it for it in marking.walk(self._needless) if it in exercises)
        return itertools.islice(places, len(exercises))

    @contextlib.contextmanager
    def _again(self, scored: Marking) -> Iterator[Marking]:
        with (
            self.allowance.again_from(self._seconds),
            self._marking(self.notebook, Placement(), after=scored) as again,
        ):
            yield again

    def _follow_through(self, scored: Marking, retries: dict[str, list[Cell]]) -> None:
        mended = follow_through.mended_notebook(scored, retries, self.plan.assignment.course)
        with self._marking(mended, self.placement) as second:
            for exercise in second.walk(needless.for_scores(self.plan, mended)):
                if exercise in retries:
                    second.run_checks(self._checks_of(exercise))
                    if second.losses(exercise):
                        second.diagnose(exercise)
        follow_through.merge(scored, second, retries)

    @contextlib.contextmanager
    def _marking(
        self,
        notebook: Rebuilt,
        placement: Placement,
        *,
        show: bool = False,
        after: Marking | None = None,
        aside: Container[int] = (),
    ) -> Iterator[Marking]:
        with contextlib.closing(self.start(notebook.cells, placement)) as run:
            run.aside = aside
            yield Marking(self.plan, notebook, run, show=show, after=after)

    def _checks_of(self, exercise: str, among: Container[str] | None = None) -> list[Check]:
        checks = self.plan.checks_of(self.notebook.name, exercise)
        return [check for check in checks if among is None or check.id in among]
