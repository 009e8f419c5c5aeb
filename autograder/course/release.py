"""Writes the students' copy of an assignment."""

import shutil
from pathlib import Path
from typing import Any

import msgspec

from autograder.course import ipynb, regions
from autograder.course.assignment import Assignment
from autograder.course.hint_cell import hint_cell
from autograder.course.locate import source_folders
from autograder.course.nodes import checksum, node_of
from autograder.course.notebook import Notebook
from autograder.errors import InputError, UnreadableError


def release(assignment: Assignment, out: Path) -> list[Path]:
    target = out / assignment.name
    sources = [assignment.folder, *source_folders(assignment.course)]
    if any(target.resolve().is_relative_to(source.resolve()) for source in sources):
        raise InputError(f"{target} is among the course's sources; choose another --out.")
    notebooks = {target / notebook.path.name: notebook for notebook in assignment.notebooks}
    for path in notebooks:
        if path.exists() and _holds_work(path):
            raise InputError(f"{path} holds someone's work; move it, or choose another --out.")

    target.mkdir(parents=True, exist_ok=True)
    for path, notebook in notebooks.items():
        path.write_bytes(students_copy(notebook, assignment))
    for name, source in assignment.data_files.items():
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        if name in assignment.settings.student_files and source.suffix == ".py":
            (target / name).write_text(_without_solutions(source, assignment), encoding="utf-8")
        else:
            shutil.copyfile(source, target / name)
    return [*notebooks, *(target / name for name in assignment.data_files)]


def students_copy(notebook: Notebook, assignment: Assignment) -> bytes:
    nodes = [node_of(cell, cell.released) for cell in notebook.cells]
    if hints := hint_cell(assignment.course, notebook):
        nodes.insert(_place_of_hints(notebook), _folded(hints))
    # Saved widgets hold the outputs of the instructor's run.
    metadata = {k: v for k, v in notebook.metadata.items() if k not in ("widgets", "celltoolbar")}
    metadata[ipynb.RELEASE_KEY] = {
        "assignment": assignment.name,
        "limits": msgspec.to_builtins(assignment.settings.limits),
    }
    return ipynb.encode(nodes, metadata, notebook.minor_version)


def _without_solutions(module: Path, assignment: Assignment) -> str:
    try:
        text = module.read_text(encoding="utf-8-sig")
        return regions.replace(text, regions.SOLUTION, assignment.config.stub("code"))
    except ValueError as error:
        raise InputError(f"Mend {module}: {error}.") from None


def _place_of_hints(notebook: Notebook) -> int:
    """With the code that opens the notebook, and in any case above the first answer."""
    cells = notebook.cells
    first = next(index for index, cell in enumerate(cells) if cell.is_code)
    return next(
        i for i in range(first, len(cells)) if cells[i].role == "answer" or not cells[i].is_code
    )


def _folded(source: str) -> dict[str, Any]:
    metadata = {"jupyter": {"source_hidden": True}, "cellView": "form", "editable": False}
    return ipynb.RawCell("code", source, "generated-hints", metadata).as_node()


def _holds_work(path: Path) -> bool:
    """Whether any answer differs from the stub whose checksum it carries."""
    try:
        answers = [cell for cell in ipynb.read(path).cells if cell.nbgrader.get("solution")]
        return any(checksum(cell.as_node()) != cell.nbgrader["checksum"] for cell in answers)
    except (UnreadableError, KeyError, TypeError, ValueError):
        return True
