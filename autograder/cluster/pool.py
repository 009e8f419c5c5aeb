"""A Dask cluster, used as the pool of workers for one assignment."""

import contextlib
import importlib.metadata
import io
import logging
import pickle
import secrets
import sys
import threading
import time
import warnings
import zipfile
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from concurrent.futures.process import BrokenProcessPool
from typing import Any

import distributed

from autograder.cluster import outpost
from autograder.course.assignment import Assignment
from autograder.course.bundle import add_sources
from autograder.errors import GraderError, InputError, Unreachable

_CONNECT_SECONDS = 10
_LOOK_SECONDS = 1
_PATIENCE = 600
_NOISY = ("distributed", "tornado", "asyncio")
# Beside what the notebooks import.
_ALWAYS = {"ipython", "numpy", "pytest"}


class _Client(distributed.Client):
    def __del__(self) -> None:
        """One that never connected would wait here until it timed out. Ours are closed by hand."""


def connect(address: str) -> distributed.Client:
    # Each fault is reported once, in our own words.
    # Dask gives some of the loggers below these a handler of their own.
    for name in [*_NOISY, *logging.root.manager.loggerDict]:
        if name.partition(".")[0] in _NOISY:
            logger = logging.getLogger(name)
            logger.handlers, logger.propagate = [logging.NullHandler()], False
    warnings.filterwarnings("ignore", module="distributed")
    try:
        return _Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise Unreachable(
            f"The scheduler at {address} cannot be reached ({error}); mend that, and run the "
            "command again."
        ) from None


class ClusterPool:
    """Like `Pool`: a task that is lost raises BrokenProcessPool, and can be sent again."""

    is_remote = True

    def __init__(self, address: str, assignment: Assignment, *, trusted: bool) -> None:
        self._name = f"autograder-{secrets.token_hex(8)}"
        plugin = outpost.Outpost(self._name, _sources_of(assignment), _terms(assignment, trusted))
        self._client, self._address = connect(address), address
        self._objections: dict[str, str] = {}
        self._fit: dict[str, int] = {}
        self._open: dict[Future[Any], tuple[Any, list[str] | None]] = {}
        self.fault = ""
        self._closed = threading.Event()
        try:
            self._client.register_plugin(plugin)
            self._look()
        except Exception as error:
            self.close(at_once=True)
            raise GraderError(
                f"The cluster cannot grade ({error}); its scheduler and workers need this "
                "version of autograder."
            ) from None
        if not self._fit:
            _say("No usable worker has joined yet; waiting for one.")
        threading.Thread(target=self._watch, daemon=True).start()

    @property
    def size(self) -> int:
        return max(sum(self._fit.values()), 1)

    def submit(self, task: Callable[..., Any], *args: Any) -> Future[Any]:
        ours: Future[Any] = Future()
        is_mixed = any(self._objections.values())
        allowed = list(self._fit) if is_mixed else None
        if self.fault:
            ours.set_exception(Unreachable(self.fault))
            return ours
        try:
            theirs = self._client.submit(
                outpost.run_task,
                self._name,
                pickle.dumps((task, args)),
                pure=False,
                workers=allowed,
            )
        except Exception:
            ours.set_exception(Unreachable(self._lost))
            return ours
        self._open[ours] = theirs, allowed
        theirs.add_done_callback(lambda _: self._collect(ours, theirs))
        return ours

    def close(self, *, at_once: bool) -> None:
        self._closed.set()
        with contextlib.suppress(Exception):  # the scheduler may be gone
            if self.fault != self._lost:
                self._client.unregister_worker_plugin(self._name)
        with contextlib.suppress(Exception):
            self._client.close(timeout=2)

    @property
    def _lost(self) -> str:
        return f"The scheduler at {self._address} has gone; run the command again to go on."

    def _collect(self, ours: Future[Any], theirs: Any) -> None:
        try:
            outcome = pickle.loads(theirs.result())
        except (outpost.Unfit, distributed.KilledWorker, BrokenProcessPool):
            with contextlib.suppress(Exception):
                self._look()
            self._settle(ours, BrokenProcessPool())
        except (GraderError, InputError) as error:
            self._settle(ours, error)
        except BaseException as error:  # Dask cancels all when it loses the scheduler
            failure = GraderError(f"A worker failed: {error!r}")
            self._settle(ours, failure if theirs.status == "error" else Unreachable(self._lost))
        else:
            self._settle(ours, outcome)

    def _settle(self, ours: Future[Any], outcome: Any) -> None:
        self._open.pop(ours, None)
        with contextlib.suppress(InvalidStateError):
            (ours.set_exception if isinstance(outcome, Exception) else ours.set_result)(outcome)

    def _look(self) -> None:
        threads = self._client.nthreads()
        if new := [address for address in threads if address not in self._objections]:
            answers = self._client.run(
                outpost.objection_to, self._name, workers=new, on_error="ignore"
            )
            for address, objection in answers.items():
                if objection:
                    _say(f"The worker {address} is not used: {objection}.")
                if objection is not None:
                    self._objections[address] = objection
        self._fit = {it: count for it, count in threads.items() if self._objections.get(it) == ""}
        if threads and all(map(self._objections.get, threads)):
            self.fault = "No worker of the cluster can be used; mend one, and run this again."

    def _watch(self) -> None:
        last_fit = time.monotonic()
        while not self._closed.wait(_LOOK_SECONDS):
            try:
                self._look()
            except Exception:
                self.fault = self._lost
            if self._fit:
                last_fit = time.monotonic()
            elif time.monotonic() - last_fit > _PATIENCE:
                self.fault = f"The cluster has had no worker for {_PATIENCE} s; start some."
            for ours, (_, allowed) in list(self._open.items()):
                if self.fault:
                    self._settle(ours, Unreachable(self.fault))
                elif allowed is not None and self._fit and self._fit.keys().isdisjoint(allowed):
                    self._settle(ours, BrokenProcessPool())


def _sources_of(assignment: Assignment) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        add_sources(archive, assignment.course, [assignment.folder])
    return packed.getvalue()


def _terms(assignment: Assignment, trusted: bool) -> outpost.Terms:
    modules = {name.partition(".")[0] for name in assignment.imports} - sys.stdlib_module_names
    homes = importlib.metadata.packages_distributions() if modules - _ALWAYS else {}
    names = {name for module in modules for name in homes.get(module, [module])}
    libraries = {name.lower().replace("-", "_") for name in names} | _ALWAYS
    python = assignment.settings.python
    folder = str(assignment.folder.relative_to(assignment.course))
    same = outpost.environment(python, libraries)
    return outpost.Terms(folder, assignment.other_names, python, trusted, libraries, same)


def _say(notice: str) -> None:
    print(notice, file=sys.stderr)
