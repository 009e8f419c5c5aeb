"""A student's own notebook, taken as an assignment whose checks are its visible test cells."""

import re
from pathlib import Path

import msgspec

from autograder.course import ipynb, regions
from autograder.course.assignment import Assignment
from autograder.course.files import is_litter, walk
from autograder.course.nbgrader_config import NbgraderConfig
from autograder.course.notebook import Cell, Notebook, is_illustration, points_of, role_of
from autograder.course.settings import Settings, find_python
from autograder.errors import InputError
from autograder.sandbox.limits import Limits


def load_standalone(path: Path, python: str | None) -> Assignment:
    raw = ipynb.read(path)
    cells: list[Cell] = []
    for raw_cell in raw.cells:
        role, grade_id = role_of(raw_cell), str(raw_cell.nbgrader.get("grade_id", ""))
        try:
            points = points_of(raw_cell) if role == "test" else None
        except ValueError:
            points = 0
        if any(cell.grade_id == grade_id for cell in cells):  # a pasted copy
            role, points = "plain", None
        cells.append(
            Cell(
                role,
                raw_cell.cell_type,
                raw_cell.text,
                regions.CODE_STUB,
                grade_id=grade_id,
                points=points,
                is_illustration=is_illustration(raw_cell),
            )
        )
    if not any(cell.role == "test" for cell in cells):
        raise InputError(f"{path} has no test cells; give a notebook that your course released.")
    try:
        limits = msgspec.convert(raw.table(ipynb.RELEASE_KEY).get("limits", {}), Limits)
    except msgspec.ValidationError as error:
        raise InputError(
            f"Remove {ipynb.RELEASE_KEY!r} from the metadata of {path}: {error}."
        ) from None
    folder = path.resolve().parent
    code = "\n".join(cell.source for cell in cells if cell.is_code)
    notebook = Notebook(path, cells, {})
    settings = Settings(limits=limits, python=python and find_python(python, Path.cwd()))
    files = _files_named_in(code, folder)
    return Assignment(NbgraderConfig(folder), folder, [notebook], files, [], settings)


def _files_named_in(code: str, folder: Path) -> dict[str, Path]:
    """The notebook may lie in a folder as large as Downloads, so take only what it mentions."""
    found: dict[str, Path] = {}
    waiting = {entry for entry in folder.iterdir() if not is_litter(entry.name)}
    while named := {entry for entry in waiting if _mentions(code, entry)}:
        waiting -= named
        for entry in named:
            for path in walk(entry, follow_links=False) if entry.is_dir() else [entry]:
                if path.is_file():
                    found[path.relative_to(folder).as_posix()] = path
        modules = (path for path in found.values() if path.suffix == ".py")
        code = "\n".join(path.read_text(errors="replace") for path in modules)
    return found


def _mentions(code: str, entry: Path) -> bool:
    stem = re.escape(entry.stem)
    as_file = rf"""["'/ ]{re.escape(entry.name)}(["'/]|$)"""
    as_module = rf"^\s*(import|from)\s[^\n]*\b{stem}\b"
    is_module = entry.suffix == ".py" or (entry.is_dir() and any(entry.glob("*.py")))
    return bool(re.search(f"{as_file}|{as_module}" if is_module else as_file, code, re.MULTILINE))
