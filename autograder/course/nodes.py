"""A cell as nbgrader's own tools expect it in a file: locked, and with its checksum.

Importing nbgrader for this would take seconds. A test keeps the two in step.
"""

import hashlib
from typing import Any

from autograder.course.ipynb import RawCell
from autograder.course.notebook import SCHEMA_VERSION, Cell

_OF_A_RUN = ("collapsed", "scrolled", "execution")


def node_of(cell: Cell, source: str) -> dict[str, Any]:
    """With `source` in it, and only the pictures that this shows."""
    metadata = {key: value for key, value in cell.metadata.items() if key != "nbgrader"}
    pictures = cell.attachments if isinstance(cell.attachments, dict) else None
    if pictures and source != cell.source:
        pictures = {name: it for name, it in pictures.items() if f"attachment:{name}" in source}
    node = RawCell(cell.type, source, cell.id, metadata, pictures).as_node()
    for key in _OF_A_RUN if cell.type == "code" else ():
        metadata.pop(key, None)
    if cell.grade_id:
        metadata["nbgrader"] = flags = _flags(cell)
        metadata["deletable"] = False
        if cell.role != "answer":
            metadata["editable"] = False
        flags["checksum"] = checksum(node)
    return node | {"metadata": metadata}


def checksum(node: dict[str, Any]) -> str:
    flags = node["metadata"]["nbgrader"]
    is_graded, is_answer = bool(flags.get("grade")), bool(flags.get("solution"))
    parts = [node["source"], node["cell_type"], is_graded, is_answer, not is_answer]
    parts += [flags["grade_id"], *([float(flags["points"])] if is_graded else [])]
    return hashlib.md5("".join(map(str, parts)).encode(), usedforsecurity=False).hexdigest()


def _flags(cell: Cell) -> dict[str, Any]:
    theirs = cell.metadata.get("nbgrader", {})
    flags = {
        "schema_version": SCHEMA_VERSION,
        "grade_id": cell.grade_id,
        "cell_type": cell.type,
        "grade": cell.points is not None and cell.role != "task",
        "solution": cell.role == "answer",
        "locked": bool(theirs.get("locked")),
    }
    if cell.role == "task" or "task" in theirs:
        flags["task"] = cell.role == "task"
    return flags if cell.points is None else flags | {"points": cell.points}
