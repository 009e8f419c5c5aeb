"""The instructor's notebook: what each cell is for, and what students get of it."""

import math
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Literal

import msgspec

from autograder.course import hints, ipynb, regions, solutions
from autograder.errors import InputError, UnreadableError

INSTRUCTOR_ONLY = "instructor-only"

# "plain" cells are the instructor's, but students may edit them. "own" cells are a student's.
Role = Literal["answer", "test", "task", "locked", "plain", "own"]

_REGION_ROLES = {
    regions.SOLUTION: ("answer",),
    regions.HIDDEN_TESTS: ("test", "answer"),
    regions.MARK_SCHEME: ("task", "answer"),
}


class Cell(msgspec.Struct, frozen=True):
    role: Role
    type: str
    source: str
    released: str = ""
    id: str | None = None
    grade_id: str = ""
    points: float | None = None
    attachments: Any = None
    # The (module, function) pairs from `reference` that solve an answer cell.
    solutions: tuple[tuple[str, str], ...] = ()

    @property
    def is_code(self) -> bool:
        return self.type == "code"

    @property
    def is_code_answer(self) -> bool:
        return self.role == "answer" and self.is_code

    @property
    def has_hidden_tests(self) -> bool:
        return self.role == "test" and regions.contains(self.source, regions.HIDDEN_TESTS)

    def is_as_released(self, source: str) -> bool:
        return source.split() == self.released.split()


class Notebook(msgspec.Struct, frozen=True):
    path: Path
    cells: list[Cell]
    metadata: dict[str, Any]

    @property
    def name(self) -> str:
        return self.path.stem


def is_instructor_only(metadata: dict[str, Any] | None) -> bool:
    return INSTRUCTOR_ONLY in ((metadata or {}).get("tags") or ())


def load_notebook(path: Path, course: Path) -> Notebook:
    try:
        raw = ipynb.read(path)
    except UnreadableError as error:
        raise InputError(f"Replace or mend the assignment's notebook: {error}") from None
    metadata = raw.metadata or {}
    language = str((metadata.get("kernelspec") or {}).get("language") or "python")
    if language.lower() != "python":
        raise InputError(f"{path} is written in {language}; use a notebook with a Python kernel.")
    cells: dict[str | int, Cell] = {}
    for number, raw_cell in enumerate(raw.cells, 1):
        if is_instructor_only(raw_cell.metadata):
            continue
        try:
            answered = [name for cell in cells.values() for _, name in cell.solutions]
            cell = _load_cell(raw_cell, course, answered)
            if cell.grade_id in cells:
                raise ValueError(f"repeats the grade_id {cell.grade_id!r}; give it another")
        except ValueError as error:
            raise InputError(f"Cell {number} of {path} {error}.") from None
        cells[cell.grade_id or number] = cell
    return Notebook(path, list(_with_hint_lines(cells.values(), course)), metadata)


def role_of(raw: ipynb.RawCell) -> Role:
    flags = raw.nbgrader
    if flags.get("solution"):
        return "answer"
    if flags.get("grade") and raw.cell_type == "code":
        return "test"
    if flags.get("grade") or flags.get("task"):
        return "task"
    return "locked" if flags.get("locked") else "plain"


def points_of(raw: ipynb.RawCell) -> float | None:
    if not (raw.nbgrader.get("grade") or raw.nbgrader.get("task")):
        return None
    try:
        points = float(raw.nbgrader["points"])
    except (KeyError, TypeError, ValueError):
        points = math.nan
    if not 0 <= points < math.inf:
        raise ValueError("is graded; set its points to a number that is 0 or more")
    return points


def _with_hint_lines(cells: Iterable[Cell], course: Path) -> Iterator[Cell]:
    """An exercise's first test asks for hints, in the students' copy only."""
    waiting: list[str] = []
    for cell in cells:
        if cell.is_code_answer:
            waiting = [
                name for m, name in cell.solutions if solutions.has_mistakes(course, m, name)
            ]
        while cell.role == "test" and waiting:
            released = hints.with_hint_line(cell.released, waiting.pop())
            cell = msgspec.structs.replace(cell, released=released)
        yield cell


def _load_cell(raw: ipynb.RawCell, course: Path, answered: list[str]) -> Cell:
    role, source = role_of(raw), raw.text
    grade_id = str(raw.nbgrader.get("grade_id") or "") if role != "plain" else ""
    if role != "plain" and not re.fullmatch(r"[\w-]+", grade_id, re.ASCII):
        raise ValueError("needs a grade_id made of letters, digits, - and _")
    # Left as comments, these lines would give everyone full marks.
    if role == "test" and re.search(r"^\s*#+\s*(HASHED\s+)?AUTOTEST\b", source, re.MULTILINE):
        raise ValueError("uses AUTOTEST, which is not supported; write the assertions out")

    released = source
    stub = regions.CODE_STUB if raw.cell_type == "code" else regions.TEXT_STUB
    for region, roles in _REGION_ROLES.items():
        if regions.contains(source, region) and role not in roles:
            raise ValueError(f"has BEGIN {region}; make it a cell of the kind {roles[0]!r}")
        released = regions.replace(released, region, stub if region == regions.SOLUTION else "")

    imported = []
    if role == "answer" and not regions.contains(source, regions.SOLUTION):
        released = stub
        if raw.cell_type == "code" and (imported := solutions.imported_names(source)):
            released = "\n\n\n".join(solutions.Module(course, m).stub(f) for m, f in imported)
            source = solutions.source_of(course, imported, provided=answered)
    elif (
        role == "locked" and raw.cell_type == "code" and (given := solutions.imported_names(source))
    ):
        names = ", ".join(name for _, name in given)
        code = solutions.enclosed(solutions.source_of(course, given, answered), names, names)
        source = released = hints.OPENING_REMARKS.findall(source)[0] + code
    return Cell(
        role=role,
        type=raw.cell_type,
        source=source,
        released=released,
        id=raw.id if isinstance(raw.id, str) else None,
        grade_id=grade_id,
        points=points_of(raw),
        solutions=tuple(imported),
    )
