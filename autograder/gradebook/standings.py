"""What each student's attempts come to. Deadlines, limits and marks are applied on every read."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple

import msgspec
from django.db.models import QuerySet

from autograder.gradebook.attempts import graded_of, results_of
from autograder.gradebook.models import Arrangement, Attempt, Mark, Person, Posting
from autograder.judge.result import Check, Graded, Result, total

_DAY = 24 * 60 * 60


class Try(NamedTuple):
    """An attempt in brief."""

    id: int
    student: int
    time: float
    status: str
    score: float | None
    pending: float
    is_timed: bool
    is_from_staff: bool
    other_penalty: float
    is_reviewed: bool

    @property
    def uses_an_attempt(self) -> bool:
        return not self.is_from_staff and (self.score is not None or self.status == Attempt.QUEUED)


class Marked(NamedTuple):
    attempt_id: int
    check_key: str
    answer: str
    is_override: bool
    score: float | None
    comment: str
    marker: str
    revision: int


class Standing(msgspec.Struct, gc=False):
    posting: Posting
    person_id: int
    student: str
    name: str
    email: str
    due_at: datetime | None
    limit: int | None
    is_excused: bool
    tries: list[Try]
    marks: list[Marked]
    counting: Try | None = None
    # Of the attempt that counts, with marks and the penalty applied. Only there if asked for.
    result: Result | None = None
    earned: float | None = None
    pending: float = 0

    @property
    def status(self) -> str:
        if self.is_excused or not self.counting:
            return "excused" if self.is_excused else "missing"
        is_settled = self.counting.status == "review" and self.counting.is_reviewed
        return "graded" if is_settled else self.counting.status

    @property
    def needs_attention(self) -> bool:
        return self.status in ("review", "unreadable", "grader_error")

    @property
    def is_being_graded(self) -> bool:
        return any(attempt.status == Attempt.QUEUED for attempt in self.tries)

    @property
    def penalty(self) -> float:
        return self.penalty_on(self.counting, self.earned or 0) if self.counting else 0

    @property
    def score(self) -> float | None:
        is_scored = self.earned is not None and not self.is_excused
        return total([self.earned or 0, -self.penalty]) if is_scored else None

    @property
    def attempts_left(self) -> int | None:
        used = sum(attempt.uses_an_attempt for attempt in self.tries)
        return None if self.limit is None else max(self.limit - used, 0)

    @property
    def handed_in_at(self) -> datetime | None:
        is_known = self.counting and self.counting.is_timed
        return (
            datetime.fromtimestamp(self.counting.time, UTC) if self.counting and is_known else None
        )

    def days_late(self, attempt: Try) -> int:
        if not (self.due_at and attempt.is_timed):
            return 0
        return max(math.ceil((attempt.time - self.due_at.timestamp()) / _DAY), 0)

    def penalty_on(self, attempt: Try, earned: float) -> float:
        if not self.posting.penalty_per_day:
            return min(attempt.other_penalty, earned)
        share = min(self.days_late(attempt) * self.posting.penalty_per_day / 100, 1)
        return round(earned * share, 9)

    def mark_on(self, attempt: int, check: Check) -> Marked | None:
        """The attempt's own, or else the newest on the same answer."""
        key, found = check.key, None
        for mark in self.marks:
            if mark.check_key == key and mark.attempt_id == attempt:
                return mark
            if mark.check_key == key and mark.answer == check.answer:
                found = mark
        return found

    def settle(self, attempt: Try, result: Result, *, with_manual: bool = True) -> Result:
        """Changes the judge's result into the student's."""
        result.student = self.student
        if result.score is None:
            return result
        keys = {mark.check_key.rpartition("/")[2] for mark in self.marks}
        for check in result.checks if keys else ():
            is_wanted = check.id.rpartition("/")[2] in keys and (with_manual or not check.manual)
            if is_wanted and (mark := self.mark_on(attempt.id, check)):
                check.comment = mark.comment
                if mark.score is not None:
                    check.mark_by_hand(mark.score)
        earned = total([check.score or 0 for check in result.checks])
        result.late_penalties = {"": self.penalty_on(attempt, earned)}
        result.add_up()
        if result.status == "review" and attempt.is_reviewed:
            result.status, result.message = "graded", ""
        return result

    def try_of(self, attempt: int) -> Try | None:
        """None once it has been replaced."""
        return next((it for it in self.tries if it.id == attempt), None)

    def differs_from_judge(self, attempt: int) -> bool:
        """Whether staff or the rules have anything to add to the judge's result."""
        if not (brief := self.try_of(attempt)):
            return False
        is_penalty_ours = self.penalty_on(brief, brief.score or 0) != brief.other_penalty
        return bool(self.marks) or self.is_excused or brief.is_reviewed or is_penalty_ours

    def graded(self, attempt: int, *, with_manual: bool = True) -> Graded | None:
        """None while it waits in the queue, and once it has been replaced."""
        return dict(graded_of_each({attempt: self}, with_manual=with_manual)).get(attempt)


