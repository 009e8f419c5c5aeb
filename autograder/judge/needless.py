"""Which cells a run can leave out, as neither a score nor the feedback depends on them."""

from autograder.course.names import names_in, reads_from_above
from autograder.course.notebook import Cell
from autograder.intake.rebuild import Rebuilt
from autograder.judge.plan import Plan, place_of_checks


def for_scores(plan: Plan, notebook: Rebuilt) -> set[int]:
    """Illustrations, and all below the last check."""
    cells = notebook.cells
    ends = [index + 1 for index, cell in enumerate(cells) if cell.role == "test"] + [
        place_of_checks(cells, cell.grade_id)
        for cell in cells
        if cell.is_code_answer and plan.checks_of(notebook.name, cell.grade_id)
    ]
    end = max(ends, default=0)
    return _unused_illustrations(cells[:end], end) | set(range(end, len(cells)))


def for_feedback(cells: list[Cell]) -> set[int]:
    """Illustrations above the first exercise. They are the same for everyone, and never shown."""
    starts = (index for index, cell in enumerate(cells) if cell.role in ("answer", "task"))
    return _unused_illustrations(cells, next(starts, 0))


def _unused_illustrations(cells: list[Cell], end: int) -> set[int]:
    """None of them if any other cell, a student's too, uses a name that they set."""
    places = {index for index, cell in enumerate(cells[:end]) if cell.is_illustration}
    bound = {name for index in places for it in names_in(cells[index].source) for name in it.binds}
    others = (cell for index, cell in enumerate(cells) if cell.is_code and index not in places)
    reads = (reads_from_above(names_in(cell.source)) for cell in others)
    return places if places and all(map(bound.isdisjoint, reads)) else set()
