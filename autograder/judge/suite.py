"""A long-lived pytest session: an assignment's checks, collected once and run for each student."""

import contextlib
import io
import os
import warnings
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from typing import Any, NamedTuple

import pytest
from _pytest.runner import runtestprotocol

from autograder.course.assignment import Assignment
from autograder.course.importing import make_importable
from autograder.errors import GraderError, InputError
from autograder.judge import plugin
from autograder.judge.diagnosis import diagnosis_of
from autograder.judge.failures import describe_stop, status_of
from autograder.judge.marks import check_of
from autograder.judge.picture import Picture, picture_of
from autograder.judge.result import Check, Diagnosis
from autograder.judge.run import Run
from autograder.judge.trial import StudentError, Trial

_MAX_MESSAGE = 2000
_UNUSED_PLUGINS = (
    "cacheprovider stepwise faulthandler logging warnings unraisableexception threadexception"
)
_VERDICTS = (AssertionError, StudentError, pytest.fail.Exception)


class Verdict(NamedTuple):
    check: Check
    # Whether the check raised something other than a failure.
    broke_down: bool = False
    picture: Picture | None = None
    diagnosis: Diagnosis | None = None


class Suite:
    def __init__(self, assignment: Assignment) -> None:
        self._seed = assignment.settings.seed
        self._errors: list[BaseException] = []
        self._broken_files: list[str] = []
        with _silence():
            self._session = self._start(assignment)
            items = self._session.perform_collect()
        if self._broken_files:
            raise GraderError(f"Mend the checks in {self._broken_files[0]}")
        self.checks = [check_of(item, assignment) for item in items]
        self._items = {check.id: item for check, item in zip(self.checks, items, strict=True)}
        cell_ids = {cell.grade_id for book in assignment.notebooks for cell in book.cells}
        for name, count in Counter(check.id for check in self.checks).items():
            if count > 1 or name in cell_ids:
                raise InputError(f"Two checks of {assignment.name} are called {name}; rename one.")

    def run(
        self,
        checks: Iterable[Check],
        run: Run,
        seed: int | None = None,
        *,
        public_only: bool = False,
    ) -> Generator[Verdict]:
        """Only a failure in `public` has a message. With `public_only`, that is safe to show,
        and a check that comes to a hidden case has no verdict.

        A fork costs more than most checks, so they share a branch for as long as none fails. What
        one leaves behind must not cost the next its points: a failure counts only in a fresh one.
        """
        with contextlib.closing(Trial(run, public_only=public_only)) as trial:
            for check in checks:
                was_used = trial.is_used
                verdict = self._run_one(check, trial, seed)
                if was_used and verdict and verdict.check.lost_points:
                    trial.close()
                    verdict = self._run_one(check, trial, seed)
                if verdict and verdict.check.lost_points:
                    trial.close()
                if verdict:
                    yield verdict

    def run_in_place(self, checks: Iterable[Check], run: Run) -> Iterator[tuple[Check, set[str]]]:
        """Each with the names that it has used. Only a pass counts, and the run is spent."""
        trial = Trial(run, in_place=True)
        for check in checks:
            verdict = self._run_one(check, trial, None)
            if trial.stop:
                return
            if verdict:
                yield verdict.check, trial.asked

    def _run_one(self, check: Check, trial: Trial, seed: int | None) -> Verdict | None:
        item = self._items[check.id]
        item.config.stash[plugin.TRIAL] = trial
        item.config.stash[plugin.SEED] = self._seed if seed is None else seed
        self._errors = []
        trial.begin_check()
        with _silence():
            item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
        for error in self._errors:
            if isinstance(error, GraderError):
                raise error
        if trial.stop:
            return Verdict(check.settled(status_of(trial.stop), describe_stop(trial.stop)))
        if trial.is_unfinished:
            return None
        if not self._errors:
            return Verdict(check.settled("passed"))
        error = self._errors[0]
        is_verdict = isinstance(error, _VERDICTS)
        told = (str(error) if is_verdict else f"{type(error).__name__}: {error}")[:_MAX_MESSAGE]
        told = told.encode(errors="replace").decode()
        if error is trial.public_error:
            attached = (picture_of(error), diagnosis_of(error)) if trial.public_only else ()
            return Verdict(check.settled("failed", told, told), not is_verdict, *attached)
        return Verdict(check.settled("failed", "", told), not is_verdict)

    def _start(self, assignment: Assignment) -> pytest.Session:
        make_importable(assignment.course)
        root = assignment.course
        if not assignment.folder.is_relative_to(root):
            root = assignment.folder
        options = [
            *("-c", os.devnull, f"--rootdir={root}", f"--confcutdir={root}", "-qs"),
            *("--import-mode=importlib", "--disable-plugin-autoload", "-p", plugin.__name__),
            *(f"-pno:{name}" for name in _UNUSED_PLUGINS.split()),
        ]
        try:
            config = pytest.Config.fromdictargs({}, [*options, *map(str, assignment.check_files)])
        except Exception as error:
            raise GraderError(f"Mend the checks of {assignment.name}: {error}") from None
        config.pluginmanager.register(self)
        config.hook.pytest_configure.call_historic(kwargs={"config": config})
        session = pytest.Session.from_config(config)
        config.hook.pytest_sessionstart(session=session)
        return session

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            lines = report.longreprtext.strip().splitlines()
            self._broken_files.append(f"{report.nodeid}: {lines[-1].removeprefix('E').strip()}")

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> bool:
        # With the session as the next item, its fixtures are kept and all others torn down.
        runtestprotocol(item, log=False, nextitem=self._session)  # type: ignore[arg-type]
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> pytest.TestReport:
        """Takes the place of pytest's own report, whose traceback costs more than the check."""
        if call.excinfo:
            self._errors.append(call.excinfo.value)
        outcome: Any = "failed" if call.excinfo else "passed"
        when: Any = call.when
        return pytest.TestReport(item.nodeid, item.location, {}, outcome, None, when)


@contextlib.contextmanager
def _silence() -> Iterator[None]:
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        yield
