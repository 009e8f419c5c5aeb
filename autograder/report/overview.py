"""What a class's results add up to. It goes over them once, and keeps no more than it shows."""

import statistics
from collections import Counter
from collections.abc import Iterable

import msgspec

from autograder.judge.result import Check, Result

_BANDS = 10


class CommonMistake(msgspec.Struct):
    # One of the checks that it cost, for its name, exercise and explanation.
    example: Check
    students: list[str]


class Outcomes(msgspec.Struct):
    check: Check
    statuses: Counter[str]


class Overview:
    def __init__(self, results: Iterable[Result]) -> None:
        self.scores: list[float] = []
        self.statuses: Counter[str] = Counter()
        # Those that are not simply graded, without their checks.
        self.attention: list[Result] = []
        self.awaiting_marks = 0
        self._checks: dict[object, Outcomes] = {}
        self._mistakes: dict[object, CommonMistake] = {}
        for result in results:
            self._add(result)

    @property
    def median(self) -> float | None:
        return statistics.median(self.scores) if self.scores else None

    @property
    def checks(self) -> list[Outcomes]:
        return list(self._checks.values())

    @property
    def automatic_points(self) -> float:
        return sum(it.check.points for it in self.checks if not it.check.manual)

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
        return sorted(self._mistakes.values(), key=lambda mistake: -len(mistake.students))

    def _add(self, result: Result) -> None:
        self.statuses[result.status] += 1
        self.awaiting_marks += bool(result.pending)
        if result.score is not None:
            self.scores.append(result.score)
        if result.status != "graded":
            self.attention.append(msgspec.structs.replace(result, checks=[]))
        for check in result.checks:
            if (place := (check.notebook, check.id)) not in self._checks:
                self._checks[place] = Outcomes(check, Counter())
            self._checks[place].statuses[check.status] += 1
        named = {(c.notebook, c.exercise, c.mistake): c for c in result.checks if c.mistake}
        for key, check in named.items():
            self._mistakes.setdefault(key, CommonMistake(check, [])).students.append(result.student)
