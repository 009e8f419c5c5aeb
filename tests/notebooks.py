"""Builds notebooks in nbgrader's format, and the copies that students hand in."""

import copy
import json
import textwrap


def code(source, **flags):
    cell = {**markdown(source, **flags), "cell_type": "code"}
    return cell | {"outputs": [], "execution_count": None}


def markdown(source, **flags):
    defaults = {"schema_version": 3, "grade": False, "solution": False, "locked": False}
    metadata = {"nbgrader": defaults | flags} if flags else {}
    source = textwrap.dedent(source).strip("\n")
    return {"cell_type": "markdown", "source": source, "metadata": metadata}


def answer(name, source):
    return code(source, grade_id=name, solution=True)


def graded(name, source, points=1):
    return code(source, grade_id=name, grade=True, locked=True, points=points)


def locked(name, source):
    return code(source, grade_id=name, locked=True)


def written(name, source, points=1):
    return markdown(source, grade_id=name, grade=True, solution=True, points=points)


def save(path, cells, **metadata):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    document = {"cells": cells, "metadata": {"kernelspec": kernel} | metadata}
    path.parent.mkdir(parents=True, exist_ok=True)
    minor = 5 if cells and all("id" in cell for cell in cells) else 4
    path.write_text(json.dumps(document | {"nbformat": 4, "nbformat_minor": minor}, indent=1))
    return path


def cells_of(path):
    return json.loads(path.read_bytes())["cells"]


def grade_id(cell):
    return cell["metadata"].get("nbgrader", {}).get("grade_id")


def filled(cells, **sources):
    """A copy of the cells, with new source in those named by their grade_id."""
    assert set(sources) <= set(map(grade_id, cells))
    cells = copy.deepcopy(cells)
    for cell in cells:
        if grade_id(cell) in sources:
            cell["source"] = textwrap.dedent(sources[grade_id(cell)]).strip("\n")
    return cells


def without_experiments(cells):
    """A released notebook's own figures take most of its time. A deleted cell would be put back."""
    return [
        cell | {"source": "pass"} if cell["cell_type"] == "code" and not grade_id(cell) else cell
        for cell in cells
    ]
