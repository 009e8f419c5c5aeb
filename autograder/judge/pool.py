"""Worker processes, each with one judge. A task that is lost with its worker can be sent again."""

import functools
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.util import Finalize
from typing import TYPE_CHECKING, Any, Protocol

import psutil

from autograder.judge.judge import Judge

if TYPE_CHECKING:
    from multiprocessing.sharedctypes import Synchronized

_judge: Judge | Exception


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return psutil.cpu_count() or 1


class Workers(Protocol):
    """Runs `task(judge, *args)` somewhere."""

    # Whether it cannot read this machine's files.
    is_remote: bool

    @property
    def size(self) -> int: ...

    def submit(self, task: Callable[..., Any], *args: Any) -> Future[Any]: ...

    def close(self, *, at_once: bool) -> None: ...


class Pool:
    """If a worker dies, all open tasks raise BrokenProcessPool. Later ones get new workers."""

    is_remote = False

    def __init__(self, make_judge: Callable[[], Judge], size: int, start: str = "fork") -> None:
        """Forked workers inherit the collected checks. A process with threads must spawn."""
        self.size = size
        context = multiprocessing.get_context(start)
        fills_the_machine = hasattr(os, "sched_setaffinity") and size == available_cores()
        self._start = functools.partial(
            ProcessPoolExecutor,
            size,
            context,
            initializer=_start_worker,
            initargs=(make_judge, context.Value("i") if fills_the_machine else None),
        )
        self._executor = self._start()

    def submit(self, task: Callable[..., Any], *args: Any) -> Future[Any]:
        try:
            return self._executor.submit(_run, task, *args)
        except BrokenProcessPool:
            self._executor.shutdown()
            self._executor = self._start()
            return self.submit(task, *args)

    def close(self, *, at_once: bool) -> None:
        # Python has a public way to do this only from 3.14 on.
        for worker in list((self._executor._processes or {}).values()) if at_once else ():
            worker.terminate()
        self._executor.shutdown()


def _keep_to_one_core(started: "Synchronized[int]") -> None:
    """A worker and its forks take turns, and waking one on another core is slow."""
    cores = sorted(os.sched_getaffinity(0))
    with started:
        started.value += 1
        os.sched_setaffinity(0, [cores[started.value % len(cores)]])


def _start_worker(make_judge: Callable[[], Judge], started: "Synchronized[int] | None") -> None:
    global _judge
    if started:
        _keep_to_one_core(started)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C the parent ends its workers
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        _judge = make_judge()
    # Each task reports it. A second try would find checks half imported, and take them as whole.
    except Exception as error:
        _judge = error
    else:
        Finalize(None, _judge.close, exitpriority=0)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(task: Callable[..., Any], *args: Any) -> Any:
    if isinstance(_judge, Exception):
        raise _judge
    return task(_judge, *args)
