"""One confined fork, or a throw-away branch of one, as the judge sees it."""

from __future__ import annotations

import contextlib
import signal
import socket
from collections.abc import Callable, Iterator, Mapping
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


def start_process(
    warm: WarmProcess, files: Mapping[str, Path], allowance: Allowance
) -> StudentProcess:
    allowance.require_time()
    group, connection = warm.take_fork()
    try:
        # No student code has run yet, so a fork that fails to confine itself is our fault.
        if not isinstance(Wire(connection, REPLIES).receive(), Ready):
            raise Closed
        scratch.fill(warm.scratch, files)
    except BaseException as error:
        with connection:
            warm.end_fork()
        if isinstance(error, Closed):
            raise warm.fault() from None
        raise
    watch = Watch(group, warm.scratch, allowance)
    return StudentProcess(connection, watch, allowance.limits.cell_seconds, warm.end_fork)


class StudentProcess:
    """Once a method has raised Stopped and `alive` is false, the process is gone for good."""

    def __init__(
        self,
        connection: socket.socket,
        watch: Watch,
        seconds: float,
        end: Callable[[], int],
        parent: StudentProcess | None = None,
    ) -> None:
        connection.settimeout(INTERVAL)
        self._wire = Wire(connection, REPLIES, watch.tick)
        self._watch = watch
        self._seconds = seconds
        self._end = end
        self._parent = parent
        self._closed = False

    @property
    def alive(self) -> bool:
        return not self._closed and (self._parent is None or self._parent.alive)

    def run_cell(
        self, number: int, source: str, *, show: bool, secret: bool
    ) -> tuple[CellDone, Stopped | None]:
        """What the cell did, and why it was interrupted, if it was and the process lives on."""
        allowance = self._watch.allowance
        room = allowance.output_bytes if show else -1
        with self.step() as wire:
            wire.send(RunCell(number, source, room, secret))
            done = wire.receive()
            if not isinstance(done, CellDone):
                raise Closed
            self.reject_memory_error(done.failure)
        used = sum(len(output.data) for output in done.outputs)
        if used > max(room, 0) + _ROOM_FOR_NOTICES:
            done.outputs = []
        allowance.output_bytes = max(allowance.output_bytes - used, 0)
        return done, self.interruption()

    def branch(self, seconds: float | None = None) -> StudentProcess:
        """A throw-away fork. What it is shown never reaches this process or a later cell."""
        ours, theirs = socket.socketpair()
        with theirs, contextlib.ExitStack() as on_failure:
            on_failure.callback(ours.close)
            with self.step() as wire:
                wire.send(Branch())
                try:
                    socket.send_fds(wire.connection, [b"\0"], [theirs.fileno()])
                except OSError as error:
                    raise Closed from error
            on_failure.pop_all()
        limit = min(seconds or self._seconds, self._seconds)
        return StudentProcess(ours, self._watch, limit, self._await_branch, self)

    @contextlib.contextmanager
    def step(self) -> Iterator[Wire[Reply]]:
        """One exchange, under the time limit. A branch's crash spares the process above it."""
        try:
            self._watch.begin_step(self._seconds)
            yield self._wire
        except Closed:
            interruption = self.interruption()
            exit_code = self.close()
            raise interruption or _crash(exit_code) from None
        except Stopped:
            self._close_all()
            raise

    def interruption(self) -> Stopped | None:
        return out_of_time(self._seconds) if self._watch.interrupted else None

    def reject_memory_error(self, failure: Failure | None) -> None:
        # What filled the memory may still be held, and would starve every later answer.
        if failure and failure.builtin_base == "MemoryError":
            raise out_of_memory(self._watch.allowance.limits)

    def close(self) -> int:
        was_alive, self._closed = self.alive, True
        self._wire.connection.close()
        return self._end() if was_alive else 0

    def _close_all(self) -> None:
        if self._parent:
            self._parent._close_all()
        self.close()

    def _await_branch(self) -> int:
        with contextlib.suppress(Stopped), self.step() as wire:
            ended = wire.receive()
            if not isinstance(ended, BranchEnded):
                raise Closed
            return ended.exit_code
        return 0


def _crash(exit_code: int) -> Stopped:
    if 0 < -exit_code < signal.NSIG:
        return Stopped(f"crashed Python ({signal.strsignal(-exit_code)})")
    return Stopped("ended Python")
