"""Checks the marks that a person gives, and saves them with their lines in the log."""

import math

from autograder.errors import InputError
from autograder.gradebook.models import Change, Mark
from autograder.gradebook.standings import Marked, Standing
from autograder.judge.result import Check
from autograder.report.formatting import points

_AT_ONCE = 500


class Overtaken(InputError):
    """Somebody else has marked it in the meantime."""


class NewMarks:
    """They are saved together, since uploads wait while a sheet is being taken."""

    def __init__(self, who: str, why: str) -> None:
        self._who, self._why = who, why
        self._marks: dict[tuple[int, str], Mark] = {}
        self._changes: list[Change] = []

    def add(
        self,
        standing: Standing,
        attempt: int,
        check: Check,
        score: float | None,
        comment: str,
        seen: int | None,
    ) -> None:
        """`check` is as the judge left it. `seen` is the revision that the marker was shown."""
        if score is not None and not (math.isfinite(score) and 0 <= score <= check.points):
            raise InputError(f"{check.id} takes 0 to {points(check.points)} points, not {score:g}.")
        old = standing.mark_on(attempt, check)
        if (score, comment) == ((old.score, old.comment) if old else (None, "")):
            return
        if old and seen not in (None, old.revision):
            given = points(old.score) or "no score"
            raise Overtaken(f"{old.marker} has marked this in the meantime, with {given}.")
        if old and old.attempt_id == attempt:
            standing.marks.remove(old)
        new = Marked(
            attempt_id=attempt,
            check_key=check.key,
            answer=check.answer,
            is_override=not check.manual,
            score=score,
            comment=comment,
            marker=self._who,
            revision=old.revision + 1 if old else 1,
        )
        standing.marks.append(new)  # a sheet may have a second row for it
        whose = {"posting_id": standing.posting.id, "student_id": standing.person_id}
        self._marks[attempt, check.key] = Mark(**whose, **new._asdict())
        before = old.score if old and old.score is not None else check.score
        after = check.score if score is None else score
        what = f"Set {check.id} from {points(before) or 'nothing'} to {points(after) or 'nothing'}."
        what = f"{what} {comment}".strip()
        self._changes.append(Change(who=self._who, what=what, why=self._why, **whose))

    def save(self) -> int:
        """Returns how many have changed."""
        nearby = Mark.objects.filter(attempt__in={attempt for attempt, _ in self._marks})
        rows = nearby.values_list("id", "attempt", "check_key")
        # Made anew and not updated, since the newest mark on an answer is known by its id.
        Mark.objects.filter(id__in=[row[0] for row in rows if row[1:] in self._marks]).delete()
        Mark.objects.bulk_create(self._marks.values(), _AT_ONCE)
        Change.objects.bulk_create(self._changes, _AT_ONCE)
        return len(self._marks)
