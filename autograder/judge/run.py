"""One notebook's cells, run in order. A cell that kills the process costs only itself."""

import contextlib
from collections.abc import Callable, Container, Iterator, Mapping
from typing import NamedTuple

import msgspec

from autograder.course.names import words_in
from autograder.course.notebook import Cell
from autograder.judge.placement import Outside
from autograder.sandbox.limits import Stopped
from autograder.sandbox.link.briefing import Habits
from autograder.sandbox.messages import CellDone, Examine, RunCell, Serve
from autograder.sandbox.process import GuestProcess
from autograder.sandbox.watch import Allowance

_RESEED = "__import__('autograder.sandbox.guest.randomness', fromlist=['']).reseed({})"


class Ran(msgspec.Struct):
    done: CellDone
    stop: Stopped | None = None
    # From the examiner.
    doubt: str = ""
    habits: Habits | None = None


class Starters(NamedTuple):
    student: Callable[[], GuestProcess]
    examiner: Callable[[], GuestProcess]
    # Whether a function's code means the same there.
    is_our_python: bool
    allowance: Allowance


class Run:
    """The test cells in `outside` run in an examiner, and all others in the student's process."""

    def __init__(self, cells: list[Cell], outside: Mapping[str, Outside], start: Starters) -> None:
        self.cells = cells
        self.is_our_python = start.is_our_python
        # The places of the cells that are run for the feedback alone.
        self.aside: Container[int] = ()
        self._outside = outside
        self._start = start
        self._student: GuestProcess | None = None
        self._examiner: GuestProcess | None = None
        self._survived: list[int] = []

    def run_cell(self, index: int, *, show: bool, seconds: float | None = None) -> Ran:
        try:
            process = self.process()
            with self._charging_for(index):
                ran = self._run(process, index, show=show, seconds=seconds)
        except Stopped as stop:
            return Ran(CellDone([], None, None), stop)
        self._survived.append(index)
        return ran

    def process(self) -> GuestProcess:
        """The student's process. After a crash it is a new one, brought to the same state."""
        while not (self._student and self._student.alive) or (
            self._examiner and not self._examiner.alive
        ):
            self.close()
            self._student = self._start.student()
            for index in self._survived:
                try:
                    with self._charging_for(index):
                        self._run(self._student, index, show=False)
                except Stopped:
                    self._survived.remove(index)
                    self._student.close()
                    break
        return self._student

    def branch(self, cells: list[Cell], seconds: float | None, seed: int | None) -> "Run":
        """Goes on from here with other cells, and leaves this run as it is."""

        def branch_of(process: GuestProcess) -> GuestProcess:
            branch = process.branch(seconds)
            if seed is not None:
                branch.run_cell(-1, _RESEED.format(seed), show=False)
            return branch

        start = self._start._replace(
            student=lambda: branch_of(self.process()), examiner=lambda: branch_of(self._examining())
        )
        return Run(cells, self._outside, start)

    def close(self) -> None:
        for process in (self._student, self._examiner):
            if process:
                process.close()
        self._student = self._examiner = None

    @contextlib.contextmanager
    def _charging_for(self, index: int) -> Iterator[None]:
        allowance = self._start.allowance
        with allowance.for_feedback() if index in self.aside else contextlib.nullcontext():
            allowance.require_time()  # a step that is refused would cost the process
            yield

    def _examining(self) -> GuestProcess:
        self._examiner = self._examiner or self._start.examiner()
        return self._examiner

    def _run(
        self, student: GuestProcess, index: int, *, show: bool, seconds: float | None = None
    ) -> Ran:
        cell = self.cells[index]
        if not self.is_outside(cell):
            done = student.run_cell(index, cell.source, show=show, seconds=seconds)
            return Ran(done, student.interruption())
        earlier, later = (
            words_in(it.source for it in part if it.is_code and not self.is_outside(it))
            for part in (self.cells[:index], self.cells[index:])
        )
        brief, before, after = self._outside[cell.grade_id].for_notebook(earlier, later)
        test = Examine(RunCell(index, cell.source, -1), brief)
        examined = student.run_test(self._examining(), test, Serve(-1, before, after), show=show)
        return Ran(examined.done, student.interruption(), examined.doubt, examined.habits)

    def is_outside(self, cell: Cell) -> bool:
        return cell.role == "test" and cell.grade_id in self._outside
