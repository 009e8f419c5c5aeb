"""Proves an assignment: its checks pass the solution and nothing that is known to be wrong."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import msgspec

from autograder.course.answers import blank_answers
from autograder.course.assignment import load_assignment
from autograder.course.leaks import leaks_of
from autograder.course.mistakes import reference_files, wrong_answer
from autograder.course.mutants import difference, mutants_of
from autograder.errors import GraderError, InputError
from autograder.intake.submission import made_up
from autograder.judge.diagnosis import name_of
from autograder.judge.judge import Judge
from autograder.judge.plan import Plan
from autograder.judge.rehearsal import Rehearsal
from autograder.judge.result import total
from autograder.sandbox.watch import Allowance
from autograder.wording import counted


class Finding(msgspec.Struct):
    claim: str
    # These fail the run.
    problems: list[str] = msgspec.field(default_factory=list)
    # These are for the instructor to judge.
    remarks: list[str] = msgspec.field(default_factory=list)


def validate(course: Path, folder: Path, seeds: int, python: str | None = None) -> list[Finding]:
    findings: list[Finding] = []
    try:
        plan = Plan.collect(load_assignment(course, folder, python))
        with contextlib.closing(Judge(plan, trusted=True)) as judge:
            findings += [_solution(plan, judge), _blank(plan, judge), placement_of(judge)]
            if not findings[0].problems:
                findings += _Exercises(plan, judge, seeds).findings()
        findings.append(_release(plan))
    except (InputError, GraderError) as error:
        findings.append(Finding("the assignment and its checks can be run", [str(error)]))
    return findings


def _solution(plan: Plan, judge: Judge) -> Finding:
    solved = judge.attempt(made_up("reference", plan.assignment, {}), show=True)
    checks = [check for check in solved.result.checks if not check.manual]
    problems = [f"{c.id}: {c.detail or c.message}" for c in checks if c.lost_points]
    # An ordinary cell may fail on purpose, to teach something.
    errors = [shown for shown in solved.cells if shown.error and shown.cell.grade_id]
    problems += [f"{s.cell.grade_id} in {s.notebook}: {s.error}" for s in errors]
    points = total([check.points for check in checks])
    return Finding(
        f"the solution earns all {points:g} automatic points",
        problems,
        plan.assignment.config.not_honoured,
    )


def _blank(plan: Plan, judge: Judge) -> Finding:
    blank = made_up("", plan.assignment, blank_answers(plan.assignment))
    earned = [check for check in judge.attempt(blank).result.checks if check.score]
    return Finding("the blank earns 0", [f"{c.id} gives it {c.score:g}" for c in earned])


def placement_of(judge: Judge) -> Finding:
    placements = judge.survey.placements
    inside = [
        f"{name} in {notebook} stays inside, and so can be forged: {reason}."
        for notebook, placement in placements.items()
        for name, reason in placement.inside.items()
    ]
    outside = sum(len(placement.outside) for placement in placements.values())
    claim = f"{outside} of {outside + len(inside)} test cells run outside the student's process"
    return Finding(claim, [], inside)


def _release(plan: Plan) -> Finding:
    return Finding("the release leaks nothing", list(leaks_of(plan.assignment)))


class _Exercises:
    """Goes through the instructor's notebooks, and tries each exercise where it stands."""

    def __init__(self, plan: Plan, judge: Judge, seeds: int) -> None:
        self._plan, self._judge, self._seeds = plan, judge, seeds
        self._unlucky: list[str] = []
        self._missed: list[str] = []
        self._misnamed: list[str] = []
        self._survivors: list[str] = []
        self._mistakes = self._mutants = 0

    def findings(self) -> Iterator[Finding]:
        for name, rehearsal in self._rehearsals():
            if not rehearsal.calibrate():
                cause = "fails when its checks are run a second time"
                self._unlucky.append(f"{rehearsal.answer.grade_id} {cause}")
                continue
            self._try_seeds(rehearsal)
            self._try_mistakes(name, rehearsal)
            self._try_mutants(name, rehearsal)
        yield Finding(f"the solution passes on {counted(self._seeds, 'more seed')}", self._unlucky)
        if self._mistakes:
            claim = f"all {self._mistakes} known mistakes lose points"
            yield Finding(
                claim if self._mistakes > 1 else "the known mistake loses points", self._missed
            )
            yield Finding("each known mistake gets its own name", self._misnamed)
        caught = self._mutants - len(self._survivors)
        yield Finding(f"{caught} of {self._mutants} mutants lose points", [], self._survivors)

    def _rehearsals(self) -> Iterator[tuple[str, Rehearsal]]:
        assignment = self._plan.assignment
        files = assignment.data_files
        if self._plan.catalogues:
            files = reference_files(assignment.course) | files
        limits = msgspec.structs.replace(assignment.settings.limits, total_seconds=1e6)
        for notebook in assignment.notebooks:
            run = self._judge.start(
                notebook.cells,
                files,
                self._judge.survey.placements[notebook.name],
                Allowance(limits),
            )
            with contextlib.closing(run):
                for index, cell in enumerate(notebook.cells):
                    if cell.is_code_answer:
                        rehearsal = Rehearsal(self._plan, notebook, run, index)
                        if rehearsal.is_checked:
                            yield notebook.name, rehearsal
                    if cell.is_code:
                        run.run_cell(index, show=False)

    def _try_seeds(self, rehearsal: Rehearsal) -> None:
        for seed in range(1, self._seeds + 1):
            if check := rehearsal.first_failure(rehearsal.answer.source, seed):
                self._unlucky.append(f"{check.id}, seed {seed}: {check.detail or check.message}")
                return

    def _try_mistakes(self, notebook: str, rehearsal: Rehearsal) -> None:
        for catalogue in self._plan.catalogues.get((notebook, rehearsal.answer.grade_id), ()):
            for mistake in catalogue.mistakes:
                self._mistakes += 1
                label = f"{mistake.form} in {catalogue.function}"
                if not rehearsal.first_failure(wrong_answer(rehearsal.answer, catalogue, mistake)):
                    self._missed.append(f"{label} keeps all its points")
                if name_of(catalogue.implementation(mistake), catalogue) != mistake.name:
                    self._misnamed.append(
                        f"{label} is not recognised; add a case on which it returns something, "
                        "and something else than the solution and the other mistakes do"
                    )

    def _try_mutants(self, notebook: str, rehearsal: Rehearsal) -> None:
        answer = rehearsal.answer
        for mutant in mutants_of(answer.source):
            self._mutants += 1
            if not rehearsal.first_failure(mutant):
                changes = difference(answer.source, mutant)
                self._survivors.append(
                    f"Keeps all points: {answer.grade_id} in {notebook}\n{changes}"
                )
