"""One mistake costs marks once: an answer built on a wrong one is tried again on a right one.

The second try has solutions in its process, so nothing that it prints, raises or returns is shown.
"""

import re
from pathlib import Path

import msgspec

from autograder.course.answers import mended_answer
from autograder.course.notebook import Cell
from autograder.intake.rebuild import Rebuilt, is_unanswered
from autograder.judge.marking import Marking
from autograder.judge.plan import place_of_checks


def exercises_to_retry(first: Marking) -> dict[str, list[str]]:
    """Each exercise that lost points, with the wrong functions above that its code may use."""
    cells = first.notebook.cells
    wrong: list[str] = []
    retries = {}
    for index, cell in enumerate(cells):
        if not (cell.is_code_answer and first.losses(cell.grade_id)):
            continue
        if wrong and not is_unanswered(cell):
            theirs = [c for c in cells[: place_of_checks(cells, cell.grade_id)] if _is_theirs(c)]
            if used := _used(wrong, cells[index], theirs):
                retries[cell.grade_id] = used
        wrong += [name for _, name in cell.solutions]
    return retries


def mended_notebook(first: Marking, retries: dict[str, list[str]], course: Path) -> Rebuilt:
    """Each wrong answer is replaced once its own checks have run."""
    cells = first.notebook.cells
    failed = {check.id for check in first.checks if check.lost_points}
    mended: list[Cell] = []
    answer = None
    for index, cell in enumerate(cells[: place_of_checks(cells, list(retries)[-1])]):
        if cell.is_code_answer:
            if answer and first.losses(answer.grade_id):
                mended.append(Cell("answer", "code", mended_answer(course, answer)))
            answer = cell
        in_retry = answer and answer.grade_id in retries and cell.role in ("answer", "test")
        is_known_to_fail = index in first.stopped or cell.grade_id in failed
        if in_retry or cell.role == "answer" or not is_known_to_fail:
            mended.append(cell)
    return msgspec.structs.replace(first.notebook, cells=mended)


def merge(first: Marking, second: Marking, retries: dict[str, list[str]]) -> None:
    again = {check.id: check for check in second.checks}
    for place, check in enumerate(first.checks):
        if check.exercise in retries and check.lost_points and not check.manual:
            retried = again[check.id]
            if (retried.score or 0) > (check.score or 0) or not retried.lost_points:
                note = f"This holds once {' and '.join(retries[check.exercise])} is put right."
                settled = check.settled(retried.status, note, check.detail or check.message)
                first.checks[place] = msgspec.structs.replace(settled, score=retried.score)
    for exercise in retries:
        # These may show the earlier mistake, and not this exercise's own.
        first.pictures.pop(exercise, None)
        first.mistakes.pop(exercise, None)
    first.mistakes |= second.mistakes


def _is_theirs(cell: Cell) -> bool:
    return cell.is_code and cell.role in ("answer", "own")


def _used(names: list[str], answer: Cell, cells: list[Cell]) -> list[str]:
    """Those that the answer mentions, itself or through any word that another cell defines."""
    words = set(re.findall(r"\w+", answer.source))
    waiting = [cell for cell in cells if cell is not answer]
    while reached := [cell for cell in waiting if words & _defined_in(cell)]:
        waiting = [cell for cell in waiting if not any(cell is other for other in reached)]
        words.update(word for cell in reached for word in re.findall(r"\w+", cell.source))
    return [name for name in names if name in words]


def _defined_in(cell: Cell) -> set[str]:
    return set(re.findall(r"^(?:def +|class +|(?=\w+ *=))(\w+)", cell.source, re.MULTILINE))
