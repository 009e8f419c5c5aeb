"""Goes through one notebook: runs its cells and its checks, and keeps what feedback may show."""

import copy
import json
from collections import defaultdict
from collections.abc import Container, Iterator

from autograder.course.version import digest
from autograder.intake.matching import is_unanswered
from autograder.intake.rebuild import Rebuilt
from autograder.judge import cells as in_notebook
from autograder.judge.failures import describe_failure, describe_stop
from autograder.judge.picture import Picture
from autograder.judge.plan import Plan
from autograder.judge.result import Check, Diagnosis, Shown
from autograder.judge.run import Ran, Run
from autograder.sandbox.limits import Stopped
from autograder.sandbox.link.briefing import Habits
from autograder.sandbox.messages import CellDone

# Long enough, for feedback, for the definitions above a loop that has already proved endless.
_SECOND_TIME = 1


class Marking:
    """With `show`, it keeps the cells' outputs. With `after`, it goes over a notebook again."""

    def __init__(
        self,
        plan: Plan,
        notebook: Rebuilt,
        run: Run,
        *,
        show: bool,
        after: "Marking | None",
    ) -> None:
        self.notebook = notebook
        self.checks: list[Check] = []
        self.shown: list[Shown] = []
        self.doubts: list[str] = []
        # pytest checks that have no verdict yet.
        self.waiting: set[str] = set()
        # Checks that raised something other than a verdict.
        self.broken: set[str] = set()
        # Cells that were cut short, by their place.
        self.stopped: dict[int, Stopped] = {}
        # Whether a cell other than a test would have shown something.
        self.muted = False
        # By test cell.
        self.habits: dict[str, Habits] = {}
        # By exercise.
        self.pictures: dict[str, Picture] = {}
        self.mistakes: dict[str, Diagnosis] = {}
        self._plan = plan
        self._run = run
        self._show = show
        self._after = after
        self._exercise: str | None = None
        self._tested: str | None = None

    def walk(self, left_out: Container[int] = ()) -> Iterator[str]:
        """Runs the cells, and yields each exercise at the place where its pytest checks belong."""
        cells = self.notebook.cells
        for index in range(len(cells)):
            self._take_cell(index, is_run=index not in left_out)
            if self._tested and (index + 1 == len(cells) or cells[index + 1].is_code_answer):
                yield self._tested

    def run_checks(self, checks: list[Check], *, public_only: bool = False) -> None:
        """With `public_only`, a check that comes to a hidden case is left out."""
        if not self._plan.suite or not self.notebook.file:
            self.checks += map(_not_handed_in, checks)
            return
        verdicts = self._plan.suite.run(checks, self._run, public_only=public_only)
        for check, broke_down, picture, diagnosis in verdicts:
            self.checks.append(check)
            if broke_down:
                self.broken.add(check.id)
            if picture:
                self.pictures.setdefault(str(check.exercise), picture)
            if diagnosis:
                self.mistakes.setdefault(str(check.exercise), diagnosis)

    def put_off(self, checks: list[Check]) -> None:
        """They keep their place, and earn nothing until they are settled."""
        self.checks += map(copy.copy, checks)
        self.waiting |= {check.id for check in checks}

    def passing_at_the_end(self) -> list[tuple[Check, set[str]]]:
        """Those that wait and pass now, each with the names that it used. This ends the run."""
        endless = {check.exercise for check in self.checks if check.status == "timeout"}
        checks = [c for c in self.checks if c.id in self.waiting and c.exercise not in endless]
        tried = list(self._plan.suite.run_in_place(checks, self._run)) if self._plan.suite else []
        for check, (verdict, _) in zip(checks, tried, strict=False):
            check.detail = verdict.detail  # for staff, should a second try settle it
        return [(verdict, names) for verdict, names in tried if not verdict.lost_points]

    def settle(self, verdict: Check) -> None:
        self.waiting.remove(verdict.id)
        self.checks = [verdict if check.id == verdict.id else check for check in self.checks]

    @property
    def losers(self) -> set[str | None]:
        """The exercises that have lost points."""
        return {check.exercise for check in self.checks if check.lost_points and not check.manual}

    def exercises_of(self, ids: Container[str]) -> set[str | None]:
        return {check.exercise for check in self.checks if check.id in ids}

    def losses(self, exercise: str) -> list[Check]:
        return [c for c in self.checks if c.exercise == exercise and c.lost_points and not c.manual]

    def diagnose(self, exercise: str) -> None:
        catalogues = self._plan.catalogues.get((self.notebook.name, exercise))
        if catalogues and self.notebook.file:
            from autograder.judge.diagnosis import diagnose

            if found := next(filter(None, (diagnose(c, self._run) for c in catalogues)), None):
                self.mistakes[exercise] = found

    def sum_up(self) -> None:
        """Put what was found on the checks and cells that it concerns."""
        self._account_for_broken_answers()
        self._account_for_empty_answers()
        order = list(dict.fromkeys(check.exercise for check in self.checks))
        self.checks.sort(key=lambda check: order.index(check.exercise))
        for exercise, found in self.mistakes.items():
            for check in self.losses(exercise):
                check.mistake, check.explanation, check.hint = found
        written = defaultdict(list)
        for shown in self.shown:
            if shown.cell.role in ("answer", "own"):
                written[shown.exercise].append((shown.cell.source, shown.cell.attachments))
        tasks = {cell.grade_id for cell in self.notebook.cells if cell.role == "task"}
        for check in self.checks:  # the work for a task may stand anywhere
            work = list(written.values()) if check.id in tasks else written.get(check.exercise)
            check.answer = digest((), json.dumps(work))[:16]
        for shown in self.shown:
            shown.picture = self.pictures.get(shown.cell.grade_id)

    def _take_cell(self, index: int, *, is_run: bool) -> None:
        name, cells = self.notebook.name, self.notebook.cells
        cell = cells[index]
        if cell.role in ("answer", "task"):
            self._exercise = cell.grade_id
        if cell.is_code_answer:
            self._tested = cell.grade_id
        shown = Shown(name, self._exercise, cell, place=index)
        if cell.role == "answer" and index and cells[index - 1].role in ("plain", "locked"):
            shown.task = cells[index - 1].source if cells[index - 1].type == "markdown" else ""
        is_theirs = cell.role in ("answer", "own")
        # What comes before the first answer is the same for everyone, so it is not drawn.
        is_of_interest = is_theirs or self._exercise is not None

        if not is_run:
            self.muted |= is_of_interest and cell.is_code and bool(cell.source.strip())
        elif cell.is_code and self.notebook.file:
            ran = self._run_cell(index, show=self._show and is_of_interest)
            self.muted |= is_of_interest and ran.done.muted and cell.role != "test"
            shown.outputs = ran.done.outputs if self._show else []
            if cell.role == "test":
                check = in_notebook.check_of(cell, name, self._tested)
                check, doubt = in_notebook.score_test_cell(check, ran, cells)
                check.forgeable = not self._run.is_outside(cell)
                self.checks.append(check)
                self.doubts += filter(None, [doubt])
                if ran.habits:
                    self.habits[cell.grade_id] = ran.habits
            elif ran.stop:
                shown.error = describe_stop(ran.stop)
            elif ran.done.failure:
                shown.error = describe_failure(ran.done.failure, cells)
        elif cell.role == "test":
            self.checks.append(_not_handed_in(in_notebook.check_of(cell, name, self._tested)))

        if cell.role != "test" and cell.points is not None:
            self._mark_by_hand(index)
        if is_theirs or shown.outputs or shown.error:
            self.shown.append(shown)

    def _run_cell(self, index: int, *, show: bool) -> Ran:
        known_stop = self._after.stopped.get(index) if self._after else None
        if known_stop and self.notebook.cells[index].role == "test":
            return Ran(CellDone([], None, None), known_stop)
        seconds = _SECOND_TIME if known_stop and self._show else None
        ran = self._run.run_cell(index, show=show, seconds=seconds)
        if ran.stop:
            ran.stop = self.stopped[index] = known_stop or ran.stop
        return ran

    def _mark_by_hand(self, index: int) -> None:
        cell = self.notebook.cells[index]
        check = in_notebook.check_of(cell, self.notebook.name, cell.grade_id)
        if not self.notebook.file:
            self.checks.append(_not_handed_in(check))
            return
        lost = cell.grade_id in self.notebook.lost_answers
        self.checks.append(
            in_notebook.score_manual_cell(check, self.notebook.cells, index, may_be_elsewhere=lost)
        )

    def _account_for_broken_answers(self) -> None:
        """A missing name is only the effect, if the cell that should define it failed."""
        for shown in self.shown:
            if shown.cell.role == "answer" and shown.error:
                for check in self.losses(shown.cell.grade_id):
                    if check.message.startswith("NameError"):
                        check.message = f"{shown.error}\nThat led to {check.message}"

    def _account_for_empty_answers(self) -> None:
        if not self.notebook.file:
            return
        for cell in self.notebook.cells:
            if cell.role != "answer" or not is_unanswered(cell):
                continue
            failed = [
                c for c in self.checks if c.exercise == cell.grade_id and c.status != "passed"
            ]
            if cell.grade_id in self.notebook.lost_answers:
                if failed:
                    self.doubts.append(f"The answer cell {cell.grade_id} was not found.")
            elif not any(s.cell.role == "own" and s.exercise == cell.grade_id for s in self.shown):
                for check in failed:
                    check.message = in_notebook.UNANSWERED


def _not_handed_in(check: Check) -> Check:
    return check.settled("not_run", "The notebook was not handed in.")
