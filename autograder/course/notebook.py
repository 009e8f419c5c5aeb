"""The instructor's notebook: what each cell is for, and what students get of it."""

import math
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Literal

import msgspec

from autograder.course import hints, ipynb, regions, solutions
from autograder.course.nbgrader_config import NbgraderConfig
from autograder.errors import InputError

SCHEMA_VERSION = 3
SKIP_TAG = "skip-execution"
ILLUSTRATION_TAG = "illustration"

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
    metadata: dict[str, Any] = msgspec.field(default_factory=dict)
    is_skipped: bool = False
    # It only shows something, so scores can do without it.
    is_illustration: bool = False

    @property
    def is_code(self) -> bool:
        return self.type == "code" and not self.is_skipped

    @property
    def is_code_answer(self) -> bool:
        return self.role == "answer" and self.is_code

    @property
    def has_hidden_tests(self) -> bool:
        is_ours = self.role in ("test", "locked")
        return is_ours and regions.contains(self.source, regions.HIDDEN_TESTS)

    def is_as_released(self, source: str) -> bool:
        is_short_enough = len(source) < 2 * len(self.released) + 1000
        return is_short_enough and source.split() == self.released.split()


class Notebook(msgspec.Struct, frozen=True):
    path: Path
    cells: list[Cell]
    metadata: dict[str, Any]
    minor_version: int = 0

    @property
    def name(self) -> str:
        return self.path.stem


def load_notebook(path: Path, raw: ipynb.RawNotebook, config: NbgraderConfig) -> Notebook:
    cells: dict[str | int, Cell] = {}
    for number, raw_cell in enumerate(raw.cells, 1):
        try:
            answered = [name for cell in cells.values() for _, name in cell.solutions]
            cell = _load_cell(raw_cell, number, config, answered)
            if cell.grade_id in cells:
                raise ValueError(f"repeats the grade_id {cell.grade_id!r}; give it another")
        except ValueError as error:
            opening = raw_cell.text.strip().partition("\n")[0][:40]
            raise InputError(f"Cell {number} ({opening!r}) of {path} {error}.") from None
        cells[cell.grade_id or number] = cell
    minor = raw.nbformat_minor if isinstance(raw.nbformat_minor, int) else 0
    hinted = _with_hint_lines(cells.values(), config.course)
    return Notebook(path, list(hinted), raw.metadata or {}, minor)


def role_of(raw: ipynb.RawCell) -> Role:
    flags = raw.nbgrader
    if flags.get("solution"):
        return "answer"
    if flags.get("grade") and raw.cell_type == "code":
        return "test"
    if flags.get("grade") or flags.get("task"):
        return "task"
    return "locked" if flags.get("locked") else "plain"


def is_illustration(raw: ipynb.RawCell) -> bool:
    return role_of(raw) in ("plain", "locked") and ILLUSTRATION_TAG in raw.tags


def points_of(raw: ipynb.RawCell) -> float | None:
    if not (raw.nbgrader.get("grade") or raw.nbgrader.get("task")):
        return None
    try:
        if not raw.nbgrader.get("schema_version"):  # the first version took these for 0
            return max(float(raw.nbgrader.get("points") or 0), 0)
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


def _load_cell(
    raw: ipynb.RawCell, number: int, config: NbgraderConfig, answered: list[str]
) -> Cell:
    role, source, stub, course = role_of(raw), raw.text, config.stub(raw.cell_type), config.course
    if raw.nbgrader.get("schema_version", 0) not in range(SCHEMA_VERSION + 1):
        raise ValueError("has the metadata of a newer nbgrader; update autograder")
    if regions.contains(source, regions.SOLUTION) and config.allows_anywhere(regions.SOLUTION):
        if role == "plain":
            role = "answer"
        elif role != "answer":
            source = regions.replace(source, regions.SOLUTION, stub)
    grade_id = str(raw.nbgrader.get("grade_id") or "") if role != "plain" else ""
    if not grade_id and role != "plain" and role_of(raw) in ("plain", "locked"):
        grade_id = f"cell-number-{number}"
    if role != "plain" and not re.fullmatch(r"[\w-]+", grade_id, re.ASCII):
        raise ValueError("needs a grade_id made of letters, digits, - and _")

    released = source
    for region, roles in _REGION_ROLES.items():
        is_in_place = role in roles or config.allows_anywhere(region)
        if regions.contains(source, region) and not is_in_place:
            raise ValueError(f"has BEGIN {region}; make it a cell of the kind {roles[0]!r}")
        released = regions.replace(released, region, stub if region == regions.SOLUTION else "")

    imported = []
    if role == "plain":
        source = released
    elif role == "answer" and not regions.contains(source, regions.SOLUTION):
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
    skipping = config.of_execution("skip_cells_with_tag", SKIP_TAG)
    return Cell(
        role=role,
        type=raw.cell_type,
        source=source,
        released=released,
        id=raw.id if isinstance(raw.id, str) else None,
        grade_id=grade_id,
        points=points_of(raw),
        attachments=raw.attachments,
        solutions=tuple(imported),
        metadata=raw.metadata or {},
        is_skipped=role != "test" and skipping in raw.tags,
        is_illustration=role != "answer" and is_illustration(raw),
    )
