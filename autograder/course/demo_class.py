"""A made-up class: the students that the shipped course describes, a blank and a damaged file."""

import tomllib
from pathlib import Path

from autograder.course import ipynb
from autograder.course.assignment import Assignment, load_assignment
from autograder.course.nodes import node_of
from autograder.course.notebook import Notebook
from autograder.course.solutions import PACKAGE
from autograder.course.starter import DEMO_CLASS, starter_course


def write_demo_class(folder: Path) -> Assignment:
    course = starter_course()
    demo = tomllib.loads((course / PACKAGE / DEMO_CLASS).read_text())
    assignment = load_assignment(course, course / "assignments" / demo["assignment"])
    (notebook,) = assignment.notebooks
    files = {
        student: _handed_in(notebook, {k: v.replace(*edit) for k, v in demo["answers"].items()})
        for student, edit in demo["students"].items()
    }
    files["blank"] = _handed_in(notebook, {})
    files["damaged-file"] = files["blank"][:1000]
    folder.mkdir(parents=True, exist_ok=True)
    for student, text in files.items():
        (folder / f"{student}.ipynb").write_bytes(text)
    return assignment


def _handed_in(notebook: Notebook, answers: dict[str, str]) -> bytes:
    nodes = [node_of(cell, answers.get(cell.grade_id, cell.released)) for cell in notebook.cells]
    return ipynb.encode(nodes, notebook.metadata, notebook.minor_version)
