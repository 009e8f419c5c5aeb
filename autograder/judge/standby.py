"""Workers that stand ready for any assignment of a course, and grade files that they are sent."""

import functools
import tempfile
import time
from collections.abc import Mapping
from concurrent.futures import Future
from pathlib import Path
from typing import NamedTuple, Protocol

import msgspec

from autograder.course.assignment import Assignment, load_assignment, sources_of
from autograder.course.locate import find_assignment
from autograder.intake.hand_in import HandIn
from autograder.judge.judge import Judge
from autograder.judge.plan import Plan
from autograder.judge.pool import Pool, Workers
from autograder.judge.result import Graded

# What was handed in, by relative path.
Files = Mapping[str, bytes]

_FRESH_SECONDS = 0.5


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

    def load(self) -> Assignment:
        return load_assignment(self.course, self.folder, self.staffing.python)


class Editions:
    """The disk is looked at only now and then, since each upload and each job asks."""

    def __init__(self, course: Path, staffing: Staffing) -> None:
        self._course, self._staffing = course, staffing
        self._seen: dict[str, tuple[float, Edition]] = {}

    def current(self, name: str) -> Edition:
        checked, edition = self._seen.get(name, (0, None))
        if not edition or time.monotonic() - checked > _FRESH_SECONDS:
            course, folder = find_assignment(name, self._course)
            edition = Edition(course, folder, _stamp_of(course, folder), self._staffing)
            self._seen[name] = time.monotonic(), edition
        return edition


class Supply(Protocol):
    """Where standby workers come from."""

    def take(self, edition: Edition) -> tuple[Workers, Future[str]]:
        """The future gives the version of the checks, once work can be sent."""

    def give_back(self, pool: Workers) -> None: ...


class OwnProcesses:
    """A fresh process for each, since an old one cannot import checks that have changed."""

    def take(self, edition: Edition) -> tuple[Workers, Future[str]]:
        pool = Pool(functools.partial(_judge_of, edition), 1, "spawn")
        return pool, pool.submit(_warm_up)

    def give_back(self, pool: Workers) -> None:
        pool.close(at_once=True)


class Standby:
    """A place for one job. If it could not start, `ready` holds the error."""

    def __init__(self, edition: Edition, supply: Supply) -> None:
        self.edition, self._supply = edition, supply
        self._pool: Workers | None = None
        try:
            self._pool, self.ready = supply.take(edition)
        except Exception as error:
            self.ready = Future()
            self.ready.set_exception(error)
        self.task: Future[Graded] | None = None
        self.since = time.monotonic()

    def grade(self, hand_in: HandIn, files: Files) -> Future[Graded]:
        assert self._pool
        self.task, self.since = self._pool.submit(grade_files, hand_in, files), time.monotonic()
        return self.task

    def close(self) -> None:
        if self._pool:
            self._supply.give_back(self._pool)


def grade_files(judge: Judge, hand_in: HandIn, files: Files) -> Graded:
    with tempfile.TemporaryDirectory(prefix="autograder-files-") as folder:
        for name, content in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(content)
        return judge.grade(msgspec.structs.replace(hand_in, paths=[Path(folder)]))


def _stamp_of(course: Path, folder: Path) -> int:
    """Much quicker than its version, as no file is read."""
    found = ((path, path.stat()) for path in sources_of(course, folder))
    return hash(tuple((path, it.st_mtime_ns, it.st_size) for path, it in found))


def _judge_of(edition: Edition) -> Judge:
    return Judge(Plan.collect(edition.load()), trusted=edition.staffing.trusted)


def _warm_up(judge: Judge) -> str:
    version = judge.plan.assignment.version
    _ = judge.survey
    return version
