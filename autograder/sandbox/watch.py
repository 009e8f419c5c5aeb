"""Holds a submission to its limits, from outside."""

import contextlib
import os
import signal
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from autograder.sandbox import scratch
from autograder.sandbox.limits import (
    MEGABYTE,
    Exhausted,
    Limits,
    Stopped,
    out_of_memory,
    out_of_time,
)
from autograder.sandbox.messages import Refusal
from autograder.sandbox.wire import Closed

INTERVAL = 0.05
_GRACE_SECONDS = 0.5


class Allowance:
    """What is left to one submission, over all its notebooks and restarts."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.seconds = limits.total_seconds
        self.output_bytes = limits.output_mb * MEGABYTE
        # Whether a process ended by SIGKILL, perhaps because the machine was short of memory.
        self.was_killed = False
        self.refusals: set[Refusal] = set()
        self._feedback_seconds = limits.total_seconds

    @contextlib.contextmanager
    def for_feedback(self) -> Iterator[None]:
        """What has no say in a score has time of its own, and its refusals excuse nothing."""
        kept = self.seconds, self.refusals
        self.seconds, self.refusals = self._feedback_seconds, set()
        try:
            yield
        finally:
            self._feedback_seconds = self.seconds
            self.seconds, self.refusals = kept

    @contextlib.contextmanager
    def again_from(self, seconds: float) -> Iterator[None]:
        """Of several runs of the same cells, only the longest counts."""
        left, self.seconds = self.seconds, seconds
        try:
            yield
        finally:
            self.seconds = min(left, self.seconds)

    def require_time(self) -> None:
        if self.seconds <= 0:
            limit = self.limits.total_seconds
            raise Exhausted(f"did not run to its end: the submission had used up its {limit:g} s")


class Watch:
    """Looks at a submission's process groups once in each interval, so quick work pays nothing."""

    def __init__(self, allowance: Allowance) -> None:
        self.interrupted = False
        self.allowance = allowance
        self._limits = allowance.limits
        # For each group: its folder, what that held at first, and its CPU time so far.
        self._folders: dict[int, tuple[Path, float]] = {}
        self._cpu_seconds: dict[int, float] = {}
        self._step_seconds = 0.0
        self._step_limit = self._limits.cell_seconds
        self._last_look = time.monotonic()

    def add(self, group: int, folder: Path) -> None:
        self._folders[group], self._cpu_seconds[group] = (folder, scratch.size(folder)), 0
        self._last_look = time.monotonic()

    def remove(self, group: int) -> None:
        del self._folders[group], self._cpu_seconds[group]

    def begin_step(self, limit: float) -> None:
        self.allowance.require_time()
        self._step_limit = limit
        self._step_seconds = 0
        self.interrupted = False

    def tick(self, awaited: int) -> None:
        """Interrupt a step that is out of time; raise Stopped if the groups must be killed."""
        elapsed = time.monotonic() - self._last_look
        if elapsed < INTERVAL:
            return
        self._last_look += elapsed
        members = self._members()
        if len(members) - len(self._folders) >= self._limits.processes:
            raise Stopped(f"started more than {self._limits.processes} processes and was stopped")
        if not any(member.pid == awaited and _is_alive(member) for member in members):
            raise Closed
        self._count_time(members, min(elapsed, 2 * INTERVAL))
        self._check_space(list(members))
        self.allowance.require_time()
        overrun = self._step_seconds - self._step_limit
        if overrun > _GRACE_SECONDS and self.interrupted:
            raise out_of_time(self._step_limit)
        if overrun > 0 and not self.interrupted:
            self.interrupted = True
            for group in self._folders:
                os.killpg(group, signal.SIGINT)

    def _members(self) -> dict[psutil.Process, int]:
        members = {}
        for pid in psutil.pids():
            with contextlib.suppress(ProcessLookupError, PermissionError, psutil.NoSuchProcess):
                if (group := os.getpgid(pid)) in self._folders:
                    members[psutil.Process(pid)] = group
        return members

    def _count_time(self, members: dict[psutil.Process, int], elapsed: float) -> None:
        now = dict.fromkeys(self._folders, 0.0)
        for process, group in members.items():
            with contextlib.suppress(psutil.NoSuchProcess):
                now[group] += sum(process.cpu_times()[:4])
        spent = sum(max(now[group] - self._cpu_seconds[group], 0) for group in now)
        self._cpu_seconds = now
        # Two processes that take turns can both seem asleep at one glance, but hardly at three.
        if not any(_wants_a_core(process) for _ in range(3) for process in members):
            spent = max(spent, elapsed)
        self._step_seconds += spent
        self.allowance.seconds -= spent

    def _check_space(self, members: list[psutil.Process]) -> None:
        resident = 0
        for process in members:
            with contextlib.suppress(psutil.NoSuchProcess):
                resident += process.memory_info().rss
        memory_limit = self._limits.memory_mb * MEGABYTE
        if resident > memory_limit and _memory_share(members) > memory_limit:
            raise out_of_memory(self._limits)
        written = sum(scratch.size(folder) - before for folder, before in self._folders.values())
        if (
            written + scratch.size_of_deleted(p.pid for p in members)
            > self._limits.disk_mb * MEGABYTE
        ):
            raise Stopped(f"wrote more than {self._limits.disk_mb} MB of files and was stopped")


def _is_alive(process: psutil.Process) -> bool:
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def _wants_a_core(process: psutil.Process) -> bool:
    with contextlib.suppress(psutil.Error):
        if process.status() == psutil.STATUS_RUNNING:
            return True
        threads = process.threads()[1:] if process.num_threads() > 1 and psutil.LINUX else []
        return any(psutil.Process(it.id).status() == psutil.STATUS_RUNNING for it in threads)
    return False


def _memory_share(processes: list[psutil.Process]) -> int:
    """Slower than adding up resident sizes, but it counts the pages that forks share once."""
    total = 0
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            memory = process.memory_full_info()
            total += getattr(memory, "pss", memory.uss)
    return total
