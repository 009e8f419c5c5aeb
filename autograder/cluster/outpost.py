"""What runs on a Dask worker: an assignment's copy, and the judges that are kept warm for it."""

import functools
import io
import multiprocessing
import pickle
import shutil
import sysconfig
import tempfile
import threading
import time
import zipfile
from pathlib import Path
from typing import Any

import msgspec
from distributed import Worker, WorkerPlugin, get_worker

from autograder.course.assignment import load_assignment
from autograder.course.files import walk
from autograder.course.version import digest, libraries_of
from autograder.errors import GraderError
from autograder.judge.judge import Judge
from autograder.judge.plan import Plan
from autograder.judge.pool import Pool
from autograder.sandbox.confinement import host_can_confine

_PACKAGE = Path(__file__).resolve().parents[1]
# A client that is killed cannot tell us to stop.
_IDLE_SECONDS = 900


class Unfit(GraderError):
    """This worker could give other grades than the client would."""


def environment(python: str | None, wanted: set[str]) -> set[str]:
    """What must be the same on the client and on a worker. `wanted` are names of libraries."""
    code = [(it.name, it) for it in walk(_PACKAGE, follow_links=True, skip=[_PACKAGE / "starter"])]
    libraries = {name.removesuffix(".dist-info").lower() for name in libraries_of(python)}
    found = {library for library in libraries if library.partition("-")[0] in wanted}
    return found | {f"Python {sysconfig.get_python_version()}", f"autograder {digest(code)[:8]}"}


class Outpost(WorkerPlugin):
    """Dask sends it once to each worker, also to those that join later."""

    def __init__(self, name: str, sources: bytes, terms: "Terms") -> None:
        self.name, self._sources, self._terms = name, sources, terms

    def setup(self, worker: Worker) -> None:
        self._idle: list[Pool] = []
        self._lock = threading.Lock()
        self._course: Path | None = None
        self._busy, self._last_use = 0, time.monotonic()
        self._is_over = threading.Event()
        threading.Thread(target=self._rest_when_idle, daemon=True).start()

    def teardown(self, worker: Worker) -> None:
        self._is_over.set()
        self._rest()

    @functools.cached_property
    def objection(self) -> str:
        terms = self._terms
        if not (terms.trusted or host_can_confine()):
            return "it cannot confine students' code"
        if terms.python and not shutil.which(terms.python):
            return f"it has no {terms.python}"
        here = environment(terms.python, terms.libraries)
        if here == terms.same:
            return ""
        has, lacks = (", ".join(sorted(it)) for it in (here - terms.same, terms.same - here))
        return f"it has {has or 'nothing'} in the place of {lacks or 'nothing'}"

    def run(self, task: Any, args: Any) -> Any:
        if self.objection:
            raise Unfit(self.objection)
        with self._lock:
            pool = self._idle.pop() if self._idle else self._new_pool()
            self._busy += 1
        try:
            return pool.submit(task, *args).result()
        finally:
            with self._lock:
                self._idle.append(pool)
                self._busy, self._last_use = self._busy - 1, time.monotonic()
            if self._is_over.is_set():
                self._rest()

    def _new_pool(self) -> Pool:
        if not self._course:
            self._course = Path(tempfile.mkdtemp(prefix="autograder-course-"))
            zipfile.ZipFile(io.BytesIO(self._sources)).extractall(self._course)
        # Dask marks its workers so that they may have no children. Ours end with their parent.
        multiprocessing.current_process().daemon = False
        return Pool(functools.partial(_judge_of, self._course, self._terms), 1, "spawn")

    def _rest_when_idle(self) -> None:
        while not self._is_over.wait(_IDLE_SECONDS / 10):
            if time.monotonic() - self._last_use > _IDLE_SECONDS:
                self._rest()

    def _rest(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().close(at_once=True)
            if self._course and not self._busy:
                shutil.rmtree(self._course)
                self._course = None


class Terms(msgspec.Struct):
    folder: str
    other_names: frozenset[str]
    python: str | None
    trusted: bool
    libraries: set[str]
    # The client's own `environment`.
    same: set[str]


def objection_to(name: str, dask_worker: Worker) -> str | None:
    """None while the outpost is still on its way."""
    outpost: Any = dask_worker.plugins.get(name)
    return outpost and outpost.objection  # type: ignore[no-any-return]


def run_task(name: str, pickled: bytes) -> bytes:
    """As bytes, so that Dask neither looks into the work nor needs our code on its scheduler."""
    outpost: Any = get_worker().plugins[name]
    return pickle.dumps(outpost.run(*pickle.loads(pickled)))


def _judge_of(course: Path, terms: Terms) -> Judge:
    assignment = load_assignment(course, course / terms.folder, terms.python)
    assignment = msgspec.structs.replace(assignment, other_names=terms.other_names)
    return Judge(Plan.collect(assignment), trusted=terms.trusted)
