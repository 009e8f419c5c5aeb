"""Grades a class on a pool of workers, a few submissions at a time, so memory stays flat."""

import functools
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

import msgspec

from autograder.errors import GraderError
from autograder.intake.hand_in import HandIn
from autograder.judge.judge import Judge
from autograder.judge.plan import Plan
from autograder.judge.pool import Workers
from autograder.judge.result import Graded, unscored
from autograder.judge.standby import Files, grade_files
from autograder.judge.survey import Survey

# Makes a result's feedback page.
Render = Callable[[Graded], str]
Done = tuple[Graded, str]
_Key = TypeVar("_Key")

_TRIES = 3
_QUEUED_PER_WORKER = 4
_ENDED = "The process that graded this was ended again and again; is the machine out of memory?"


class Batch:
    """`render` runs in the worker, so that pages are made on all cores."""

    def __init__(self, plan: Plan, pool: Workers, render: Render) -> None:
        self._plan, self._pool, self._render = plan, pool, render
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

    def grade(
        self, hand_ins: Mapping[_Key, HandIn], files_of: Callable[[_Key], Files]
    ) -> Iterator[tuple[_Key, Done]]:
        """The results as they are ready. Files are sent where a worker has no path to them."""

        def submit(key: _Key) -> Future[Done]:
            hand_in = hand_ins[key]
            files = files_of(key) if self._pool.is_remote or not hand_in.paths else None
            return self._pool.submit(_grade, hand_in, files, self._survey.result(), self._render)

        def alone(key: _Key) -> Done:
            """With nothing else running, work that kills its worker takes no other along."""
            for _ in range(_TRIES):
                if not _is_lost(future := submit(key)):
                    return future.result()
            graded = unscored(self._plan.max_score, hand_ins[key].student, "grader_error", _ENDED)
            return graded, self._render(graded)

        self.survey()
        waiting = deque(hand_ins)
        running: dict[Future[Done], _Key] = {}
        while waiting or running:
            while waiting and len(running) < _QUEUED_PER_WORKER * self._pool.size:
                key = waiting.popleft()
                running[submit(key)] = key
            done = wait(running, return_when=FIRST_COMPLETED).done
            if any(map(_is_lost, done)):
                done = wait(running).done
            for future in sorted(done, key=lambda it: it.exception() is not None):
                key = running.pop(future)
                yield key, alone(key) if _is_lost(future) else future.result()


def _is_lost(future: Future[Done]) -> bool:
    return isinstance(future.exception(), BrokenProcessPool)


def _survey(judge: Judge) -> bytes:
    return msgspec.msgpack.encode(judge.survey)


@functools.lru_cache(1)
def _decoded(survey: bytes) -> Survey:
    return msgspec.msgpack.decode(survey, type=Survey)


def _grade(
    judge: Judge, hand_in: HandIn, files: Files | None, survey: bytes, render: Render
) -> Done:
    judge.survey = _decoded(survey)
    graded = judge.grade(hand_in) if files is None else grade_files(judge, hand_in, files)
    return graded, render(graded)
