"""Tries the instructor's solution, once for the assignment, before any student's work.

That shows which checks cannot be trusted, and which test cells can leave the student's process.
"""

from collections.abc import Callable

import msgspec

from autograder.course.answers import blank_answers
from autograder.intake.rebuild import Rebuilt
from autograder.intake.submission import made_up
from autograder.judge.marking import Marking
from autograder.judge.placement import Placement, place
from autograder.judge.plan import Plan
from autograder.judge.result import Check
from autograder.sandbox.messages import Refusal

Mark = Callable[[Rebuilt, Placement], Marking]

_FAILS_OUTSIDE = "the solution passes it only there"
_UNPROVEN = "the solution fails it, so nothing shows that it can be moved"


class Unsound(msgspec.Struct):
    """A check that the solution fails."""

    check: Check
    broke_down: bool


class Survey(msgspec.Struct):
    # By the notebook's name.
    placements: dict[str, Placement] = msgspec.field(default_factory=dict)
    unsound: list[Unsound] = msgspec.field(default_factory=list)
    # What the sandbox refuses the instructor's own cells is no news in a student's run.
    refusals: set[Refusal] = msgspec.field(default_factory=set)

    def fault_of(self, check: Check) -> Unsound | None:
        key = check.notebook, check.id
        return next((it for it in self.unsound if (it.check.notebook, it.check.id) == key), None)


def survey(plan: Plan, mark: Mark) -> Survey:
    assignment, found = plan.assignment, Survey()
    solved = made_up("", assignment, {}).notebooks
    blanks = made_up("", assignment, blank_answers(assignment)).notebooks
    for notebook, solution, blank in zip(assignment.notebooks, solved, blanks, strict=True):
        inside: dict[str, str] = {}
        all_inside = None
        while True:
            placement = place(notebook, inside)
            marking = mark(solution, placement)
            more = {name: it.objection for name, it in marking.habits.items() if it.objection}
            if not more and _failures(marking):
                all_inside = all_inside or mark(solution, Placement())
                failed = (c.id for c in _failures(marking) if c.id in placement.outside)
                more = _to_blame(marking, all_inside, placement) or dict.fromkeys(failed, _UNPROVEN)
            for name, habits in marking.habits.items():
                placement.outside[name].brief.habits = habits
            more = more or _too_kind(mark, blank, placement)
            if not more:
                break
            inside |= more
        found.placements[notebook.name] = placement
        found.unsound += [Unsound(c, c.id in marking.broken) for c in _failures(marking)]
    return found


def _failures(marking: Marking) -> list[Check]:
    return [check for check in marking.checks if check.lost_points and not check.manual]


def _to_blame(marking: Marking, all_inside: Marking, placement: Placement) -> dict[str, str]:
    """The first check that does worse for the move, or else the nearest moved test above it."""
    scores = {check.id: (check.status, check.score) for check in all_inside.checks}
    ids = [check.id for check in marking.checks]
    for place_, check in enumerate(marking.checks):
        if check.lost_points and (check.status, check.score) != scores[check.id]:
            moved = [name for name in ids[: place_ + 1] if name in placement.outside]
            if moved:
                needs = f"{check.id} needs what it does there"
                return {moved[-1]: _FAILS_OUTSIDE if moved[-1] == check.id else needs}
    return {}


def _too_kind(mark: Mark, blank: Rebuilt, placement: Placement) -> dict[str, str]:
    if not placement.outside:
        return {}
    earned = {c.id: c.score for c in mark(blank, placement).checks if c.id in placement.outside}
    if not any(earned.values()):
        return {}
    return {
        check.id: "the blank would pass it anywhere else"
        for check in mark(blank, Placement()).checks
        if (earned.get(check.id) or 0) > (check.score or 0)
    }
