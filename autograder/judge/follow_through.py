"""One mistake costs marks once: an answer built on a wrong one is tried again on a right one.

The second try has solutions in its process, so nothing that it prints, raises or returns is shown.
"""

from pathlib import Path

import msgspec

from autograder.course.answers import mended_answer
from autograder.course.names import defined_in, words_in
from autograder.course.notebook import Cell
from autograder.intake.matching import is_unanswered
from autograder.intake.rebuild import Rebuilt
from autograder.judge.marking import Marking
from autograder.judge.plan import place_of_checks


def exercises_to_retry(first: Marking) -> dict[str, list[Cell]]:
    """Each exercise that lost points, with the answers above it that its code may use.

    A right one counts too, since it may return a list where this one expects an array.
    """
    retries = {}
    for cell in (cell for cell in first.notebook.cells if cell.is_code_answer):
        if first.losses(cell.grade_id) and not is_unanswered(cell):
            used = _answers_used(first.notebook.cells, cell.grade_id)
            if _any_wrong(used, first) or (used and cell.grade_id not in first.mistakes):
                retries[cell.grade_id] = used
    return retries


def builds_on_a_wrong_answer(first: Marking, exercise: str | None) -> bool:
    """Then only the second try can name the exercise's own mistake."""
    return _any_wrong(_answers_used(first.notebook.cells, exercise), first)


def mended_notebook(first: Marking, retries: dict[str, list[Cell]], course: Path) -> Rebuilt:
    """Each answer that is used is replaced once its own checks have run."""
    cells = first.notebook.cells
    failed = {check.id for check in first.checks if check.lost_points}
    mended: list[Cell] = []
    answer = None
    for index, cell in enumerate(cells[: place_of_checks(cells, list(retries)[-1])]):
        if cell.is_code_answer:
            if answer and any(answer in used for used in retries.values()):
                mended.append(Cell("answer", "code", mended_answer(course, answer)))
            answer = cell
        in_retry = answer and answer.grade_id in retries and cell.role in ("answer", "test")
        is_known_to_fail = index in first.stopped or cell.grade_id in failed
        if in_retry or cell.role == "answer" or not is_known_to_fail:
            mended.append(cell)
    return msgspec.structs.replace(first.notebook, cells=mended)


def merge(first: Marking, second: Marking, retries: dict[str, list[Cell]]) -> None:
    again = {check.id: check for check in second.checks}
    for place, check in enumerate(first.checks):
        if check.exercise in retries and check.lost_points and not check.manual:
            retried = again[check.id]
            if (retried.score or 0) > (check.score or 0) or not retried.lost_points:
                names = " and ".join(answer.grade_id for answer in retries[check.exercise])
                note = f"This holds with the course's own {names} in the place of yours."
                settled = check.settled(retried.status, note, check.detail or check.message)
                first.checks[place] = msgspec.structs.replace(
                    settled, score=retried.score, hidden=retried.hidden
                )
                first.waiting.discard(check.id)
    for exercise, used in retries.items():
        if _any_wrong(used, first) or not first.losses(exercise):
            # These may show the earlier mistake, and not this exercise's own.
            first.pictures.pop(exercise, None)
            first.mistakes.pop(exercise, None)
    first.mistakes |= second.mistakes


def _any_wrong(answers: list[Cell], first: Marking) -> bool:
    return any(c.id not in first.waiting for it in answers for c in first.losses(it.grade_id))


def _answers_used(cells: list[Cell], exercise: str | None) -> list[Cell]:
    so_far = cells[: place_of_checks(cells, exercise)]
    *above, answer = (cell for cell in so_far if cell.is_code_answer)
    if not any(cell.solutions for cell in above):
        return []
    words = _words_reached(answer, [cell for cell in so_far if _is_theirs(cell)])
    return [cell for cell in above if any(name in words for _, name in cell.solutions)]


def _is_theirs(cell: Cell) -> bool:
    return cell.is_code and cell.role in ("answer", "own")


def _words_reached(answer: Cell, cells: list[Cell]) -> set[str]:
    """Those of the answer, and of each cell that defines one of them."""
    words = words_in([answer.source])
    waiting = [cell for cell in cells if cell is not answer]
    while reached := [cell for cell in waiting if words & defined_in(cell.source)]:
        waiting = [cell for cell in waiting if not any(cell is other for other in reached)]
        words |= words_in(cell.source for cell in reached)
    return words
