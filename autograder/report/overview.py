"""What a class's results add up to."""

import statistics
from collections import defaultdict

import msgspec

from autograder.judge.result import Check, Result

_BANDS = 10


class CommonMistake(msgspec.Struct):
    # One of the checks that it cost, for its name, exercise and explanation.
    example: Check
    students: list[str]


class Overview:
    def __init__(self, results: list[Result]) -> None:
        self._results = results
        self.scores = [result.score for result in results if result.score is not None]
        self.median = statistics.median(self.scores) if self.scores else None

    @property
    def checks(self) -> list[list[Check]]:
        """Every student's outcome of each check."""
        outcomes = defaultdict(list)
        for result in self._results:
            for check in result.checks:
                outcomes[check.notebook, check.id].append(check)
        return list(outcomes.values())

    @property
    def automatic_points(self) -> float:
        checks = next((result.checks for result in self._results if result.checks), [])
        return sum(check.points for check in checks if not check.manual)

    @property
    def spread(self) -> list[tuple[str, int]]:
        """How many students earned each tenth of the automatic points, from the top down."""
        if not (points := self.automatic_points):
            return []
        counts = [0] * (_BANDS + 1)
        for score in self.scores:
            counts[min(int(round(score / points * _BANDS, 6)), _BANDS)] += 1
        labels = [f"{10 * band} to {10 * band + 9}%" for band in range(_BANDS)] + ["100%"]
        return list(zip(labels, counts, strict=True))[::-1]

    @property
    def mistakes(self) -> list[CommonMistake]:
        """The commonest first."""
        found: dict[object, CommonMistake] = {}
        for result in self._results:
            named = {(c.notebook, c.exercise, c.mistake): c for c in result.checks if c.mistake}
            for key, check in named.items():
                found.setdefault(key, CommonMistake(check, [])).students.append(result.student)
        return sorted(found.values(), key=lambda mistake: -len(mistake.students))
