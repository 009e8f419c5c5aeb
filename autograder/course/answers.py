"""Answers that no student wrote: the blank, and the course's known mistakes."""

import msgspec

from autograder.course.assignment import Assignment
from autograder.course.solutions import known_mistakes
from autograder.errors import InputError

# The source of answer cells, by notebook name and grade_id.
Answers = dict[tuple[str, str], str]


class Mistake(msgspec.Struct):
    name: str
    exercise: str
    answers: Answers


def blank_answers(assignment: Assignment) -> Answers:
    return {
        (notebook.name, cell.grade_id): cell.released
        for notebook in assignment.notebooks
        for cell in notebook.cells
        if cell.role == "answer"
    }


def wrong_answers(assignment: Assignment) -> list[Mistake]:
    mistakes = []
    for notebook in assignment.notebooks:
        for cell in notebook.cells:
            for module, function in cell.solutions:
                try:
                    known = known_mistakes(assignment.course, module, function)
                except ValueError as error:
                    raise InputError(f"The answer {cell.grade_id} {error}.") from None
                # The cell's other functions, if it has any, stay right.
                rest = f"{cell.source}\n\n\n" if len(cell.solutions) > 1 else ""
                mistakes += [
                    Mistake(name, cell.grade_id, {(notebook.name, cell.grade_id): rest + source})
                    for name, source in known.items()
                ]
    return mistakes
