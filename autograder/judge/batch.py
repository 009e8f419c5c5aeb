"""Grades a class on a pool of workers, a few submissions at a time, so memory stays flat."""

import functools
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from concurrent.futures.process import BrokenProcessPool

import msgspec

from autograder.errors import GraderError
from autograder.intake.hand_in import HandIn
from autograder.judge.judge import Judge
from autograder.judge.plan import Plan
from autograder.judge.pool import Pool
from autograder.judge.result import Graded, unscored
from autograder.judge.survey import Survey

Report = Callable[[Graded], None]

_TRIES = 3
_QUEUED_PER_WORKER = 4
_ENDED = "The process that graded this was ended again and again; is the machine out of memory?"


class Batch:
    """`report` runs in the worker, so that pages are made on all cores."""

    def __init__(self, plan: Plan, pool: Pool, report: Report) -> None:
        self._plan, self._pool, self._report = plan, pool, report
        self._survey = pool.submit(_survey)

    def survey(self) -> Survey:
        """What the instructor's solution showed. It is tried once, for all workers."""
        for _ in range(_TRIES):
            if not isinstance(self._survey.exception(), BrokenProcessPool | GraderError):
                break
            self._survey = self._pool.submit(_survey)
        if isinstance(self._survey.exception(), BrokenProcessPool):
            raise GraderError(_ENDED)
        return _decoded(self._survey.result())

    def grade(self, hand_ins: Iterable[HandIn]) -> Iterator[Graded]:
        """The results, in the order in which they are ready."""
        self.survey()
        waiting = deque(hand_ins)
        running: dict[Future[Graded], HandIn] = {}
        while waiting or running:
            while waiting and len(running) < _QUEUED_PER_WORKER * self._pool.size:
                running[self._submit(waiting[0])] = waiting[0]
                waiting.popleft()
            done = wait(running, return_when=FIRST_COMPLETED).done
            if any(map(_is_lost, done)):
                done = wait(running).done
            for future in sorted(done, key=_is_lost):
                hand_in = running.pop(future)
                yield self._alone(hand_in) if _is_lost(future) else future.result()

    def _alone(self, hand_in: HandIn) -> Graded:
        """With nothing else running, a submission that kills its worker takes no other along."""
        for _ in range(_TRIES):
            if not _is_lost(future := self._submit(hand_in)):
                return future.result()
        graded = unscored(self._plan.max_score, hand_in.student, "grader_error", _ENDED)
        self._report(graded)
        return graded

    def _submit(self, hand_in: HandIn) -> Future[Graded]:
        return self._pool.submit(_grade, hand_in, self._survey.result(), self._report)


def _is_lost(future: Future[Graded]) -> bool:
    return isinstance(future.exception(), BrokenProcessPool)


def _survey(judge: Judge) -> bytes:
    return msgspec.msgpack.encode(judge.survey)


@functools.lru_cache(1)
def _decoded(survey: bytes) -> Survey:
    return msgspec.msgpack.decode(survey, type=Survey)


def _grade(judge: Judge, hand_in: HandIn, survey: bytes, report: Report) -> Graded:
    judge.survey = _decoded(survey)
    graded = judge.grade(hand_in)
    report(graded)
    return graded
