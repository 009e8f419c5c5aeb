"""Keeps hidden checks out of the feedback.

Code that has met a hidden input can pass it on in more ways than can be closed: a global, a file,
another process. So all that a student reads comes from a run that has not met one so far.
"""

import msgspec

from autograder.intake.rebuild import Rebuilt
from autograder.judge.marking import Marking

_HIDDEN_TEST = "A hidden test failed."
_HIDDEN_CASE = "This did not hold on a hidden case."
_ONLY_INSIDE = "This test fails when it is run apart from your notebook's own code."


def as_released(notebook: Rebuilt) -> Rebuilt:
    cells = [
        msgspec.structs.replace(cell, source=cell.released) if cell.has_hidden_tests else cell
        for cell in notebook.cells
    ]
    return msgspec.structs.replace(notebook, cells=cells)


def settle(scored: Marking, again: Marking, *, is_public: bool) -> None:
    """Take the verdicts that `scored` waits for, and their messages only from a public run."""
    for check in again.checks:
        if check.id not in scored.waiting:
            continue
        if is_public and check.failed_with_message:
            check.hidden = False
        elif check.status == "failed":
            check.message = _HIDDEN_CASE
        scored.settle(check)
    scored.broken |= again.broken


def adopt(scored: Marking, shown: Marking) -> None:
    """The scores stay as they are. All that the student reads is taken from `shown`."""
    scored.shown, scored.pictures, scored.mistakes = shown.shown, shown.pictures, shown.mistakes
    public = {check.id: check for check in shown.checks if check.failed_with_message}
    cells = {cell.grade_id: cell for cell in scored.notebook.cells}
    for check in scored.checks:
        if check.status != "failed" or check.manual:
            continue
        if check.id in public:
            told, check.hidden = public[check.id].message, False
        elif check.id in cells:
            told = _HIDDEN_TEST if cells[check.id].has_hidden_tests else _ONLY_INSIDE
        else:
            told = _HIDDEN_CASE
        check.message = told
