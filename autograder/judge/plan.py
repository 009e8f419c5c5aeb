"""An assignment with its checks collected, and when each of them runs."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from autograder.course.assignment import Assignment
from autograder.course.notebook import Cell
from autograder.judge.result import Check, total

if TYPE_CHECKING:
    from autograder.judge.suite import Suite


@dataclass(frozen=True)
class Plan:
    assignment: Assignment
    suite: Suite | None

    @classmethod
    def collect(cls, assignment: Assignment) -> Plan:
        if not assignment.check_files:  # then pytest need not be imported
            return cls(assignment, None)
        from autograder.judge.suite import Suite

        return cls(assignment, Suite(assignment))

    @property
    def pytest_checks(self) -> list[Check]:
        return self.suite.checks if self.suite else []

    @property
    def max_score(self) -> float:
        cells = (cell for notebook in self.assignment.notebooks for cell in notebook.cells)
        return total([cell.points or 0 for cell in cells] + [c.points for c in self.pytest_checks])


def place_of_checks(cells: list[Cell], exercise: str | None) -> int:
    """Just before the next answer: a helper added below works, a name reused later is harmless."""
    start = next(index for index, cell in enumerate(cells) if cell.grade_id == exercise)
    later = (index for index in range(start + 1, len(cells)) if cells[index].is_code_answer)
    return next(later, len(cells))
