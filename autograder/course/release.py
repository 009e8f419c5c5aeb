"""Writes the students' copy of an assignment."""

import shutil
from pathlib import Path
from typing import Any

import msgspec
import nbformat
from nbgrader import utils
from nbgrader.nbgraderformat import SCHEMA_VERSION
from nbgrader.preprocessors import ClearOutput, ComputeChecksums, LockCells

from autograder.course import ipynb
from autograder.course.assignment import RELEASE_KEY, Assignment
from autograder.course.hint_cell import hint_cell
from autograder.course.locate import SOURCE_FOLDERS
from autograder.course.notebook import Cell, Notebook, is_instructor_only
from autograder.errors import InputError, UnreadableError


def release(assignment: Assignment, out: Path) -> list[Path]:
    target = out / assignment.name
    sources = [assignment.folder, *(assignment.course / name for name in SOURCE_FOLDERS)]
    if any(target.resolve().is_relative_to(source.resolve()) for source in sources):
        raise InputError(f"{target} is among the course's sources; choose another --out.")
    notebooks = {target / notebook.path.name: notebook for notebook in assignment.notebooks}
    for path in notebooks:
        if path.exists() and _holds_work(path):
            raise InputError(f"{path} holds someone's work; move it, or choose another --out.")

    target.mkdir(parents=True, exist_ok=True)
    for path, notebook in notebooks.items():
        nbformat.write(_students_copy(notebook, assignment), path)
    for name, source in assignment.data_files.items():
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target / name)
    return [*notebooks, *(target / name for name in assignment.data_files)]


def _students_copy(notebook: Notebook, assignment: Assignment) -> Any:
    copy = nbformat.reads(notebook.path.read_text(encoding="utf-8-sig"), as_version=4)
    copy.cells = [node for node in copy.cells if not is_instructor_only(node.metadata)]
    for node, cell in zip(copy.cells, notebook.cells, strict=True):
        _hand_out(node, cell)
    if hints := hint_cell(assignment.course, notebook):
        copy.cells.insert(_place_of_hints(notebook), _folded(hints, copy.nbformat_minor))
    # Saved widgets hold the outputs of the instructor's run.
    for key in ("widgets", "celltoolbar"):
        copy.metadata.pop(key, None)
    copy.metadata[RELEASE_KEY] = {"limits": msgspec.to_builtins(assignment.settings.limits)}
    for step in (ClearOutput, LockCells, ComputeChecksums):
        copy, _ = step().preprocess(copy, {})
    return copy


def _place_of_hints(notebook: Notebook) -> int:
    """With the code that opens the notebook, and in any case above the first answer."""
    cells = notebook.cells
    first = next(index for index, cell in enumerate(cells) if cell.is_code)
    return next(
        i for i in range(first, len(cells)) if cells[i].role == "answer" or not cells[i].is_code
    )


def _folded(source: str, minor_version: int) -> Any:
    metadata = {"jupyter": {"source_hidden": True}, "cellView": "form", "editable": False}
    node = nbformat.v4.new_code_cell(source, metadata=metadata, id="generated-hints")
    if minor_version < 5:  # these have no cell ids
        del node["id"]
    return node


def _hand_out(node: Any, cell: Cell) -> None:
    node.source = cell.released
    for name in list(node.get("attachments", ())):
        if cell.source != cell.released and f"attachment:{name}" not in cell.released:
            del node.attachments[name]
    if cell.role != "plain":
        flags = node.metadata.nbgrader
        defaults = {"grade": False, "solution": False, "locked": False}
        flags.update({**defaults, **flags, "schema_version": SCHEMA_VERSION})
        if cell.points is not None:
            flags["points"] = cell.points


def _holds_work(path: Path) -> bool:
    """Whether any answer differs from the stub whose checksum it carries."""
    try:
        cells = ipynb.read(path).cells
    except UnreadableError:
        return True
    answers = [
        nbformat.from_dict({"cell_type": c.cell_type, "source": c.text, "metadata": c.metadata})
        for c in cells
        if c.nbgrader.get("solution")
    ]
    return any(utils.compute_checksum(c) != c.metadata.nbgrader.get("checksum") for c in answers)
