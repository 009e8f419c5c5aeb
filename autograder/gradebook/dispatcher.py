"""Hands the queue's jobs to workers, and records what comes back."""

import contextlib
import logging
import threading
import time
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

from django.db import connection

from autograder.errors import InputError, Unreachable
from autograder.gradebook.attempts import files_of, hand_in_of
from autograder.gradebook.models import Job
from autograder.gradebook.queue import LEASE_SECONDS, Queue
from autograder.judge.result import unscored
from autograder.judge.standby import Edition, Editions, OwnProcesses, Staffing, Standby, Supply

# A job that takes longer no longer counts against the cores, so quick ones get past it.
_QUICK_SECONDS = 1
_WORKERS_PER_CORE = 4
_PAUSE = 0.25
_RETRY_SECONDS = 10
_TRIES = 5

_log = logging.getLogger(__name__)


class Dispatcher:
    def __init__(self, course: Path, staffing: Staffing) -> None:
        self.editions, self._cores = Editions(course, staffing), staffing.cores
        self._supply: Supply = OwnProcesses()
        if staffing.scheduler:
            from autograder.cluster.standby import SharedPools

            self._supply = SharedPools(staffing.scheduler)
        self._queue = Queue()
        self._workers: list[Standby] = []
        self._jobs: dict[Standby, Job] = {}
        self._expected: set[str] = set()
        self._woken = threading.Event()
        self._renewed = 0.0
        self._is_stopped = False

    def wake(self, *_: object) -> None:
        self._woken.set()

    def expect(self, assignment: str) -> None:
        """Have a worker ready for it."""
        self._expected.add(assignment)
        self.wake()

    def stop(self) -> None:
        self._is_stopped = True
        self.wake()

    def run(self, until_graded: int | None = None) -> None:
        """Until it is stopped or, given an attempt, until that has left the queue."""
        try:
            while not self._is_stopped:
                if until_graded and not Job.objects.filter(attempt=until_graded).exists():
                    return
                try:
                    self._take_a_turn()
                except Exception:
                    if until_graded:
                        raise
                    _log.exception("The queue is held up; trying again.")
                    connection.close()
                    time.sleep(1)
                self._woken.wait(_PAUSE)
                self._woken.clear()
        finally:
            for worker in self._workers:
                worker.close()
            for job in self._jobs.values():
                self._queue.release(job, is_its_fault=False)

    def _take_a_turn(self) -> None:
        for worker, job in list(self._jobs.items()):
            if worker.task and worker.task.done():
                self._collect(worker, job)
        if self._jobs and time.monotonic() - self._renewed > LEASE_SECONDS / 4:
            self._queue.renew([job.id for job in self._jobs.values()])
            self._renewed = time.monotonic()
        stuck: set[str] = set()
        while self._has_a_free_core() and (waiting := self._queue.waiting(stuck)):
            for job_id, name in waiting:
                if name not in stuck and self._has_a_free_core() and not self._serve(job_id, name):
                    stuck.add(name)
            if len(waiting) == 1 and not stuck:
                break
        while self._expected:
            with contextlib.suppress(InputError):  # its first job will say what is wrong
                edition = self.editions.current(self._expected.pop())
                if not any(worker.edition == edition for worker in self._workers):
                    self._add_worker(edition)

    def _has_a_free_core(self) -> bool:
        """One job more than there are cores keeps them busy while a result is written down."""
        now = time.monotonic()
        return sum(now - worker.since < _QUICK_SECONDS for worker in self._jobs) <= self._cores

    def _serve(self, job_id: int, name: str) -> bool:
        """Returns false if the assignment has no worker to spare just now."""
        try:
            edition = self.editions.current(name)
        except InputError as refusal:
            return self._fail(job_id, str(refusal))
        idle = [it for it in self._workers if it.edition == edition and it not in self._jobs]
        worker = next((it for it in idle if it.ready.done()), None)
        if not worker:
            if not idle:
                self._add_worker(edition)
            return False
        if error := worker.ready.exception():
            return self._serve_without(worker, job_id, error)
        if job := self._queue.claim(job_id):
            if job.tries > _TRIES:
                self._finish_unscored(job, "Its process was ended again and again.")
                return True
            task = worker.grade(hand_in_of(job.attempt), files_of(job.attempt))
            self._jobs[worker] = job
            task.add_done_callback(self.wake)
        return True

    def _serve_without(self, worker: Standby, job_id: int, error: BaseException) -> bool:
        """A worker that could not start is kept for a while, so as not to try again at once."""
        if time.monotonic() - worker.since > _RETRY_SECONDS:
            _log.error("%s cannot be graded: %s", worker.edition.folder.name, error)
            self._retire(worker)
            return False
        # Work waits for a cluster or for memory, but not for checks that must be mended.
        is_passing = isinstance(error, Unreachable | BrokenProcessPool)
        return not is_passing and self._fail(job_id, str(error))

    def _collect(self, worker: Standby, job: Job) -> None:
        assert worker.task
        if error := worker.task.exception():
            self._queue.release(job, is_its_fault=not isinstance(error, Unreachable))
            self._retire(worker)
        else:
            self._queue.finish(job, worker.task.result(), worker.ready.result())
        del self._jobs[worker]

    def _fail(self, job_id: int, cause: str) -> bool:
        if job := self._queue.claim(job_id):
            self._finish_unscored(job, cause)
        return True

    def _finish_unscored(self, job: Job, cause: str) -> None:
        student = job.attempt.student.username
        self._queue.finish(job, unscored(0, student, "grader_error", cause), "")

    def _add_worker(self, edition: Edition) -> None:
        idle = sorted((it for it in self._workers if it not in self._jobs), key=lambda it: it.since)
        old = [worker for worker in idle if worker.edition.folder == edition.folder]
        is_full = len(self._workers) >= _WORKERS_PER_CORE * self._cores
        for worker in old or [it for it in idle if is_full and it.ready.done()][:1]:
            self._retire(worker)
        if len(self._workers) < _WORKERS_PER_CORE * self._cores:
            self._workers.append(worker := Standby(edition, self._supply))
            worker.ready.add_done_callback(self.wake)

    def _retire(self, worker: Standby) -> None:
        self._workers.remove(worker)
        worker.close()
