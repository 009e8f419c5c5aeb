"""Grades one submission after another, with one warm process."""

import contextlib
import functools
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import msgspec

from autograder.course.notebook import Cell
from autograder.errors import GraderError, UnreadableError
from autograder.intake.hand_in import HandIn
from autograder.intake.lateness import penalty
from autograder.intake.rebuild import Rebuilt
from autograder.intake.submission import NothingHandedIn, Submission, read_submission
from autograder.judge.marking import Marking
from autograder.judge.placement import Placement
from autograder.judge.plan import Plan
from autograder.judge.result import NOTHING, Graded, Result, total, unscored
from autograder.judge.rounds import Rounds
from autograder.judge.run import Run, Starters
from autograder.judge.survey import Survey, survey
from autograder.sandbox.confinement import host_can_confine, require_confinement
from autograder.sandbox.process import start_process
from autograder.sandbox.warm import WarmProcess
from autograder.sandbox.watch import Allowance, Watch

_REFUSALS = {
    "access": "The code tried for a file, a program or the network, which grading does not allow.",
    "package": "The code imports a package that is not installed for grading.",
}


class Judge:
    """`trusted` work, the user's own, also runs on a host that cannot confine it.

    With `once`, it starts sooner, as it prepares nothing for later runs.
    """

    def __init__(
        self, plan: Plan, secrets: Iterable[Path] = (), *, trusted: bool = False, once: bool = False
    ) -> None:
        if not trusted:
            require_confinement()
        self.plan = plan
        assignment = plan.assignment
        cells = [cell for notebook in assignment.notebooks for cell in notebook.cells]
        self._start_warm = functools.partial(
            WarmProcess,
            assignment.imports,
            [assignment.course, assignment.config.root, assignment.folder, *secrets],
            assignment.settings.limits,
            assignment.settings.python,
            confined=not trusted or host_can_confine(),
            cells=[] if once else [cell.released for cell in cells if cell.is_code],
        )
        self._warm = self._start_warm()

    @functools.cached_property
    def survey(self) -> Survey:
        """A judge can be given another's, by assignment."""
        assignment, refusals = self.plan.assignment, set()

        def mark(notebook: Rebuilt, placement: Placement) -> Marking:
            allowance = Allowance(assignment.settings.limits)
            marking = self._rounds(notebook, assignment.data_files, placement, allowance).survey()
            refusals.update(allowance.refusals)
            return marking

        with self._restarting_on_error():
            return msgspec.structs.replace(survey(self.plan, mark), refusals=refusals)

    def grade(self, hand_in: HandIn) -> Graded:
        """Tries twice, since one of its processes may have been killed from outside."""
        limits = self.plan.assignment.settings.limits
        graded = self._grade(hand_in, allowance := Allowance(limits))
        is_in_doubt = allowance.was_killed or graded.result.status == "grader_error"
        if is_in_doubt:
            graded = self._grade(hand_in, Allowance(limits))
        graded.result.submitted_at = hand_in.time
        if hand_in.seconds_late and graded.result.score:
            self._take_penalties(graded.result, hand_in.seconds_late)
        return graded

    def _take_penalties(self, result: Result, seconds_late: float) -> None:
        config = self.plan.assignment.config
        for name in dict.fromkeys(check.notebook for check in result.checks):
            score = total([check.score or 0 for check in result.checks if check.notebook == name])
            result.late_penalties[name] = penalty(config, result.student, score, seconds_late)
        result.add_up()

    def _grade(self, hand_in: HandIn, allowance: Allowance) -> Graded:
        try:
            submission = read_submission(hand_in, self.plan.assignment)
            with self._restarting_on_error():
                return self._grade_fairly(submission, allowance)
        except NothingHandedIn:
            return unscored(self.plan.max_score, hand_in.student, "missing", NOTHING)
        except UnreadableError as error:
            return unscored(self.plan.max_score, hand_in.student, "unreadable", str(error))
        except Exception as error:
            cause = (
                str(error) if isinstance(error, GraderError) else f"The grader failed: {error!r}"
            )
            return unscored(self.plan.max_score, hand_in.student, "grader_error", cause)

    def attempt(self, submission: Submission, *, show: bool = False) -> Graded:
        """Run the checks, and take them at their word."""
        markings = self._mark(
            submission, Allowance(self.plan.assignment.settings.limits), show=show
        )
        return self._sum_up(submission, markings, [])

    def start(
        self,
        cells: list[Cell],
        files: Mapping[str, Path],
        placement: Placement,
        allowance: Allowance | None = None,
    ) -> Run:
        assignment = self.plan.assignment
        watch = Watch(allowance or Allowance(assignment.settings.limits))
        start = Starters(
            functools.partial(start_process, self._warm.students, files, watch),
            functools.partial(
                start_process, self._warm.examiners, assignment.provided_files, watch
            ),
            is_our_python=assignment.settings.python is None,
            allowance=watch.allowance,
        )
        return Run(cells, placement.outside, start)

    def close(self) -> None:
        self._warm.close()

    @contextlib.contextmanager
    def _restarting_on_error(self) -> Iterator[None]:
        try:
            yield
        except Exception:
            self._warm.close()  # its state is unknown, and the next student needs a sound one
            self._warm = self._start_warm()
            raise

    def _grade_fairly(self, submission: Submission, allowance: Allowance) -> Graded:
        """A check that the instructor's own solution fails is no evidence against a student."""
        markings = self._mark(submission, allowance, show=True)
        doubts = []
        for marking in markings:
            for check in marking.checks:
                if not check.lost_points or not (fault := self.survey.fault_of(check)):
                    continue
                cause = (
                    f"The instructor's solution fails {check.id} too; run `autograder validate`."
                )
                if check.id in marking.broken and fault.broke_down:
                    return unscored(self.plan.max_score, submission.student, "grader_error", cause)
                doubts.append(cause)
        if any(check.lost_points and not check.manual for it in markings for check in it.checks):
            self._warm.require_disk_space()
            doubts += [_REFUSALS[it] for it in sorted(allowance.refusals - self.survey.refusals)]
        return self._sum_up(submission, markings, doubts)

    def _mark(self, submission: Submission, allowance: Allowance, *, show: bool) -> list[Marking]:
        markings = []
        for notebook in submission.notebooks:
            placement = self.survey.placements.get(notebook.name, Placement())
            rounds = self._rounds(notebook, submission.files, placement, allowance)
            markings.append(rounds.mark(show=show))
        if allowance.seconds <= 0:
            markings[-1].doubts.append("The submission ran out of time before all checks had run.")
        return markings

    def _rounds(
        self,
        notebook: Rebuilt,
        files: Mapping[str, Path],
        placement: Placement,
        allowance: Allowance,
    ) -> Rounds:
        def start(cells: list[Cell], placement: Placement) -> Run:
            return self.start(cells, files, placement, allowance)

        return Rounds(self.plan, notebook, placement, allowance, start)

    def _sum_up(self, submission: Submission, markings: list[Marking], doubts: list[str]) -> Graded:
        checks = [check for marking in markings for check in marking.checks]
        doubts = submission.doubts + [d for marking in markings for d in marking.doubts] + doubts
        result = Result(
            student=submission.student,
            max_score=self.plan.max_score,
            status="review" if doubts else "graded",
            message=" ".join(dict.fromkeys(doubts)),
            files=[notebook.file for notebook in submission.notebooks if notebook.file],
            repairs=[repair for notebook in submission.notebooks for repair in notebook.repairs],
            checks=checks,
        )
        result.add_up()
        return Graded(result, [shown for marking in markings for shown in marking.shown])
