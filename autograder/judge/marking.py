"""Goes through one notebook: runs its cells and its checks, and keeps what feedback may show."""

from collections import defaultdict

from autograder.intake.rebuild import Rebuilt, is_unanswered
from autograder.judge import cells as in_notebook
from autograder.judge.failures import describe_failure, describe_stop
from autograder.judge.plan import Plan, place_of_checks
from autograder.judge.result import Check, Shown
from autograder.judge.run import Run


class Marking:
    def __init__(self, plan: Plan, notebook: Rebuilt, run: Run, *, show: bool) -> None:
        self.checks: list[Check] = []
        self.shown: list[Shown] = []
        self.doubts: list[str] = []
        # Checks that raised something other than a verdict.
        self.broken: list[Check] = []
        self._plan = plan
        self._notebook = notebook
        self._run = run
        self._show = show
        self._exercise: str | None = None
        self._tested: str | None = None

    def mark(self) -> None:
        cells = self._notebook.cells
        due = defaultdict(list)
        for check in self._plan.pytest_checks:
            if check.notebook == self._notebook.name:
                due[place_of_checks(cells, check.exercise)].append(check)
        for index in range(len(cells)):
            self._take_cell(index)
            for check in due[index + 1]:
                self._run_pytest_check(check)
        self._account_for_empty_answers()

    def _take_cell(self, index: int) -> None:
        name, cells = self._notebook.name, self._notebook.cells
        cell = cells[index]
        if cell.role in ("answer", "task"):
            self._exercise = cell.grade_id
        if cell.is_code_answer:
            self._tested = cell.grade_id
        shown = Shown(name, self._exercise, cell)
        is_theirs = cell.role in ("answer", "own")

        if cell.is_code and self._notebook.file:
            # What comes before the first answer is the same for everyone, so it is not drawn.
            show = self._show and (is_theirs or self._exercise is not None)
            ran = self._run.run_cell(index, show=show)
            shown.outputs = ran.done.outputs if show and not cell.has_hidden_tests else []
            if cell.role == "test":
                check = in_notebook.check_of(cell, name, self._tested)
                check, doubt = in_notebook.score_test_cell(check, ran, cells, index)
                self.checks.append(check)
                self.doubts += filter(None, [doubt])
            elif ran.stop:
                shown.error = describe_stop(ran.stop)
            elif ran.done.failure:
                shown.error = describe_failure(ran.done.failure, cells)
        elif cell.role == "test":
            self.checks.append(_not_handed_in(in_notebook.check_of(cell, name, self._tested)))

        if cell.role != "test" and cell.points is not None:
            self._mark_by_hand(index)
        if is_theirs or shown.outputs or shown.error:
            self.shown.append(shown)

    def _mark_by_hand(self, index: int) -> None:
        cell = self._notebook.cells[index]
        check = in_notebook.check_of(cell, self._notebook.name, cell.grade_id)
        if not self._notebook.file:
            self.checks.append(_not_handed_in(check))
            return
        lost = cell.grade_id in self._notebook.lost_answers
        self.checks.append(
            in_notebook.score_manual_cell(check, self._notebook.cells, index, may_be_elsewhere=lost)
        )

    def _run_pytest_check(self, check: Check) -> None:
        assert self._plan.suite
        if not self._notebook.file:
            self.checks.append(_not_handed_in(check))
            return
        check, broke_down = self._plan.suite.run(check, self._run)
        self.checks.append(check)
        if broke_down:
            self.broken.append(check)

    def _account_for_empty_answers(self) -> None:
        if not self._notebook.file:
            return
        for cell in self._notebook.cells:
            if cell.role != "answer" or not is_unanswered(cell):
                continue
            failed = [
                c for c in self.checks if c.exercise == cell.grade_id and c.status != "passed"
            ]
            if cell.grade_id in self._notebook.lost_answers:
                if failed:
                    self.doubts.append(f"The answer cell {cell.grade_id} was not found.")
            elif not any(s.cell.role == "own" and s.exercise == cell.grade_id for s in self.shown):
                for check in failed:
                    check.message = in_notebook.UNANSWERED


def _not_handed_in(check: Check) -> Check:
    return check.settled("not_run", "The notebook was not handed in.")
