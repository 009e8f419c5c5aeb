"""Runs test cells with its own libraries and built-ins, and the student's names over the link."""

import builtins
import contextlib
import functools
import pickle
import random
import socket
from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.sandbox.guest.randomness import reseed
from autograder.sandbox.guest.shell import Shell
from autograder.sandbox.link.briefing import Brief, Habits, Step
from autograder.sandbox.link.codec import NotData, Packer, is_same
from autograder.sandbox.link.protocol import Exact, Gone
from autograder.sandbox.link.remote import Remote
from autograder.sandbox.link.watchfulness import Watchfulness
from autograder.sandbox.messages import CellDone, Examined, Failure, RunCell

_ABSENT = object()
_BROKEN = Failure("Error", "Exception", "the notebook's process stopped answering the test.", [])


class _Builtins(dict[str, Any]):
    """Python looks here last, so this is where a test finds the student's names."""

    find: Callable[[str], Any]

    def __missing__(self, name: str) -> Any:
        return self.find(name)


class Examiner:
    def __init__(self, shell: Shell) -> None:
        self._shell, self._names = shell, shell.user_ns
        self._builtins = self._names["__builtins__"] = _Builtins(vars(builtins))
        self._builtins.update(get_ipython=shell.get_ipython)
        self._remote = Remote(self._builtins.__getitem__, self._share)
        self._steps_taken = 0
        # Data that the instructor's cells provide, as they leave it, and packed.
        self._provided: dict[str, tuple[Any, Exact]] = {}
        self._fetched: dict[str, tuple[int, Exact, Any]] = {}
        self._seeded: set[str] = set()
        # Not the student's seed, so that data drawn without one is never taken to be the same.
        reseed(1)
        for module in (random, np.random):
            module.seed = self._noting(module.seed, module.__name__)  # type: ignore[attr-defined]

    def examine(self, cell: RunCell, brief: Brief, connection: socket.socket) -> Examined:
        self._take_steps(brief.steps)
        self._habits = brief.habits or Habits()
        watch = None if brief.habits else Watchfulness(self._habits)
        self._remote.connect(connection, self._habits, watch)
        self._agreeing: set[str] = set()
        self._differing: set[str] = set()
        self._builtins.find = self._students
        self._shared: dict[str, Any] = {}
        done, doubt = CellDone([], None, None), ""
        try:
            for name in brief.deleted:
                if name not in self._names:
                    with contextlib.suppress(KeyError):
                        self._names[name] = self._students(name)
            self._shared = {name: self._names.get(name, _ABSENT) for name in brief.shared}
            done = self._shell.run(cell)
            if watch:
                self._finish_watching(watch)
            elif not done.failure and (changed := self._differing & self._habits.verified):
                done.failure, doubt = self._again_with_provided(cell, changed)
            self._share()
            self._hand_over(brief.handed_over)
        except (Gone, Exception, KeyboardInterrupt):
            self._remote.is_broken = True
        if self._remote.is_broken:
            done.failure = (
                _BROKEN if not done.failure or done.failure.name == "Gone" else done.failure
            )
        elif done.failure and self._remote.strangers:
            doubt = "was given an object of a class that it cannot look into"
        return Examined(done, doubt, self._habits if watch else None)

    def _take_steps(self, steps: list[Step]) -> None:
        self._builtins.find = lambda name: self._provided[name][0]
        for step in steps[self._steps_taken :]:
            try:
                exec(self._shell.compile.statement(step.source or "raise NameError"), self._names)
            except Exception:  # it builds on an answer, so its names are the student's
                for name in step.names:
                    for names in (self._names, self._provided, self._builtins):
                        names.pop(name, None)
        # A statement may also have changed, in place, what an earlier one provided.
        fresh = steps[self._steps_taken :]
        changed = list(self._provided) if any(step.source for step in fresh) else []
        for name in {*changed, *(name for step in fresh for name in step.names)}:
            value = self._names.get(name, self._provided.pop(name, [_ABSENT])[0])
            with contextlib.suppress(NotData, ValueError):
                self._provided[name] = value, Packer().pack(value)
                self._names.pop(name, None)
                self._builtins.pop(name, None)
        self._steps_taken = max(self._steps_taken, len(steps))
        self._seeded.clear()

    def _students(self, name: str) -> Any:
        """Their value, even of provided data, since an answer may be meant to change that."""
        epoch, packed, value = self._fetched.get(name, (-1, None, _ABSENT))
        if epoch != self._remote.epoch:
            answer = self._remote.request("look up", name, name)
            if answer.failure and answer.failure.name == "NameError":
                raise KeyError(name)
            fresh = self._remote.take(answer, name)
            # The copy that the test has passed around holds what calls have done to it.
            if value is _ABSENT or not is_same(answer.value, packed) or callable(fresh):
                value = fresh
            self._fetched[name] = self._remote.epoch, answer.value, value
            if name in self._provided:
                is_intact = is_same(answer.value, self._provided[name][1])
                (self._agreeing if is_intact else self._differing).add(name)
        return value

    def _again_with_provided(self, cell: RunCell, changed: set[str]) -> tuple[Failure | None, str]:
        """Work must not pass only because it has changed what the test compares it with."""
        self._builtins.find = lambda name: (
            self._provided[name][0] if name in changed else self._students(name)
        )
        failure = self._shell.run(RunCell(cell.number, cell.source, -1)).failure
        names = ", ".join(sorted(changed))
        return failure, f"passes only because the notebook changes {names}" if failure else ""

    def _finish_watching(self, watch: Watchfulness) -> None:
        watch.finish()
        self._remote.stop_watching()
        self._habits.verified = self._agreeing - self._differing
        for path in watch.opened:
            if self._remote.request("is written", "", path).value is True:
                watch.object(f"it reads {path}, which the notebook writes")

    def _share(self) -> None:
        for name, was in self._shared.items():
            if (now := self._names.get(name, _ABSENT)) is not was:
                self._shared[name] = now
                self._fetched.pop(name, None)
                order = ("unbind", "", name) if now is _ABSENT else ("bind", "", name, now)
                self._remote.ask(*order)
        if self._seeded:
            states = (
                random.getstate() if random.__name__ in self._seeded else None,
                np.random.get_state() if np.random.__name__ in self._seeded else None,
            )
            self._seeded.clear()
            self._remote.ask("seed", "", pickle.dumps(states))

    def _hand_over(self, names: list[str]) -> None:
        for name in names:
            with contextlib.suppress(KeyError, NotData, ValueError):
                self._remote.ask("bind", "", name, self._names[name])

    def _noting(self, seed: Callable[..., None], module: str) -> Callable[..., None]:
        @functools.wraps(seed)
        def noting(*args: Any, **kwargs: Any) -> None:
            self._seeded.add(module)
            seed(*args, **kwargs)

        return noting
