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
from typing import Any, Protocol

import psutil

from autograder.judge.judge import Judge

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
        self._start = functools.partial(
            ProcessPoolExecutor,
            size,
            multiprocessing.get_context(start),
            initializer=_start_worker,
            initargs=(make_judge,),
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


def _start_worker(make_judge: Callable[[], Judge]) -> None:
    global _judge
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
