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
from autograder.sandbox.wire import Closed

INTERVAL = 0.05
_GRACE_SECONDS = 0.5


class Allowance:
    """What is left to one submission, over all its notebooks and restarts."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.seconds = limits.total_seconds
        self.output_bytes = limits.output_mb * MEGABYTE

    def require_time(self) -> None:
        if self.seconds <= 0:
            limit = self.limits.total_seconds
            raise Exhausted(f"did not run to its end: the submission had used up its {limit:g} s")


class Watch:
    """Looks at a process group once in each interval, so quick work pays nothing for it."""

    def __init__(self, group: int, folder: Path, allowance: Allowance) -> None:
        self.interrupted = False
        self._group = group
        self._folder = folder
        self.allowance = allowance
        self._limits = allowance.limits
        self._disk_limit = scratch.size(folder) + self._limits.disk_mb * MEGABYTE
        self._cpu_seconds = 0.0
        self._step_seconds = 0.0
        self._step_limit = self._limits.cell_seconds
        self._last_look = time.monotonic()

    def begin_step(self, limit: float) -> None:
        self.allowance.require_time()
        self._step_limit = limit
        self._step_seconds = 0
        self.interrupted = False

    def tick(self) -> None:
        """Interrupt a step that is out of time; raise Stopped if the group must be killed."""
        elapsed = time.monotonic() - self._last_look
        if elapsed < INTERVAL:
            return
        self._last_look += elapsed
        self._look(min(elapsed, 2 * INTERVAL))
        self.allowance.require_time()
        overrun = self._step_seconds - self._step_limit
        if overrun > _GRACE_SECONDS and self.interrupted:
            raise out_of_time(self._step_limit)
        if overrun > 0 and not self.interrupted:
            self.interrupted = True
            os.killpg(self._group, signal.SIGINT)

    def _look(self, elapsed: float) -> None:
        members = list(self._members())
        if len(members) > self._limits.processes:
            raise Stopped(f"started more than {self._limits.processes} processes and was stopped")
        cpu_seconds, resident, states = 0.0, 0, {}
        for process in members:
            with contextlib.suppress(psutil.NoSuchProcess), process.oneshot():
                cpu_seconds += sum(process.cpu_times()[:4])
                resident += process.memory_info().rss
                states[process.pid] = process.status()
        if states.get(self._group, psutil.STATUS_ZOMBIE) == psutil.STATUS_ZOMBIE:
            raise Closed

        asleep = 0 if psutil.STATUS_RUNNING in states.values() else elapsed
        spent = max(cpu_seconds - self._cpu_seconds, asleep)
        self._cpu_seconds = cpu_seconds
        self._step_seconds += spent
        self.allowance.seconds -= spent

        memory_limit = self._limits.memory_mb * MEGABYTE
        if resident > memory_limit and _memory_share(members) > memory_limit:
            raise out_of_memory(self._limits)
        if scratch.size(self._folder) > self._disk_limit:
            raise Stopped(f"wrote more than {self._limits.disk_mb} MB of files and was stopped")

    def _members(self) -> Iterator[psutil.Process]:
        for pid in psutil.pids():
            with contextlib.suppress(ProcessLookupError, PermissionError, psutil.NoSuchProcess):
                if os.getpgid(pid) == self._group:
                    yield psutil.Process(pid)


def _memory_share(processes: list[psutil.Process]) -> int:
    """Slower than adding up resident sizes, but it counts the pages that forks share once."""
    total = 0
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            memory = process.memory_full_info()
            total += getattr(memory, "pss", memory.uss)
    return total
