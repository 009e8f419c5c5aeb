"""Reads a roster."""

import re
from typing import NamedTuple

from autograder.errors import InputError
from autograder.gradebook.tables import Table, cell_of, read_table

# The first of these that a file has gives the ids.
_IDS = (
    *("username", "user name", "login", "login id", "sis login id", "netid", "student id"),
    *("studentid", "id", "user id", "sid", "id number", "student number", "orgdefinedid"),
    *("student", "email", "e mail", "email address"),
)
_ROLES = {
    **dict.fromkeys(["student", "learner"], "student"),
    **dict.fromkeys(["assistant", "ta", "teaching assistant", "grader"], "assistant"),
    **dict.fromkeys(["instructor", "teacher", "professor"], "instructor"),
}
_LONGEST = 255


class Entry(NamedTuple):
    username: str
    name: str
    email: str
    role: str


def read_roster(name: str, data: bytes) -> tuple[list[Entry], str]:
    """The entries, and the title of the column that gave their ids."""
    table = read_table(name, data, lambda row: not set(row).isdisjoint(_IDS), "a column 'id'")
    ids = table.column(*_IDS)
    assert ids is not None
    entries: dict[str, Entry] = {}
    for number, row in table.body():
        # Canvas has rows for its own settings.
        if not cell_of(row, ids) and _name_in(row, table).casefold() in ("points possible", ""):
            continue
        try:
            entry = _entry(row, ids, table)
            if entries.setdefault(entry.username.casefold(), entry) != entry:
                raise ValueError(f"repeats the id {entry.username!r} with other details")
        except ValueError as error:
            raise InputError(f"Row {number} of {name} {error}.") from None
    if not entries:
        raise InputError(f"{name} lists nobody.")
    return list(entries.values()), table.rows[table.header][ids].strip()


def _entry(row: list[str], ids: int, table: Table) -> Entry:
    username, role = cell_of(row, ids), cell_of(row, table.column("role")).casefold()
    email = cell_of(row, table.column("email", "e mail", "email address", "mail"))
    entry = Entry(username, _name_in(row, table), email, _ROLES.get(role, ""))
    if not username:
        raise ValueError("has no id")
    if re.fullmatch(r"\d([.,]\d+)?E\+\d+", username, re.IGNORECASE):
        raise ValueError(f"has the id {username}, which a spreadsheet has cut; save it as text")
    if role and not entry.role:
        raise ValueError(f"has the role {role!r}; use student, assistant or instructor")
    if max(map(len, entry)) > _LONGEST or "\n" in username:
        raise ValueError(f"has a cell of more than {_LONGEST} characters, or an id of two lines")
    return entry


def _name_in(row: list[str], table: Table) -> str:
    first = cell_of(row, table.column("first name", "firstname", "given name", "first"))
    last = cell_of(row, table.column("last name", "lastname", "surname", "family name", "last"))
    whole = table.column("name", "full name", "student name", "student")
    return f"{first} {last}".strip() or (
        cell_of(row, whole) if whole != table.column(*_IDS) else ""
    )
