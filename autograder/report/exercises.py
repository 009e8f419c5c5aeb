"""One student's checks and cells, grouped by exercise, as the page and the terminal show them."""

from collections import defaultdict

import msgspec

from autograder.judge.picture import Picture
from autograder.judge.result import Check, Graded, Shown, total


class Exercise(msgspec.Struct):
    notebook: str
    name: str | None
    checks: list[Check] = msgspec.field(default_factory=list)
    cells: list[Shown] = msgspec.field(default_factory=list)

    @property
    def score(self) -> float:
        return total([check.score or 0 for check in self.checks])

    @property
    def points(self) -> float:
        return total([check.points for check in self.checks])

    @property
    def awaits_marking(self) -> bool:
        return bool(self.checks) and all(check.score is None for check in self.checks)

    @property
    def diagnosed(self) -> Check | None:
        return next((check for check in self.checks if check.mistake), None)

    @property
    def task(self) -> str:
        return next((shown.task for shown in self.cells if shown.task), "")

    @property
    def picture(self) -> Picture | None:
        return next((shown.picture for shown in self.cells if shown.picture), None)

    def is_repeat(self, check: Check) -> bool:
        """Whether the check before it has just said the same."""
        place = self.checks.index(check)
        return place > 0 and self.checks[place - 1].message == check.message


def exercises_of(graded: Graded) -> list[Exercise]:
    notebooks: dict[str, dict[str | None, Exercise]] = defaultdict(dict)

    def exercise(notebook: str, name: str | None) -> Exercise:
        return notebooks[notebook].setdefault(name, Exercise(notebook, name))

    order = dict.fromkeys(check.notebook for check in graded.result.checks)
    for shown in graded.cells:
        exercise(shown.notebook, shown.exercise).cells.append(shown)
    for check in graded.result.checks:
        exercise(check.notebook, check.exercise).checks.append(check)
    return [found for name in {**order, **notebooks} for found in notebooks[name].values()]
