"""Written answers across the class: who marks which, and the sheets that go out and come back."""

import hashlib
import re
from collections.abc import Iterator
from typing import NamedTuple

from django.db import transaction

from autograder.errors import InputError
from autograder.gradebook.attempts import results_of
from autograder.gradebook.decisions import Staff
from autograder.gradebook.models import Attempt, Posting
from autograder.gradebook.standings import Standing, standings
from autograder.gradebook.tables import Table, cell_of, parse_score, read_table, write_table
from autograder.judge.result import Check, Graded, Shown
from autograder.report.formatting import points

_KEY = re.compile(r"k(\d{1,18})-([0-9a-f]{8})-(\d{1,9})")
# A spreadsheet's cell holds 32,767 characters.
_LONGEST_ANSWER = 30_000


class Answer(NamedTuple):
    standing: Standing
    attempt: int
    check: Check

    @property
    def revision(self) -> int:
        mark = self.standing.mark_on(self.attempt, self.check)
        return mark.revision if mark else 0

    def is_in_share(self, share: int, of: int) -> bool:
        """It does not change when more work comes in."""
        return self.standing.person_id % of == share - 1


def written_answers(posting: Posting) -> list[Answer]:
    """Of the attempts that count, in an order that tells nothing of the names."""
    return sorted(
        (
            Answer(standing, standing.counting.id, check)
            for standing in standings(posting, with_results=True)
            if standing.counting and standing.result and not standing.is_excused
            for check in standing.result.checks
            if check.manual
        ),
        key=lambda answer: answer.standing.person_id * 2654435761 % 2**32,
    )


def work_for(graded: Graded, check: Check) -> list[Shown]:
    """The work for a task may stand anywhere in the notebook."""
    theirs = [it for it in graded.cells if it.notebook == check.notebook]
    is_task = not any(it.cell.grade_id == check.id and it.cell.role == "answer" for it in theirs)
    return [
        shown
        for shown in theirs
        if shown.cell.role in ("answer", "own") and (is_task or shown.exercise == check.exercise)
    ]


def sheets(posting: Posting, count: int, *, with_names: bool) -> list[bytes]:
    """The answers that await a mark, a question at a time, split among `count` markers."""
    waiting = [it for it in written_answers(posting) if it.check.status == "pending"]
    waiting.sort(key=lambda answer: answer.check.key)
    header = ["key", "student", "question", "points", "answer", "score", "comment"]
    shares = ([it for it in waiting if it.is_in_share(n + 1, count)] for n in range(count))
    return [write_table([header, *(_row(it, with_names) for it in share)]) for share in shares]


@transaction.atomic
def take_sheet(posting: Posting, name: str, data: bytes, staff: Staff) -> int:
    """All its marks are taken, or none. Returns how many changed."""
    table = read_table(name, data, {"key", "score"}.issubset, "the columns 'key' and 'score'")
    changed, problems = 0, []
    for number, key, score, comment in _filled_rows(table):
        try:
            attempt, check, seen = _answer_at(key, posting)
            changed += staff.mark(attempt, check.key, parse_score(score), comment, seen)
        except InputError as error:
            problems.append(f"Row {number}: {error}")
    if problems:
        raise InputError("\n".join([f"Nothing of {name} was taken.", *problems[:20]]))
    return changed


def _row(answer: Answer, with_names: bool) -> list[str]:
    graded, check = answer.standing.graded(answer.attempt), answer.check
    assert graded
    work = work_for(graded, check)
    text = "\n\n".join(shown.cell.source for shown in work)[:_LONGEST_ANSWER]
    if any(shown.cell.attachments or shown.outputs for shown in work):
        text += "\n\n[The feedback page shows its pictures and outputs.]"
    key = f"k{answer.attempt}-{_short(answer.attempt, check)}-{answer.revision}"
    student = answer.standing.student if with_names else ""
    return [key, student, check.id, points(check.points), text, "", check.comment]


def _short(attempt: int, check: Check) -> str:
    receipt = Attempt.objects.values_list("receipt", flat=True).get(id=attempt)
    return hashlib.sha256(f"{receipt} {check.key}".encode()).hexdigest()[:8]


def _filled_rows(table: Table) -> Iterator[tuple[int, str, str, str]]:
    columns = [table.column(title) for title in ("key", "score", "comment")]
    for number, row in table.body():
        key, score, comment = (cell_of(row, column) for column in columns)
        if score or comment:
            yield number, key, score, comment.replace("\r\n", "\n")


def _answer_at(key: str, posting: Posting) -> tuple[Attempt, Check, int]:
    if found := _KEY.fullmatch(key.lower()):
        attempt = Attempt.objects.filter(id=int(found[1]), posting=posting).first()
        result = attempt and dict(results_of([attempt.id])).get(attempt.id)
        for check in result.checks if attempt and result else ():
            if attempt and check.manual and _short(attempt.id, check) == found[2]:
                return attempt, check, int(found[3])
    raise InputError(f"{key[:40]!r} is no key of {posting.name}; leave that column as it was.")
