"""Reads a pytest function's `check` mark."""

import inspect
import math

import pytest

from autograder.course.assignment import Assignment
from autograder.errors import InputError
from autograder.judge.result import Check


def check_of(item: pytest.Item, assignment: Assignment) -> Check:
    place = f"{item.name} in {item.path}"
    mark = item.get_closest_marker("check")
    try:
        exercise, points, notebook = _arguments(*mark.args, **mark.kwargs) if mark else _arguments()  # type: ignore[call-arg]
    except (TypeError, ValueError):
        raise InputError(f'Mark {place} with @pytest.mark.check("EXERCISE", points=N).') from None
    homes = [
        candidate.name
        for candidate in assignment.notebooks
        if notebook in (None, candidate.name)
        and any(cell.is_code_answer and cell.grade_id == exercise for cell in candidate.cells)
    ]
    if not homes:
        raise InputError(f"{place} tests {exercise!r}; use the grade_id of a code answer cell.")
    if len(homes) > 1:
        raise InputError(f"Several notebooks have {exercise!r}; add notebook=NAME to {place}.")
    check_id = item.nodeid.partition("::")[2]
    title = (inspect.getdoc(getattr(item, "function", None)) or check_id).partition("\n\n")[0]
    return Check(
        id=check_id,
        notebook=homes[0],
        exercise=exercise,
        title=" ".join(title.split()),
        points=points,
        hidden=True,
    )


def _arguments(
    exercise: str, points: float, notebook: str | None = None
) -> tuple[str, float, str | None]:
    if not 0 <= points < math.inf:
        raise ValueError(points)
    return exercise, float(points), notebook
