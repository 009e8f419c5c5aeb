"""Written answers across the class: who marks which, and the sheets that go out and come back."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from django.db import transaction

from autograder.errors import InputError
from autograder.gradebook.attempts import graded_of, results_of
from autograder.gradebook.decisions import Staff, lock
from autograder.gradebook.marks import NewMarks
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

    def share(self, of: int) -> int:
        """From 1 on. It does not change when more work comes in."""
        return self.standing.person_id % of + 1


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
    rows = dict(_rows(posting, waiting, with_names))
    header = ["key", "student", "question", "points", "answer", "score", "comment"]
    shares: list[list[list[str]]] = [[header] for _ in range(count)]
    for answer in waiting:
        shares[answer.share(count) - 1].append(rows[answer.attempt, answer.check.key])
    return list(map(write_table, shares))


@transaction.atomic
def take_sheet(posting: Posting, name: str, data: bytes, staff: Staff) -> int:
    """All its marks are taken, or none. Returns how many changed."""
    table = read_table(name, data, {"key", "score"}.issubset, "the columns 'key' and 'score'")
    rows = list(_filled_rows(table))
    keyed = _keyed_answers(posting, [key for _, key, _, _ in rows])
    marks, problems = NewMarks(staff.who, staff.why), []
    for number, key, score, comment in rows:
        try:
            found = _KEY.fullmatch(key.lower())
            if not (found and (answer := keyed.get((int(found[1]), found[2])))):
                raise InputError(
                    f"{key[:40]!r} is no key of {posting.name}; leave that column as it was."
                )
            marks.add(*answer, parse_score(score), comment, seen=int(found[3]))
        except InputError as error:
            problems.append(f"Row {number}: {error}")
    if problems:
        raise InputError("\n".join([f"Nothing of {name} was taken.", *problems[:20]]))
    return marks.save()


def _rows(
    posting: Posting, answers: list[Answer], with_names: bool
) -> Iterator[tuple[tuple[int, str], list[str]]]:
    """By attempt and question. Each attempt's cells are read once, and not kept."""
    receipts = dict(Attempt.objects.filter(posting=posting).values_list("id", "receipt"))
    by_attempt = defaultdict(list)
    for answer in answers:
        by_attempt[answer.attempt].append(answer)
    for attempt, graded in graded_of(by_attempt):
        for answer in by_attempt[attempt]:
            check, student = answer.check, answer.standing.student if with_names else ""
            key = f"k{attempt}-{_short(receipts[attempt], check)}-{answer.revision}"
            text = _as_text(work_for(graded, check))
            row = [key, student, check.id, points(check.points), text, "", check.comment]
            yield (attempt, check.key), row


def _as_text(work: list[Shown]) -> str:
    text = "\n\n".join(shown.cell.source for shown in work)[:_LONGEST_ANSWER]
    if any(shown.cell.attachments or shown.outputs for shown in work):
        text += "\n\n[The feedback page shows its pictures and outputs.]"
    return text


def _short(receipt: str, check: Check) -> str:
    return hashlib.sha256(f"{receipt} {check.key}".encode()).hexdigest()[:8]


def _filled_rows(table: Table) -> Iterator[tuple[int, str, str, str]]:
    columns = [table.column(title) for title in ("key", "score", "comment")]
    for number, row in table.body():
        key, score, comment = (cell_of(row, column) for column in columns)
        if score or comment:
            yield number, key, score, comment.replace("\r\n", "\n")


def _keyed_answers(posting: Posting, keys: list[str]) -> dict[tuple[int, str], Answer]:
    """Those of the named attempts, by a key's first two parts. Their students are locked."""
    named = {int(found[1]) for key in keys if (found := _KEY.fullmatch(key.lower()))}
    attempts = Attempt.objects.filter(posting=posting, id__in=named)
    known = {it[0]: it[1:] for it in attempts.values_list("id", "student", "receipt")}
    lock(students := {student for student, _ in known.values()})
    everyone = {standing.person_id: standing for standing in standings(posting, students)}
    answers = {}
    for attempt, result in results_of(known):
        student, receipt = known[attempt]
        for check in result.checks:
            if check.manual:
                answers[attempt, _short(receipt, check)] = Answer(everyone[student], attempt, check)
    return answers
