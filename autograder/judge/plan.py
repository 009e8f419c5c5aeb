"""An assignment with its checks collected, and when each of them runs."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from autograder.course.assignment import Assignment
from autograder.course.notebook import Cell
from autograder.course.solutions import has_mistakes
from autograder.judge.result import Check, total

if TYPE_CHECKING:
    from autograder.course.mistakes import Catalogue
    from autograder.judge.suite import Suite


@dataclass(frozen=True)
class Plan:
    assignment: Assignment
    suite: Suite | None = None
    # The known mistakes of each answer's functions, by notebook and grade_id.
    catalogues: dict[tuple[str, str], list[Catalogue]] = field(default_factory=dict)

    @classmethod
    def collect(cls, assignment: Assignment) -> Plan:
        """NumPy and pytest are imported only for an assignment that needs them."""
        catalogues: dict[tuple[str, str], list[Catalogue]] = {}
        for notebook in assignment.notebooks:
            for cell in notebook.cells:
                for solution in cell.solutions:
                    if has_mistakes(assignment.course, *solution):
                        from autograder.course.mistakes import Catalogue

                        known = Catalogue(assignment.course, *solution)
                        catalogues.setdefault((notebook.name, cell.grade_id), []).append(known)
        if not assignment.check_files:
            return cls(assignment, None, catalogues)
        from autograder.judge.suite import Suite

        return cls(assignment, Suite(assignment), catalogues)

    @property
    def pytest_checks(self) -> list[Check]:
        return self.suite.checks if self.suite else []

    def checks_of(self, notebook: str, exercise: str) -> list[Check]:
        return [c for c in self.pytest_checks if (c.notebook, c.exercise) == (notebook, exercise)]

    @property
    def max_score(self) -> float:
        cells = (cell for notebook in self.assignment.notebooks for cell in notebook.cells)
        return total([cell.points or 0 for cell in cells] + [c.points for c in self.pytest_checks])


def place_of_checks(cells: list[Cell], exercise: str | None) -> int:
    """Just before the next answer: a helper added below works, a name reused later is harmless."""
    start = next(index for index, cell in enumerate(cells) if cell.grade_id == exercise)
    later = (index for index in range(start + 1, len(cells)) if cells[index].is_code_answer)
    return next(later, len(cells))
