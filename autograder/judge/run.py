"""One notebook's cells, run in order. A cell that kills the process costs only itself."""

from collections.abc import Callable

import msgspec

from autograder.course.notebook import Cell
from autograder.sandbox.limits import Stopped
from autograder.sandbox.messages import CellDone
from autograder.sandbox.process import StudentProcess


class Ran(msgspec.Struct):
    done: CellDone
    stop: Stopped | None


class Run:
    def __init__(self, cells: list[Cell], start: Callable[[], StudentProcess]) -> None:
        self.cells = cells
        self._start = start
        self._process: StudentProcess | None = None
        self._survived: list[int] = []

    def run_cell(self, index: int, *, show: bool) -> Ran:
        try:
            ran = Ran(*self._run(self.process(), index, show=show))
        except Stopped as stop:
            return Ran(CellDone([], None, None), stop)
        self._survived.append(index)
        return ran

    def process(self) -> StudentProcess:
        """The student's process. After a crash it is a new one, brought to the same state."""
        while self._process is None or not self._process.alive:
            self.close()
            self._process = self._start()
            for index in self._survived:
                try:
                    self._run(self._process, index, show=False)
                except Stopped:
                    self._survived.remove(index)
                    self.close()
                    break
        return self._process

    def branch(self, cells: list[Cell], seconds: float | None) -> "Run":
        """Goes on from here with other cells, and leaves this run as it is."""
        return Run(cells, lambda: self.process().branch(seconds))

    def close(self) -> None:
        if self._process:
            self._process.close()

    def _run(
        self, process: StudentProcess, index: int, *, show: bool
    ) -> tuple[CellDone, Stopped | None]:
        cell = self.cells[index]
        secret = cell.has_hidden_tests
        return process.run_cell(index, cell.source, show=show and not secret, secret=secret)
