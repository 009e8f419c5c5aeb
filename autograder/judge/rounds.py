"""The runs that one notebook takes: as few as keep its score exact and hidden checks hidden."""

import contextlib
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass

from autograder.course.notebook import Cell
from autograder.intake.rebuild import Rebuilt
from autograder.judge import follow_through, needless, showing
from autograder.judge.interference import is_undisturbed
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

    def mark(self, *, show: bool) -> Marking:
        if not (show and self.notebook.file):
            scored = self._score(self._needless(self.notebook))
        elif self._has_hidden_tests:
            scored = self._score(self._needless(self.notebook))
            self._show_apart(scored)
        elif self._has_checks:
            scored = self._show_then_check()
        else:
            scored = self._show()
        if retries := follow_through.exercises_to_retry(scored):
            self._follow_through(scored, retries)
        scored.sum_up()
        return scored

    def survey(self) -> Marking:
        """With all the cells that have a say in a student's score."""
        has_secrets = self._has_checks or self._has_hidden_tests
        return self._score(self._needless(self.notebook) if has_secrets else ())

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
        cells, aside = self.notebook.cells, self._needless(self.notebook)
        disturbed = set()
        with self._marking(self.notebook, self.placement, show=True, aside=aside) as scored:
            for exercise in scored.walk(needless.for_feedback(cells)):
                scored.put_off(self._checks_of(exercise))
            for check, names in scored.passing_at_the_end():
                if is_undisturbed(names, cells, place_of_checks(cells, check.exercise), aside):
                    scored.settle(check)
                else:
                    disturbed.add(check.id)
        if disturbed:
            for check in self._go_back(scored, disturbed).checks:
                if check.id in disturbed and not check.lost_points:
                    scored.settle(check)
        if scored.waiting or any(self._catalogued(exercise) for exercise in scored.losers):
            public = self._go_back(scored, scored.waiting, public_only=True)
            scored.pictures, scored.mistakes = public.pictures, public.mistakes
            showing.settle(scored, public, is_public=True)
        if scored.waiting:
            showing.settle(scored, self._go_back(scored, scored.waiting), is_public=False)
        return scored

    def _go_back(self, scored: Marking, wanted: set[str], *, public_only: bool = False) -> Marking:
        """Run the cells again, as far as these checks need. A public run also names mistakes."""
        exercises = {check.exercise for check in scored.checks if check.id in wanted}
        if public_only:
            exercises |= set(filter(self._catalogued, scored.losers))
        with (
            self.allowance.again_from(self._seconds),
            self._marking(self.notebook, Placement(), after=scored) as again,
        ):
            for exercise in again.walk(self._needless(self.notebook)):
                again.run_checks(self._checks_of(exercise, wanted), public_only=public_only)
                if public_only and exercise in exercises:
                    again.diagnose(exercise)
                exercises.discard(exercise)
                if not exercises:
                    break
        return again

    def _follow_through(self, scored: Marking, retries: dict[str, list[Cell]]) -> None:
        mended = follow_through.mended_notebook(scored, retries, self.plan.assignment.course)
        with self._marking(mended, self.placement) as second:
            for exercise in second.walk(self._needless(mended)):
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

    def _needless(self, notebook: Rebuilt) -> set[int]:
        return needless.for_scores(self.plan, notebook.name, notebook.cells)

    def _checks_of(self, exercise: str, among: Container[str] | None = None) -> list[Check]:
        checks = self.plan.checks_of(self.notebook.name, exercise)
        return [check for check in checks if among is None or check.id in among]

    def _catalogued(self, exercise: str | None) -> bool:
        return (self.notebook.name, exercise) in self.plan.catalogues
