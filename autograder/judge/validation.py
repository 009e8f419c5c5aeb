"""Proves an assignment: full marks for the solution, none for the blank, fewer for a mistake."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import msgspec

from autograder.course.answers import Answers, blank_answers, wrong_answers
from autograder.course.assignment import load_assignment
from autograder.errors import GraderError, InputError
from autograder.intake.submission import made_up
from autograder.judge.judge import Judge
from autograder.judge.plan import Plan
from autograder.judge.result import Check, total


class Finding(msgspec.Struct):
    claim: str
    problems: list[str]


def validate(course: Path, folder: Path) -> Iterator[Finding]:
    try:
        yield from _findings(Plan.collect(load_assignment(course, folder)))
    except (InputError, GraderError) as error:
        yield Finding("the assignment and its checks can be run", [str(error)])


def _findings(plan: Plan) -> Iterator[Finding]:
    assignment = plan.assignment
    with contextlib.closing(Judge(plan, trusted=True)) as judge:

        def checks_of(answers: Answers) -> list[Check]:
            result = judge.attempt(made_up("", assignment, answers)).result
            return [check for check in result.checks if not check.manual]

        solved = judge.attempt(made_up("reference", assignment, {}), show=True)
        checks = [check for check in solved.result.checks if not check.manual]
        problems = [f"{c.id}: {c.detail or c.message}" for c in checks if c.lost_points]
        # An ordinary cell may fail on purpose, to teach something.
        errors = [shown for shown in solved.cells if shown.error and shown.cell.grade_id]
        problems += [f"{s.cell.grade_id} in {s.notebook}: {s.error}" for s in errors]
        points = total([check.points for check in checks])
        yield Finding(f"the solution earns all {points:g} automatic points", problems)

        earned = [check for check in checks_of(blank_answers(assignment)) if check.score]
        yield Finding("the blank earns 0", [f"{c.id} gives it {c.score:g}" for c in earned])

        if mistakes := wrong_answers(assignment):
            missed = [
                f"{mistake.name} in {mistake.exercise} keeps all its points"
                for mistake in mistakes
                if not any(
                    check.points and check.lost_points and check.exercise == mistake.exercise
                    for check in checks_of(mistake.answers)
                )
            ]
            yield Finding(f"all {len(mistakes)} known mistakes lose points", missed)
