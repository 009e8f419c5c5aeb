"""Grades a class on all cores, with one judge in each worker process."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.util import Finalize
from pathlib import Path

import psutil

from autograder.intake.layout import HandIn
from autograder.judge.judge import Judge, unscored
from autograder.judge.plan import Plan
from autograder.judge.result import Graded, Result

Report = Callable[[Graded], None]

_worker: tuple[Judge, Report]


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return psutil.cpu_count() or 1


class Batch:
    """Grading starts at once. `report` runs in the worker, so only the Result comes back."""

    def __init__(
        self,
        plan: Plan,
        hand_ins: list[HandIn],
        report: Report,
        *,
        secrets: list[Path],
        jobs: int,
        trusted: bool,
    ) -> None:
        self._plan = plan
        self._report = report
        self._pool = ProcessPoolExecutor(
            min(jobs, len(hand_ins)),
            # Forked workers inherit the collected checks.
            multiprocessing.get_context("fork"),
            initializer=_start_worker,
            initargs=(plan, report, secrets, trusted),
        )
        self._futures = {self._pool.submit(_grade, hand_in): hand_in for hand_in in hand_ins}

    def __iter__(self) -> Iterator[Result]:
        """The results, in the order in which they are ready."""
        for future in as_completed(self._futures):
            yield self._result(future)

    def close(self) -> None:
        if not all(future.done() for future in self._futures):
            for worker in multiprocessing.active_children():
                worker.terminate()
        self._pool.shutdown()

    def _result(self, future: Future[Result]) -> Result:
        try:
            return future.result()
        except BrokenProcessPool:
            cause = "A grading process was ended from outside; run the command again."
            graded = unscored(self._plan, self._futures[future].student, "grader_error", cause)
            self._report(graded)
            return graded.result


def _start_worker(plan: Plan, report: Report, secrets: list[Path], trusted: bool) -> None:
    global _worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C the parent ends its workers
    threading.Thread(target=_end_with_parent, daemon=True).start()
    judge = Judge(plan, secrets, trusted=trusted)
    Finalize(None, judge.close, exitpriority=0)
    _worker = judge, report


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _grade(hand_in: HandIn) -> Result:
    judge, report = _worker
    graded = judge.grade(hand_in)
    report(graded)
    return graded.result
