"""One confined fork, or a throw-away branch of one, as the judge sees it."""

from __future__ import annotations

import contextlib
import os
import signal
import socket
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from autograder.errors import GraderError
from autograder.sandbox import scratch
from autograder.sandbox.limits import Stopped, out_of_memory, out_of_time
from autograder.sandbox.messages import (
    Branch,
    BranchEnded,
    CellDone,
    Examine,
    Examined,
    Failure,
    Message,
    Ready,
    Reply,
    RunCell,
    Serve,
)
from autograder.sandbox.warm import Forks
from autograder.sandbox.watch import INTERVAL, Watch
from autograder.sandbox.wire import REPLIES, Closed, Wire

_ROOM_FOR_NOTICES = 200


def start_process(forks: Forks, files: Mapping[str, Path], watch: Watch) -> GuestProcess:
    watch.allowance.require_time()
    group, connection = forks.take()
    try:
        # No student code has run yet, so a fork that fails to confine itself is our fault.
        if not isinstance(Wire(connection, REPLIES).receive(), Ready):
            raise Closed
        scratch.fill(forks.scratch, files)
    except BaseException as error:
        with connection:
            forks.end()
        if isinstance(error, Closed):
            raise forks.fault() from None
        raise
    watch.add(group, forks.scratch.parent)

    def end() -> int:
        watch.remove(group)
        try:
            return forks.end()
        except GraderError:  # the warm process is gone, and cannot do it
            with contextlib.suppress(ProcessLookupError):
                os.killpg(group, signal.SIGKILL)
            raise

    return GuestProcess(connection, group, watch, watch.allowance.limits.cell_seconds, end)


class GuestProcess:
    """Once a method has raised Stopped and `alive` is false, the process is gone for good."""

    def __init__(
        self,
        connection: socket.socket,
        group: int,
        watch: Watch,
        seconds: float,
        end: Callable[[], int],
        parent: GuestProcess | None = None,
    ) -> None:
        connection.settimeout(INTERVAL)
        self._wire = Wire(connection, REPLIES, lambda: watch.tick(group))
        self._group = group
        self._watch = watch
        self._seconds = seconds
        self._end = end
        self._parent = parent
        self._closed = False

    @property
    def alive(self) -> bool:
        return not self._closed and (self._parent is None or self._parent.alive)

    def run_cell(
        self, number: int, source: str, *, show: bool, seconds: float | None = None
    ) -> CellDone:
        with self.step(seconds) as wire:
            wire.send(RunCell(number, source, self._room(show)))
            return self._admit(wire.receive(), show)

    def run_test(
        self, examiner: GuestProcess, test: Examine, serve: Serve, *, show: bool
    ) -> Examined:
        """The verdict is the examiner's. This process only answers it."""
        test.cell.output_room = serve.output_room = self._room(show)
        ours, theirs = socket.socketpair()
        with ours, theirs, self.step() as wire:
            _send_with_socket(wire, serve, ours)
            with examiner.step() as examiners_wire:
                _send_with_socket(examiners_wire, test, theirs)
                examined = examiners_wire.receive()
                if not isinstance(examined, Examined):
                    raise Closed
                self._admit(examined.done, show)
            drawn = self._admit(wire.receive(), show)
        examined.done.outputs += drawn.outputs
        examined.done.muted |= drawn.muted
        return examined

    def branch(self, seconds: float | None = None) -> GuestProcess:
        """A throw-away fork, which leaves this process as it is."""
        ours, theirs = socket.socketpair()
        with theirs, contextlib.ExitStack() as on_failure:
            on_failure.callback(ours.close)
            with self.step() as wire:
                _send_with_socket(wire, Branch(), theirs)
            on_failure.pop_all()
        limit = min(seconds or self._seconds, self._seconds)
        return GuestProcess(ours, self._group, self._watch, limit, self._await_branch, self)

    @contextlib.contextmanager
    def step(self, seconds: float | None = None) -> Iterator[Wire[Reply]]:
        """One exchange, under the time limit. A branch's crash spares the process above it."""
        try:
            self._watch.begin_step(min(seconds or self._seconds, self._seconds))
            yield self._wire
        except Closed:
            interruption = self.interruption()
            exit_code = self.close()
            self._watch.allowance.was_killed |= not interruption and exit_code == -signal.SIGKILL
            raise interruption or _crash(exit_code) from None
        except Stopped:
            self._close_all()
            raise

    def interruption(self) -> Stopped | None:
        return out_of_time(self._seconds) if self._watch.interrupted else None

    def take_note_of(self, failure: Failure | None) -> None:
        if failure and failure.refusal:
            self._watch.allowance.refusals.add(failure.refusal)
        # What filled the memory may still be held, and would starve every later answer.
        if failure and failure.builtin_base == "MemoryError":
            raise out_of_memory(self._watch.allowance.limits)

    def close(self) -> int:
        was_alive, self._closed = self.alive, True
        self._wire.connection.close()
        return self._end() if was_alive else 0

    def _room(self, show: bool) -> int:
        return self._watch.allowance.output_bytes if show else -1

    def _admit(self, done: Reply, show: bool) -> CellDone:
        if not isinstance(done, CellDone):
            raise Closed
        self.take_note_of(done.failure)
        allowance = self._watch.allowance
        if done.was_refused:
            allowance.refusals.add("access")
        used = sum(len(output.data) for output in done.outputs)
        if used > max(self._room(show), 0) + _ROOM_FOR_NOTICES:
            done.outputs = []
        allowance.output_bytes = max(allowance.output_bytes - used, 0)
        return done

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


def _send_with_socket(wire: Wire[Reply], message: Message, end: socket.socket) -> None:
    with end:
        wire.send(message)
        try:
            socket.send_fds(wire.connection, [b"\0"], [end.fileno()])
        except OSError as error:
            raise Closed from error


def _crash(exit_code: int) -> Stopped:
    if 0 < -exit_code < signal.NSIG:
        return Stopped(f"crashed Python ({signal.strsignal(-exit_code)})")
    return Stopped("ended Python")
