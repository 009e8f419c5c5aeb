"""What staff can do to a grade. Each is logged, with who did it and why."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from autograder.errors import InputError
from autograder.gradebook.attempts import Contents, new_attempt, results_of, store_files
from autograder.gradebook.marks import NewMarks
from autograder.gradebook.models import Arrangement, Attempt, Change, Job, Person, Posting
from autograder.gradebook.standings import standing_of
from autograder.judge.result import Check
from autograder.report.formatting import moment


@dataclass(frozen=True)
class Staff:
    who: str
    why: str

    @transaction.atomic
    def mark(
        self,
        attempt: Attempt,
        name: str,
        score: float | None,
        comment: str,
        seen: int | None = None,
    ) -> None:
        lock([attempt.student_id])
        check = check_called(attempt, name)
        marks = NewMarks(self.who, self.why)
        marks.add(
            standing_of(attempt.posting, attempt.student), attempt.id, check, score, comment, seen
        )
        marks.save()

    @transaction.atomic
    def arrange(self, posting: Posting, student: Person, **terms: Any) -> None:
        arrangement = Arrangement.objects.get_or_create(posting=posting, student=student)[0]
        self._update(arrangement, terms, posting, student)

    @transaction.atomic
    def set_rules(self, posting: Posting, **rules: Any) -> None:
        self._update(posting, rules, posting, None)

    @transaction.atomic
    def settle_review(self, attempt: Attempt) -> None:
        Attempt.objects.filter(id=attempt.id).update(is_reviewed=True)
        self.log(attempt.posting, attempt.student, f"Reviewed attempt {attempt.receipt}.")

    @transaction.atomic
    def replace(self, posting: Posting, student: Person, contents: Contents) -> Attempt:
        """The new files take the place and the time of the attempt that counts, which is kept."""
        counting = standing_of(posting, student).counting
        new = new_attempt(posting, student, contents, is_from_staff=True, is_timed=False)
        if counting:
            old = Attempt.objects.get(id=counting.id)
            new.time, new.is_timed = old.time, old.is_timed
            new.circumstances = old.circumstances | {"doubts": [], "refusal": ""}
            new.is_from_staff = old.is_from_staff
        store_files(contents.values())
        new.save()
        if counting:
            Attempt.objects.filter(id=counting.id).update(replaced_by=new)
        Job.objects.create(attempt=new, kind=Job.Kind.UPLOAD)
        self.log(posting, student, f"Put in {', '.join(contents)} as attempt {new.receipt}.")
        return new

    def log(self, posting: Posting | None, student: Person | None, what: str) -> None:
        Change(who=self.who, posting=posting, student=student, what=what, why=self.why).save()

    def _update(
        self, row: Posting | Arrangement, values: Any, posting: Posting, student: Person | None
    ) -> None:
        changed = {
            name: getattr(row, name) for name in values if getattr(row, name) != values[name]
        }
        vars(row).update(values)
        try:
            row.clean_fields()
        except ValidationError as error:
            name, messages = next(iter(error.message_dict.items()))
            raise InputError(f"{name.replace('_', ' ').capitalize()}: {messages[0]}") from None
        if posting.opens_at and posting.due_at and posting.opens_at >= posting.due_at:
            raise InputError("It would be due before it opens; mend one of the two times.")
        row.save(update_fields=list(changed))
        for name, before in changed.items():
            old, new = (spelled(value, posting) for value in (before, values[name]))
            self.log(posting, student, f"Changed {name.replace('_', ' ')} from {old} to {new}.")


def lock(students: Collection[int]) -> None:
    """Until the transaction ends, nobody else changes these students' grades."""
    list(Person.objects.select_for_update().filter(id__in=students).order_by("id").values("id"))


def check_called(attempt: Attempt, name: str) -> Check:
    result = dict(results_of([attempt.id])).get(attempt.id)
    if not result or not result.checks:
        raise InputError(f"{attempt.student} has no scored work; replace the file first.")
    found = [check for check in result.checks if name in (check.id, check.key)]
    if len(found) != 1:
        names = ", ".join(check.key if found else check.id for check in found or result.checks)
        raise InputError(f"Name one of these checks: {names}.")
    return found[0]


def spelled(value: object, posting: Posting) -> str:
    if isinstance(value, datetime):
        return moment(posting.local(value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else str(value).removesuffix(".0")
