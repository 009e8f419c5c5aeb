"""Keeps hidden checks out of the feedback.

Code that has met a hidden input can pass it on in more ways than can be closed: a global, a file,
another process. So nothing of that run is shown. What a student reads comes from a second run,
in a fresh process, of only what they have been given.
"""

import msgspec

from autograder.intake.rebuild import Rebuilt
from autograder.judge.marking import Marking
from autograder.judge.plan import Plan

_HIDDEN_TEST = "A hidden test failed."
_HIDDEN_CASE = "This did not hold on a hidden case."
_ONLY_INSIDE = "This test fails when it is run apart from your notebook's own code."


def has_secrets(plan: Plan, notebook: Rebuilt) -> bool:
    has_checks = any(check.notebook == notebook.name for check in plan.pytest_checks)
    return has_checks or any(cell.has_hidden_tests for cell in notebook.cells)


def as_released(notebook: Rebuilt) -> Rebuilt:
    cells = [
        msgspec.structs.replace(cell, source=cell.released) if cell.has_hidden_tests else cell
        for cell in notebook.cells
    ]
    return msgspec.structs.replace(notebook, cells=cells)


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
