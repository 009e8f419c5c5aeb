"""Tries other answers to one exercise, each in a branch of the instructor's own run."""

import contextlib
import time

import msgspec

from autograder.course.notebook import Notebook
from autograder.judge import cells as in_notebook
from autograder.judge.plan import Plan, place_of_checks
from autograder.judge.result import Check
from autograder.judge.run import Run

# A wrong answer may take this many times as long as the solution takes over all its checks.
_SLOWDOWN = 10
_LEAST_SECONDS = 0.3


class Rehearsal:
    """`run` must stand just before the answer cell at `index` for as long as this is used."""

    def __init__(self, plan: Plan, notebook: Notebook, run: Run, index: int) -> None:
        self.answer = notebook.cells[index]
        self._plan, self._notebook, self._run, self._start = plan, notebook, run, index
        self._seconds: float | None = None
        # An answer with no checks of its own is tested along with the next one that has some.
        for answer in (cell for cell in notebook.cells[index:] if cell.is_code_answer):
            self._end = place_of_checks(notebook.cells, answer.grade_id)
            self._checks = plan.checks_of(notebook.name, answer.grade_id)
            tests = [i for i in range(index, self._end) if notebook.cells[i].role == "test"]
            if tests or self._checks or answer.points is not None:
                break
        self.is_checked = bool(tests or self._checks)
        self._last_test = max(tests, default=index)

    def calibrate(self) -> bool:
        """Whether the solution passes here. Cells below the last test are left out if it can."""
        for self._end in (self._last_test + 1, self._end):  # noqa: B020
            start = time.monotonic()
            if not self.first_failure(self.answer.source):
                self._seconds = max(_SLOWDOWN * (time.monotonic() - start), _LEAST_SECONDS)
                return True
        return False

    def first_failure(self, source: str, seed: int | None = None) -> Check | None:
        cells = list(self._notebook.cells)
        cells[self._start] = msgspec.structs.replace(self.answer, source=source)
        limit = self._seconds if seed is None else None
        # A notebook that sets its own seed may rely on what follows from it.
        is_seeded = any(cell.is_code and "seed" in cell.source for cell in cells)
        branch = self._run.branch(cells, limit, None if is_seeded else seed)
        with contextlib.closing(branch) as run:
            for index in filter(lambda index: cells[index].is_code, range(self._start, self._end)):
                ran = run.run_cell(index, show=False)
                if cells[index].role == "test":
                    check = in_notebook.check_of(cells[index], self._notebook.name, None)
                    check, _ = in_notebook.score_test_cell(check, ran, cells)
                    if check.points and check.lost_points:
                        return check
            if not self._plan.suite:
                return None
            checks = (check for check in self._checks if check.points)
            with contextlib.closing(self._plan.suite.run(checks, run, seed)) as verdicts:
                return next((it.check for it in verdicts if it.check.lost_points), None)
