"""The gradebook files that Canvas, Moodle, Blackboard and Brightspace export."""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from autograder.errors import InputError
from autograder.gradebook.tables import Table, cell_of, parse_score, read_table, title_of

# What stands after an assignment's name in the title of its column.
_SUFFIXES = {
    "Canvas": r"\(\d+\)\s*$",
    "Blackboard": r"\[Total Pts: *(?:up to )?([\d.,]*)[^]]*\] *\|\d+\s*$",
    "Brightspace": r"Points Grade(?:\s*<.*?MaxPoints:([\d.,]+).*>)?\s*$",
}
_LOGINS = (
    *("username", "sis login id", "sis user id", "student id", "orgdefinedid", "id number"),
    *("email", "email address"),
)


class Listed(NamedTuple):
    row: list[str]
    label: str
    id: str
    logins: list[str]
    name: str
    group: str


@dataclass
class LmsTable:
    system: str
    table: Table
    column: int
    max_score: float | None

    def people(self) -> Iterator[Listed]:
        table = self.table
        for number, row in table.body():
            cell = functools.partial(_cell, row, table)
            first, last = cell("first name"), cell("last name")
            name = cell("student", "full name") or f"{first} {last}".strip()
            logins = [found for title in _LOGINS if (found := cell(title).removeprefix("#"))]
            own_id = {
                "Canvas": cell("id"),
                "Moodle": re.sub(r"\D", "", cell_of(row, table.column("identifier") or 0)),
                "Blackboard": cell("username"),
            }.get(self.system, "")
            if own_id or logins:  # Canvas has rows for its own settings
                label = f"Row {number} ({name or own_id or logins[0]})"
                yield Listed(row, label, own_id, logins, name, cell("group"))

    def put(self, row: list[str], text: str) -> None:
        row += [""] * (self.column + 1 - len(row))
        row[self.column] = text.replace(".", ",") if self._has_decimal_commas else text

    @functools.cached_property
    def _has_decimal_commas(self) -> bool:
        cells = (cell.strip() for row in self.table.rows for cell in row)
        return any(re.fullmatch(r"\d+,(\d{1,2}|\d{4,})", cell) for cell in cells)


def read_lms_table(name: str, data: bytes, column: str, *, is_named: bool) -> LmsTable:
    def is_header(titles: list[str]) -> bool:
        # Moodle's titles are in the teacher's language.
        return bool(_system_of(titles)) or (is_named and title_of(column) in titles[1:])

    needs = "the columns of Canvas, Moodle, Blackboard or Brightspace; name the grade's column"
    table = read_table(name, data, is_header, needs)
    system = _system_of(table.titles) or "Moodle"
    if system == "Moodle":
        place = table.column(title_of(column) if is_named else "grade")
        if place is None or not all(re.search(r"\d", it[1][0]) for it in table.body()):
            raise InputError(
                f"{name} is no grading worksheet with that column; name the right one."
            )
        return LmsTable(system, table, place, _first_number(table, table.column("maximum grade")))
    header = table.rows[table.header]
    found = {
        place: match
        for place, title in enumerate(header)
        if (match := re.search(_SUFFIXES[system], title, re.IGNORECASE))
    }
    wanted = title_of(column)
    places = [
        p
        for p, it in found.items()
        if wanted in (title_of(header[p][: it.start()]), table.titles[p])
    ]
    if len(places) != 1:
        titles = "; ".join(header[place] for place in places or found) or "it has none"
        raise InputError(f"Name the column of {name} that {column} goes into: {titles}.")
    if system == "Canvas":
        rows = (row for _, row in table.body() if title_of(row[0]) == "points possible")
        most = cell_of(next(rows, []), places[0])
    else:
        most = found[places[0]][1] or ""
    return LmsTable(system, table, places[0], _maximum(most))


def _system_of(titles: list[str]) -> str | None:
    if {"student", "id", "section"} <= set(titles):
        return "Canvas"
    if {"identifier", "grade"} <= set(titles):
        return "Moodle"
    if "end of line indicator" in titles:
        return "Brightspace"
    return "Blackboard" if {"username", "last name"} <= set(titles) else None


def _cell(row: list[str], table: Table, *titles: str) -> str:
    return cell_of(row, table.column(*titles))


def _first_number(table: Table, column: int | None) -> float | None:
    return _maximum(next((cell_of(row, column) for _, row in table.body()), ""))


def _maximum(text: str) -> float | None:
    if re.fullmatch(r"\d+,\d{3}", text):
        raise InputError(
            f"The column's maximum, {text}, can be read in two ways; write it plainly."
        )
    return parse_score(text)
