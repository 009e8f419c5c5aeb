"""Records what `grade` has graded, and gives it back as staff's decisions leave it."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from autograder.gradebook import attempts
from autograder.gradebook.lookup import posting_of
from autograder.gradebook.models import Attempt
from autograder.gradebook.standings import Standing, graded_of_each, standings
from autograder.intake.hand_in import HandIn
from autograder.judge.result import NOTHING, Graded, unscored

if TYPE_CHECKING:
    from autograder.judge.batch import Batch

_AT_ONCE = 200
_WHY = "The class was graded again."


class RecordedBatch:
    """The files are stored at once, and the results once they are there."""

    def __init__(
        self,
        assignment: str,
        version: str,
        hand_ins: list[HandIn],
        contents: Mapping[str, attempts.Contents | None],
        who: str,
    ) -> None:
        self._posting, self._version, self._who = posting_of(assignment), version, who
        self._attempts = attempts.take_batch(self._posting, hand_ins, contents)

    def record(self, graded_of: Callable[[str], Graded], fresh: Container[str]) -> None:
        """`fresh` are those that have just been graded."""
        self._record(
            (attempt, graded_of(student))
            for student, attempt in self._attempts.items()
            if student in fresh or self._is_outdated(attempt)
        )

    def replacements(self, *, afresh: bool) -> list[Attempt]:
        """Those to be graded again. Their files are in the gradebook alone, not in the folder."""
        replaced = Attempt.objects.filter(posting=self._posting).values("replaced_by")
        found = Attempt.objects.filter(id__in=replaced, replaced_by=None).select_related("student")
        return [attempt for attempt in found if afresh or self._is_outdated(attempt)]

    def regrade(self, stored: list[Attempt], batch: Batch) -> None:
        results = batch.grade({it: attempts.hand_in_of(it) for it in stored}, attempts.files_of)
        self._record((attempt, graded) for attempt, (graded, _) in results)

    def adjusted(self, *, with_absent: bool) -> Iterator[Graded]:
        """Those to whom a mark, a deadline or another file makes a difference, and the absent."""
        self._posting.refresh_from_db()
        brought = {it.student_id: (student, it) for student, it in self._attempts.items()}
        wanted = {}
        for standing in standings(self._posting):
            if standing.person_id in brought:
                attempt = brought[standing.person_id][1]
                if attempt.replaced_by_id or standing.differs_from_judge(attempt.id):
                    wanted[attempt.current.id] = standing
            elif with_absent and not standing.tries:
                absent = unscored(self._posting.max_score, standing.student, "missing", NOTHING)
                yield _with_excuse(absent, standing)
        for attempt_id, graded in graded_of_each(wanted):
            graded.result.student = brought[wanted[attempt_id].person_id][0]
            yield _with_excuse(graded, wanted[attempt_id])

    def _is_outdated(self, attempt: Attempt) -> bool:
        return attempt.version != self._version or attempt.status == "grader_error"

    def _record(self, scored: Iterable[tuple[Attempt, Graded]]) -> None:
        waiting = iter(scored)
        while part := list(itertools.islice(waiting, _AT_ONCE)):
            attempts.record(part, self._version, self._who, _WHY)


def _with_excuse(graded: Graded, standing: Standing) -> Graded:
    if standing.is_excused:
        graded.result.message = f"Excused. {graded.result.message}".strip()
    return graded
