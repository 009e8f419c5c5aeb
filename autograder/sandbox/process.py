"""One confined fork, as the judge sees it."""

import contextlib
import signal
import socket
from collections.abc import Iterator, Mapping
from pathlib import Path

from autograder.sandbox import scratch
from autograder.sandbox.limits import Stopped, out_of_memory, out_of_time
from autograder.sandbox.messages import (
    Branch,
    BranchEnded,
    CellDone,
    Failure,
    Ready,
    Reply,
    RunCell,
)
from autograder.sandbox.warm import WarmProcess
from autograder.sandbox.watch import INTERVAL, Allowance, Watch
from autograder.sandbox.wire import REPLIES, Closed, Wire

_ROOM_FOR_NOTICES = 200


class StudentProcess:
    """Once a method has raised Stopped and `alive` is false, the process is gone for good."""

    def __init__(self, warm: WarmProcess, files: Mapping[str, Path], allowance: Allowance) -> None:
        self._warm = warm
        self._allowance = allowance
        group, connection = warm.take_fork()
        self.alive = True
        self._connection = connection
        try:
            # No student code has run yet, so a fork that fails to confine itself is our fault.
            if not isinstance(Wire(connection, REPLIES).receive(), Ready):
                raise Closed
            scratch.fill(warm.scratch, files)
        except Closed:
            self.close()
            raise warm.fault() from None
        except BaseException:
            self.close()
            raise
        self._watch = Watch(group, warm.scratch, allowance)
        self._wire = self._watched(connection)

    def run_cell(
        self, number: int, source: str, *, show: bool, secret: bool
    ) -> tuple[CellDone, Stopped | None]:
        """What the cell did, and why it was interrupted, if it was and the process lives on."""
        room = self._allowance.output_bytes if show else -1
        with self._ending_on_failure():
            self._watch.begin_step()
            self._wire.send(RunCell(number, source, room, secret))
            done = self._wire.receive()
            if not isinstance(done, CellDone):
                raise Closed
            self.reject_memory_error(done.failure)
        used = sum(len(output.data) for output in done.outputs)
        if used > max(room, 0) + _ROOM_FOR_NOTICES:
            done.outputs = []
        self._allowance.output_bytes = max(self._allowance.output_bytes - used, 0)
        return done, self._interruption()

    def open_branch(self) -> Wire[Reply]:
        """A throw-away fork. What it is shown never reaches this process or a later cell."""
        ours, theirs = socket.socketpair()
        with theirs, self._ending_on_failure(ours):
            self._watch.begin_step()
            self._wire.send(Branch())
            try:
                socket.send_fds(self._connection, [b"\0"], [theirs.fileno()])
            except OSError as error:
                raise Closed from error
        return self._watched(ours)

    @contextlib.contextmanager
    def step_in(self, branch: Wire[Reply]) -> Iterator[None]:
        """One exchange with a branch. If the branch fails, this process lives on where it can."""
        with self._ending_on_failure(branch.connection):
            self._watch.begin_step()
            try:
                yield
            except Closed:
                interruption = self._interruption()
                exit_code = self.close_branch(branch)
                stop: Stopped | None = interruption or _crash(exit_code)
            else:
                stop = self._interruption()
        if stop:
            raise stop

    def close_branch(self, branch: Wire[Reply]) -> int:
        branch.connection.close()
        with self._ending_on_failure():
            self._watch.begin_step()
            ended = self._wire.receive()
            if not isinstance(ended, BranchEnded):
                raise Closed
        return ended.exit_code

    def close(self) -> int:
        if not self.alive:
            return 0
        self.alive = False
        try:
            return self._warm.end_fork()
        finally:
            self._connection.close()

    def _watched(self, connection: socket.socket) -> Wire[Reply]:
        connection.settimeout(INTERVAL)
        return Wire(connection, REPLIES, self._watch.tick)

    def _interruption(self) -> Stopped | None:
        return out_of_time(self._allowance.limits) if self._watch.interrupted else None

    def reject_memory_error(self, failure: Failure | None) -> None:
        # What filled the memory may still be held, and would starve every later answer.
        if failure and failure.builtin_base == "MemoryError":
            raise out_of_memory(self._allowance.limits)

    @contextlib.contextmanager
    def _ending_on_failure(self, branch: socket.socket | None = None) -> Iterator[None]:
        try:
            yield
        except (Closed, Stopped) as error:
            if branch:
                branch.close()
            exit_code = self.close()
            if isinstance(error, Stopped):
                raise
            raise self._interruption() or _crash(exit_code) from None


def _crash(exit_code: int) -> Stopped:
    if 0 < -exit_code < signal.NSIG:
        return Stopped(f"crashed Python ({signal.strsignal(-exit_code)})")
    return Stopped("ended Python")
