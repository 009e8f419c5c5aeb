"""The checks that stand inside a notebook: test cells, and answers that a person marks."""

import math
import re

import msgspec

from autograder.course.notebook import Cell
from autograder.judge.failures import describe_failure, describe_stop, status_of
from autograder.judge.result import Check
from autograder.judge.run import Ran

UNANSWERED = "This exercise has not been answered."

_OPENING_REMARK = re.compile(r'\s*(?:"""\s*|\'\'\'\s*|#+[ \t]*)([^\n]*?)(?:"""|\'\'\'|\n|$)')


def check_of(cell: Cell, notebook: str, exercise: str | None) -> Check:
    title = "Marked by a person"
    if cell.role == "test":
        public = cell.released if cell.has_hidden_tests else cell.source
        remark = _OPENING_REMARK.match(public)
        title = (remark[1].strip() if remark else "") or cell.grade_id
    return Check(
        id=cell.grade_id,
        notebook=notebook,
        exercise=exercise,
        title=title,
        points=cell.points or 0.0,
        manual=cell.role != "test",
        hidden=cell.has_hidden_tests,
    )


def score_test_cell(check: Check, ran: Ran, cells: list[Cell]) -> tuple[Check, str]:
    """The scored check, and a reason for a person to look at it, if there is one."""
    if ran.stop:
        return check.settled(status_of(ran.stop), describe_stop(ran.stop)), ""
    if failure := ran.done.failure:
        told, in_full = (describe_failure(failure, cells, for_staff=it) for it in (False, True))
        doubt = f"The test {check.id} {ran.doubt}." if ran.doubt else ""
        return check.settled("failed", told, in_full), doubt

    # As in nbgrader, a cell that ends in a number from 0 up gives that many points.
    given = ran.done.number_shown
    if given is None or not given >= 0 or math.isclose(given, check.points):
        return check.settled("passed"), ""
    if given > check.points:
        doubt = f"The test {check.id} gave more than its {check.points:g} points."
        return check.settled("failed", doubt, f"It ended in the number {given:g}."), doubt
    message = f"The test gave {given:g} of {check.points:g} points."
    settled = check.settled("partial" if given else "failed", message)
    return msgspec.structs.replace(settled, score=given), ""


def score_manual_cell(
    check: Check, cells: list[Cell], index: int, *, may_be_elsewhere: bool
) -> Check:
    cell = cells[index]
    # Students often leave the stub and write in a new cell below it.
    below = cells[index + 1 : index + 2]
    may_be_elsewhere |= any(other.role == "own" for other in below)
    if cell.role == "answer" and cell.is_as_released(cell.source) and not may_be_elsewhere:
        return check.settled("failed", UNANSWERED)
    return check.settled("pending", "A person will mark this.")
