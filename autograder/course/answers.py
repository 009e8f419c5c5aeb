"""Answers that no student wrote: the blank, and the solution."""

import functools
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.course.notebook import Cell
from autograder.course.solutions import enclosed, source_of

# The source of answer cells, by notebook name and grade_id.
Answers = dict[tuple[str, str], str]


def blank_answers(assignment: Assignment) -> Answers:
    return {
        (notebook.name, cell.grade_id): cell.released
        for notebook in assignment.notebooks
        for cell in notebook.cells
        if cell.role == "answer"
    }


def mended_answer(course: Path, answer: Cell) -> str:
    """Puts the solution in the place of the student's functions, and leaves their helpers be."""
    return "\n".join(_enclosed_solution(course, *solution) for solution in answer.solutions)


@functools.cache
def _enclosed_solution(course: Path, module: str, name: str) -> str:
    return enclosed(source_of(course, [(module, name)]), name, name)
