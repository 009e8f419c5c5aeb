"""The final grades, as a table of our own or with nbgrader's columns."""

from datetime import UTC, datetime

from autograder.gradebook.models import Posting
from autograder.gradebook.standings import Standing, standings
from autograder.gradebook.tables import write_table
from autograder.report.formatting import points

_OURS = """student name email assignment score max_score status pending late_penalty attempts
    submitted_at"""
_NBGRADERS = """assignment duedate timestamp student_id last_name first_name email raw_score
    late_submission_penalty score max_score"""


def grades_table(postings: list[Posting], *, as_nbgrader: bool = False) -> bytes:
    header, row = (_NBGRADERS, _as_nbgrader) if as_nbgrader else (_OURS, _as_ours)
    rows = (row(standing) for posting in postings for standing in standings(posting))
    return write_table([header.split(), *rows]).decode("utf-8-sig").encode()


def _as_ours(it: Standing) -> list[object]:
    time = it.handed_in_at and it.posting.local(it.handed_in_at).isoformat(timespec="seconds")
    return [
        *(it.student, it.name, it.email, it.posting.name),
        *(points(it.score), points(it.posting.max_score), it.status),
        *(points(it.pending), points(it.penalty), len(it.tries), time or ""),
    ]


def _as_nbgrader(it: Standing) -> list[object]:
    last, comma, first = it.name.partition(", ")
    if not comma:
        first, _, last = it.name.rpartition(" ")
    is_final = it.score is not None and not it.pending
    scores = [it.earned, it.penalty, it.score] if is_final else [None] * 3
    return [
        *(it.posting.name, _in_utc(it.due_at), _in_utc(it.handed_in_at)),
        *(it.student, last, first, it.email, *map(points, [*scores, it.posting.max_score])),
    ]


def _in_utc(time: datetime | None) -> str:
    return str(time.astimezone(UTC).replace(tzinfo=None)) if time else ""
