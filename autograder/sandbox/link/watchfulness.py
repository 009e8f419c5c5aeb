"""Watches a test cell as it runs on the solution, for what would not carry over the link.

Such a cell might pass wrong work in silence, so it is left in the student's process.
"""

import operator
import os
import sys
from typing import Any

import msgspec

from autograder.sandbox.limits import MEGABYTE
from autograder.sandbox.link.briefing import Habits
from autograder.sandbox.link.codec import Packer, is_same
from autograder.sandbox.link.protocol import Answer, Ask, Exact

_MAX_MESSAGES = 20_000
_MAX_MEGABYTES = 200
# Comparing all libraries takes a few milliseconds, and a patch is made before the first calls.
_CLOSE_LOOKS = 8
# It takes these away while a cell runs.
_IPYTHONS = ("exit", "quit")


class _Fingerprints(Packer):
    def pack_object(self, value: Any) -> Exact:
        return id(value)


class Watchfulness:
    def __init__(self, habits: Habits) -> None:
        self._habits = habits
        self._with_data: set[str] = set()
        self._with_objects: set[str] = set()
        self._messages = self._bytes = self._looks = 0
        self._crossed: list[tuple[Any, Exact]] = []
        self._libraries = {
            name: dict(vars(module))
            for name, module in list(sys.modules.items())
            if name.count(".") < 2 and "._" not in f".{name}" and name != "sys" and module
        }
        self._surroundings = _surroundings()
        # The notebook's files that the cell has read.
        self.opened: set[str] = set()
        self._is_on = True
        sys.addaudithook(self._audit)

    def object(self, reason: str) -> None:
        self._habits.objection = self._habits.objection or reason

    def note(self, key: str, *, has_objects: bool) -> None:
        (self._with_objects if has_objects else self._with_data).add(key)

    def asking(self, question: Ask, values: tuple[Any, ...]) -> None:
        self._count(question)
        self._cross(values)
        if question.operation == "__call__" and self._looks < _CLOSE_LOOKS:
            self._looks += 1
            self._look_for_patches()

    def received(self, answer: Answer, value: Any) -> None:
        self._count(answer)
        self._cross(value)

    def look_for_changes(self) -> None:
        if not all(is_same(_Fingerprints().pack(value), was) for value, was in self._crossed):
            self.object("it changes data that the student's code may hold too")

    def accept_changes(self) -> None:
        self._crossed = [(value, _Fingerprints().pack(value)) for value, _ in self._crossed[-100:]]

    def finish(self) -> None:
        self._is_on = False
        self.look_for_changes()
        self._look_for_patches()
        self._habits.plain = self._with_data - self._with_objects

    def _cross(self, value: Any) -> None:
        if not self._habits.objection and not isinstance(value, int | float | str):
            self._crossed.append((value, _Fingerprints().pack(value)))

    def _count(self, message: Ask | Answer) -> None:
        self._messages += 1
        self._bytes += len(msgspec.msgpack.encode(message))
        if self._messages > _MAX_MESSAGES or self._bytes > _MAX_MEGABYTES * MEGABYTE:
            self.object("it makes too many calls, or passes too much data")
            raise SystemExit

    def _look_for_patches(self) -> None:
        for name, before in self._libraries.items():
            now = vars(sys.modules[name]) if sys.modules.get(name) else {}
            if len(now) >= len(before) and all(map(operator.is_, now.values(), before.values())):
                continue
            for key, value in before.items():
                if (
                    callable(value)
                    and key[:1] != "_"
                    and key not in _IPYTHONS
                    and now.get(key) is not value
                ):
                    self.object(f"it replaces {name}.{key}")
        if _surroundings() != self._surroundings:
            self.object("it changes the surroundings in which the student's code runs")

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not self._is_on:
            return
        if event in ("subprocess.Popen", "os.system"):
            self.object("it runs a program")
        elif event == "open" and isinstance(path := arguments[0], str | os.PathLike):
            name = os.path.relpath(path)
            if not name.startswith(".."):
                if arguments[2] & os.O_ACCMODE:
                    self.object("it writes a file")
                self.opened.add(name)


def _surroundings() -> tuple[Any, ...]:
    traced = sys.gettrace(), sys.getprofile()
    return *traced, sys.stdin, sys.getrecursionlimit(), os.getcwd()
