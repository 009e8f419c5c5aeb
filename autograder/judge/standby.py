"""Workers that stand ready for any assignment of a course, and grade files that they are sent."""

import functools
import tempfile
import time
from collections.abc import Mapping
from concurrent.futures import Future
from pathlib import Path
from typing import NamedTuple

import msgspec

from autograder.course.assignment import load_assignment, sources_of
from autograder.intake.hand_in import HandIn
from autograder.judge.judge import Judge
from autograder.judge.plan import Plan
from autograder.judge.pool import Pool, Workers
from autograder.judge.result import Graded

# What was handed in, by relative path.
Files = Mapping[str, bytes]


class Staffing(NamedTuple):
    cores: int
    python: str | None
    # Whether work may run on a host that cannot confine it.
    trusted: bool
    scheduler: str | None = None


class Edition(NamedTuple):
    """An assignment as it stands on the disk at one time."""

    course: Path
    folder: Path
    stamp: int
    staffing: Staffing

    @staticmethod
    def stamp_of(course: Path, folder: Path) -> int:
        """Much quicker than its version, as no file is read."""
        found = ((path, path.stat()) for path in sources_of(course, folder))
        return hash(tuple((path, it.st_mtime_ns, it.st_size) for path, it in found))


class Standby:
    """One worker: a fresh process, since an old one cannot import checks that have changed."""

    def __init__(self, edition: Edition) -> None:
        self.edition = edition
        self._pool, self.ready = self.start()
        self.task: Future[Graded] | None = None
        self.since = time.monotonic()

    def start(self) -> tuple[Workers | None, Future[str]]:
        """The future gives the version of the checks, once work can be sent."""
        pool = Pool(functools.partial(_judge_of, self.edition), 1, "spawn")
        return pool, pool.submit(_warm_up)

    def grade(self, hand_in: HandIn, files: Files) -> Future[Graded]:
        assert self._pool
        self.task, self.since = self._pool.submit(grade_files, hand_in, files), time.monotonic()
        return self.task

    def close(self) -> None:
        assert self._pool
        self._pool.close(at_once=True)


def grade_files(judge: Judge, hand_in: HandIn, files: Files) -> Graded:
    with tempfile.TemporaryDirectory(prefix="autograder-files-") as folder:
        for name, content in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(content)
        return judge.grade(msgspec.structs.replace(hand_in, paths=[Path(folder)]))


def _judge_of(edition: Edition) -> Judge:
    assignment = load_assignment(edition.course, edition.folder, edition.staffing.python)
    return Judge(Plan.collect(assignment), trusted=edition.staffing.trusted)


def _warm_up(judge: Judge) -> str:
    version = judge.plan.assignment.version
    _ = judge.survey
    return version
