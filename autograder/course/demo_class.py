"""A made-up class: the solution, the blank, a damaged file, and each known mistake."""

import json
from pathlib import Path

from autograder.course.answers import Answers, blank_answers, wrong_answers
from autograder.course.assignment import Assignment, load_assignment
from autograder.course.locate import assignments_in
from autograder.course.notebook import Notebook
from autograder.course.starter import starter_course


def demo_assignment() -> Assignment:
    """The one with the most known mistakes has the most to show."""
    course = starter_course()
    assignments = (load_assignment(course, folder) for folder in assignments_in(course))
    return max(assignments, key=lambda assignment: len(wrong_answers(assignment)))


def write_demo_class(assignment: Assignment, folder: Path) -> None:
    (notebook,) = assignment.notebooks
    students = {"all-correct": {}, "blank": blank_answers(assignment)}
    students |= {f"{m.name}-in-{m.exercise}": m.answers for m in wrong_answers(assignment)}
    files = {student: _handed_in(notebook, answers) for student, answers in students.items()}
    files["damaged-file"] = files["all-correct"][:1000]
    folder.mkdir(parents=True, exist_ok=True)
    for student, text in files.items():
        (folder / f"{student}.ipynb").write_text(text)


def _handed_in(notebook: Notebook, answers: Answers) -> str:
    document = json.loads(notebook.path.read_bytes())
    cells = {cell.id: cell for cell in notebook.cells}
    document["cells"] = [node for node in document["cells"] if node["id"] in cells]
    for node in document["cells"]:
        cell = cells[node["id"]]
        given = cell.source if cell.role == "answer" else cell.released
        node["source"] = answers.get((notebook.name, cell.grade_id), given)
    return json.dumps(document, indent=1)
