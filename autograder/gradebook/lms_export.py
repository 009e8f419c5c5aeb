"""Grades and feedback on their way back into a learning management system."""

import base64
import csv
import io
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO

import msgspec

from autograder.gradebook.lms_tables import LmsTable, read_lms_table
from autograder.gradebook.models import Attempt, Posting
from autograder.gradebook.standings import Standing, graded_of_each, standings
from autograder.gradebook.tables import words_of
from autograder.intake.hand_in import Origin
from autograder.report.formatting import points
from autograder.report.pages import feedback_page

_WHY_NO_GRADE = {
    "excused": "is excused",
    "missing": "has handed nothing in",
    "queued": "is still being graded",
    "review": "is on the review list",
    "unreadable": "has an unreadable file",
    "grader_error": "met a fault of the grader",
}


@dataclass
class Filled:
    system: str
    column: str
    content: bytes = b""
    count: int = 0
    # A sentence for each student or row without a grade, and for anything else worth knowing.
    left_out: list[str] = field(default_factory=list)

    @property
    def as_base64(self) -> str:
        return base64.b64encode(self.content).decode()


def fill_in(
    posting: Posting, name: str, data: bytes, column: str | None, *, with_penalty: bool
) -> Filled:
    """Only a final grade is written. Every other cell stays as it was."""
    lms = read_lms_table(name, data, column or posting.name, is_named=bool(column))
    filled = Filled(lms.system, lms.table.rows[lms.table.header][lms.column])
    scale = lms.max_score / posting.max_score if lms.max_score and posting.max_score else 1
    if scale != 1:
        ours, theirs = points(posting.max_score), points(lms.max_score)
        filled.left_out.append(f"Scores out of {ours} were scaled to the column's {theirs}.")
    everyone = [it for it in standings(posting) if it.tries or it.is_excused]
    placed = set()
    for row, label, standing in _matches(lms, everyone, _origins(posting)):
        if standing is None:
            filled.left_out.append(f"{label} matches no work, or more than one student's.")
            continue
        placed.add(standing.person_id)
        if standing.is_excused and lms.system == "Canvas":
            lms.put(row, "EX")
        elif why := _WHY_NO_GRADE.get(standing.status) or (standing.pending and "awaits marking"):
            filled.left_out.append(f"{label} {why}, and was left as it was.")
        else:
            score = standing.score if with_penalty else standing.earned
            lms.put(row, points(round((score or 0) * scale, 2)))
            filled.count += 1
    filled.left_out += [
        f"{it.student} has work here, but no row in {name}."
        for it in everyone
        if it.person_id not in placed
    ]
    filled.content = _written_like(data, lms)
    return filled


def write_feedback_zip(posting: Posting, file: IO[bytes]) -> None:
    """Each page is named so that the LMS which the work came from gives it to its student."""
    origins, taken = _origins(posting), set()
    counting = {it.counting.id: it for it in standings(posting) if it.counting}
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for attempt, graded in graded_of_each(counting):
            standing = counting[attempt]
            origin = origins.get(standing.person_id)
            name = re.sub(r"[/\\]", "_", standing.student) + ".html"
            if origin and origin.feedback_as:
                name = "feedback.html".join(origin.feedback_as.rsplit("{}", 1))
            name = f"{standing.person_id}-{name}" if name in taken else name
            taken.add(name)
            archive.writestr(name, feedback_page(posting.name, graded))


def _origins(posting: Posting) -> dict[int, Origin]:
    rows = Attempt.objects.filter(posting=posting, is_from_staff=True).order_by("time", "id")
    return {
        student: msgspec.convert(circumstances["origin"], Origin)
        for student, circumstances in rows.values_list("student", "circumstances")
        if circumstances.get("origin")
    }


def _matches(
    lms: LmsTable, everyone: list[Standing], origins: dict[int, Origin]
) -> Iterator[tuple[list[str], str, Standing | None]]:
    """By the system's own id, then by login or address. A name serves only where it is unique."""
    known: dict[tuple[str, str], list[Standing]] = defaultdict(list)
    for standing in everyone:
        origin = origins.get(standing.person_id)
        if origin and origin.system == lms.system:
            known["id", origin.id].append(standing)
            known["name", _plain(origin.name)].append(standing)
        for login in {standing.student.casefold(), standing.email.casefold()}:
            known["login", login].append(standing)
    people = list(lms.people())
    namesakes = Counter(_plain(person.name) for person in people)
    for person in people:
        keys = [("id", person.id), *(("login", login.casefold()) for login in person.logins)]
        if lms.system == "Brightspace" and namesakes[_plain(person.name)] == 1:
            keys.append(("name", _plain(person.name)))
        keys.append(("name", _plain(person.group)))
        found = next((known[key] for key in keys if key[1] and key in known), [])
        yield person.row, person.label, found[0] if len(found) == 1 else None


def _plain(name: str) -> str:
    return " ".join(sorted(words_of(name)))


def _written_like(original: bytes, lms: LmsTable) -> bytes:
    table = lms.table
    before = original.decode(table.encoding, errors="replace")
    text = io.StringIO()
    text.write("\ufeff" * before.startswith("\ufeff"))
    is_all_quoted = f'"{table.rows[table.header][0]}"{table.separator}"' in before
    csv.writer(
        text,
        delimiter=table.separator,
        quoting=csv.QUOTE_ALL if is_all_quoted else csv.QUOTE_MINIMAL,
        lineterminator="\r\n" if "\r\n" in before else "\n",
    ).writerows(table.rows)
    return text.getvalue().encode(table.encoding)