def graded_of_each(
    owners: Mapping[int, Standing], *, with_manual: bool = True
) -> Iterator[tuple[int, Graded]]:
    """`Standing.graded` for many attempts, with few queries."""
    for attempt, graded in graded_of(owners):
        if brief := owners[attempt].try_of(attempt):
            owners[attempt].settle(brief, graded.result, with_manual=with_manual)
            yield attempt, graded


def standing_of(posting: Posting, person: Person) -> Standing:
    return standings(posting, [person.id])[0]


def standings(
    posting: Posting, only: Collection[int] | None = None, *, with_results: bool = False
) -> list[Standing]:
    """In order of id: of `only`, or else of each student on the roster or with work handed in."""
    found = _gather(posting, only)
    is_best = posting.counting == Posting.Counting.BEST
    for standing in found:
        standing.counting = _choose(standing, is_best)
        if standing.counting:
            standing.earned, standing.pending = standing.counting.score, standing.counting.pending
    wanted = {it.counting.id: it for it in found if it.counting and (with_results or it.marks)}
    for attempt, result in results_of(wanted):
        standing = wanted[attempt]
        assert standing.counting
        standing.result = standing.settle(standing.counting, result)
        if result.score is not None:
            standing.earned = total([result.score, result.late_penalty])
            standing.pending = result.pending
    return found


def _gather(posting: Posting, only: Collection[int] | None) -> list[Standing]:
    def own(rows: QuerySet[Any]) -> QuerySet[Any]:
        return rows.filter(posting=posting, **({} if only is None else {"student__in": only}))

    tries, marks = defaultdict(list), defaultdict(list)
    attempts = own(Attempt.objects.filter(replaced_by=None)).order_by("student", "time", "id")
    for row in _rows(attempts.values_list(*Try._fields)):
        tries[row[1]].append(Try._make(row))
    for row in _rows(own(Mark.objects.order_by("id")).values_list(*Marked._fields, "student")):
        marks[row[-1]].append(Marked._make(row[:-1]))
    arranged = {it.student_id: it for it in own(Arrangement.objects.all())}
    people = Person.objects.all() if only is None else Person.objects.filter(id__in=only)
    usual, found = Arrangement(), []
    for *person, role, is_active in _rows(
        people.order_by("username").values_list(
            "id", "username", "name", "email", "role", "is_active"
        )
    ):
        if only or (role == Person.Role.STUDENT and (is_active or person[0] in tries)):
            terms = arranged.get(person[0], usual)
            dues = [due for due in (posting.due_at, terms.due_at) if due]
            limit = posting.attempt_limit and posting.attempt_limit + terms.extra_attempts
            rest = max(dues, default=None), limit, terms.is_excused
            found.append(Standing(posting, *person, *rest, tries[person[0]], marks[person[0]]))  # type: ignore[call-arg]
    return found


def _rows(query: QuerySet[Any, Any]) -> Iterable[Any]:
    """As the database gives them. Django's own conversions would take most of a page's time."""
    blocks: Any = query.query.get_compiler(query.db).execute_sql()
    return (row for block in blocks for row in block)


def _choose(standing: Standing, is_best: bool) -> Try | None:
    allowed, used = [], 0
    for attempt in standing.tries:
        used += attempt.uses_an_attempt
        if standing.limit is None or used <= standing.limit or not attempt.uses_an_attempt:
            allowed.append(attempt)
    scored = [attempt for attempt in allowed if attempt.score is not None]
    if not (is_best and scored):
        # A later file that we could not score needs a person, and must not go unnoticed.
        done = [attempt for attempt in allowed if attempt.status not in (Attempt.QUEUED, "missing")]
        return (done or allowed)[-1] if allowed else None
    worth = {attempt.id: (attempt.score or 0) + attempt.pending for attempt in scored}
    if any(mark.is_override for mark in standing.marks):
        results = dict(results_of(worth))
        for attempt in scored:
            result = standing.settle(attempt, results[attempt.id], with_manual=False)
            worth[attempt.id] = total([result.score or 0, result.late_penalty, result.pending])
    return max(
        reversed(scored), key=lambda it: worth[it.id] - standing.penalty_on(it, worth[it.id])
    )
