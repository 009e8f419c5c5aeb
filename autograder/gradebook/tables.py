"""Reads a table as spreadsheets save it: any separator, encoding and case, below any title."""

import csv
import functools
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from bs4 import UnicodeDammit

from autograder.errors import InputError
from autograder.report.formatting import as_cell

MAX_MB = 50
_SEPARATORS = ",;\t|"
_TITLE_ROWS = 20


@dataclass
class Table:
    name: str
    # All of them, as they stand in the file.
    rows: list[list[str]]
    header: int
    separator: str
    encoding: str

    @functools.cached_property
    def titles(self) -> list[str]:
        return list(map(title_of, self.rows[self.header]))

    def column(self, *titles: str) -> int | None:
        """The first of these that it has."""
        title = next((title for title in titles if title in self.titles), None)
        if title and self.titles.count(title) > 1:
            raise InputError(f"{self.name} has two columns called {title!r}; remove one.")
        return self.titles.index(title) if title else None

    def body(self) -> Iterator[tuple[int, list[str]]]:
        """Each row that holds anything, with its number as a spreadsheet shows it."""
        width, titles = len(self.rows[self.header]), self.titles
        for number, row in enumerate(self.rows[self.header + 1 :], self.header + 2):
            if any(map(str.strip, row[width:])):
                raise InputError(f"Row {number} of {self.name} has more cells than its header.")
            if any(map(str.strip, row)) and list(map(title_of, row)) != titles:
                yield number, row


def title_of(cell: str) -> str:
    return re.sub(r"[\W_]+", " ", cell).strip().casefold()


def words_of(name: str) -> list[str]:
    """A person's name, without its letter case, its punctuation or the way its accents are kept."""
    return title_of(unicodedata.normalize("NFC", name)).split()


def cell_of(row: list[str], column: int | None) -> str:
    """Without the marks by which a spreadsheet keeps it as text."""
    text = row[column].strip() if column is not None and column < len(row) else ""
    return re.sub(r"""^="(.*)"$|^'(?=[-=+@\d])""", r"\1", text)


def read_table(name: str, data: bytes, is_header: Callable[[list[str]], bool], needs: str) -> Table:
    if len(data) > MAX_MB * 2**20:
        raise InputError(f"{name} is larger than {MAX_MB} MB.")
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{name} is a workbook; save it as CSV.")
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    if "\0" in text:
        raise InputError(f"{name} is not text; save it as CSV in UTF-8.")
    csv.field_size_limit(len(text) + 1000)
    found = []
    for separator in _SEPARATORS:
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))
        for place, row in enumerate(rows[:_TITLE_ROWS]):
            if is_header(list(map(title_of, row))):
                width = sum(map(bool, row))
                encoding = str(decoded.original_encoding)
                found.append((width, -place, Table(name, rows, place, separator, encoding)))
    if not found:
        raise InputError(f"{name} has no header row with {needs}.")
    table = max(found, key=lambda it: it[:2])[2]
    _require_closed_quotes(text, table)
    return table


def parse_score(text: str) -> float | None:
    if not text:
        return None
    if not re.fullmatch(r"\d*[.,]?\d+|\d+[.,]", text, re.ASCII):
        raise InputError(f"{text[:20]!r} is no score; write a number such as 2 or 1.5.")
    return float(text.replace(",", "."))


def write_table(rows: Iterable[Iterable[object]]) -> bytes:
    """With the mark by which Excel knows UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows([as_cell(str(cell)) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _require_closed_quotes(text: str, table: Table) -> None:
    """An open one would swallow all the rows below it."""
    more = csv.reader(io.StringIO(text + "\nend\n", newline=""), delimiter=table.separator)
    if list(more)[-1] != ["end"]:
        raise InputError(
            f"Row {len(table.rows)} of {table.name} opens a quote and never closes it."
        )
