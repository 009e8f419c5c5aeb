"""The examiner's end of the link. Nothing that comes over it is trusted."""

import importlib
import itertools
import pickle
import socket
import sys
from collections.abc import Callable, Iterator
from types import FunctionType
from typing import Any

import numpy as np

from autograder.sandbox.link import codec
from autograder.sandbox.link.briefing import Habits
from autograder.sandbox.link.operations import ARITHMETIC
from autograder.sandbox.link.protocol import (
    Answer,
    Ask,
    ErrorClass,
    Exact,
    Gone,
    Handle,
    Lent,
    Line,
    Module,
    Pickled,
    Yours,
)
from autograder.sandbox.link.proxies import Proxy, make_proxy, place_of
from autograder.sandbox.link.raising import builtin_base, error_class, remake_error
from autograder.sandbox.link.travel import by_value, is_library_code
from autograder.sandbox.link.watchfulness import Watchfulness
from autograder.sandbox.messages import Failure
from autograder.sandbox.values import Opaque

_LONGEST_KEY = 80


class Remote(codec.Packer):
    """It lives as long as the examiner. Each test cell connects it anew."""

    def __init__(self, look_up: Callable[[str], Any], before_asking: Callable[[], None]) -> None:
        super().__init__()
        self._look_up, self._before_asking = look_up, before_asking
        self._proxies: dict[int, Any] = {}
        self._their_classes: dict[int, int] = {}
        self._lent: dict[int, Any] = {}
        self._numbers: dict[int, int] = {}
        self._counter = itertools.count()

    def connect(
        self, connection: socket.socket, habits: Habits, watch: Watchfulness | None
    ) -> None:
        """With `watch`, the solution is at the other end, and its habits are being noted."""
        self._line = Line(connection, self._answer)
        self._habits, self._watch = habits, watch
        # Counts the requests that may have changed something there.
        self.epoch = next(self._counter)
        self.is_broken = False
        # The types of objects that came where the solution has data.
        self.strangers: list[str] = []

    def stop_watching(self) -> None:
        self._watch = None

    def operate(self, proxy: Proxy, operation: str, *arguments: Any) -> Any:
        key = place_of(proxy).key
        if operation in ARITHMETIC and not self._permits(operation):
            return NotImplemented
        self._before_asking()
        if operation == "getattr":
            return self.ask(operation, f".{arguments[0]}", proxy, *arguments)
        self.epoch = next(self._counter)
        suffix = "()" if operation == "__call__" else f".{operation}"
        return self.ask(operation, (key + suffix)[-_LONGEST_KEY:], proxy, *arguments)

    def refuse_verdict(self, proxy: Proxy, operation: str) -> None:
        self._objection(f"it leaves {operation} to an object of the class {type(proxy).__name__}")
        self.strangers.append(type(proxy).__name__)

    def ask(self, operation: str, key: str, *arguments: Any) -> Any:
        return self.take(self.request(operation, key, *arguments), key, operation)

    def request(self, operation: str, key: str, *arguments: Any) -> Answer:
        question = Ask(operation, list(map(self.pack, arguments)), key in self._habits.plain)
        if self._watch:
            self._watch.asking(question, arguments[1:])
        try:
            answer = self._line.ask(question)
        except Gone:
            self.is_broken = True
            raise
        for stream, printed in answer.printed:
            getattr(sys, stream).write(printed)
        return answer

    def take(self, answer: Answer, key: str, operation: str = "") -> Any:
        """The answer's value, or its exception raised. What was lent is brought up to date."""
        try:
            value = self._unpack(answer.value, None if answer.failure else key)
            self._apply(answer.changed)
            for number in answer.dropped:
                del self._numbers[id(self._lent.pop(number))]
            error = answer.failure and remake_error(answer.failure, value)
        except Exception as cause:
            self.is_broken = True
            raise Gone from cause
        if isinstance(error, StopIteration) and operation != "__next__":
            raise RuntimeError("StopIteration was raised") from error  # it would end a `map`
        if error:
            raise error
        if self._watch:
            self._watch.received(answer, value)
        return value

    def pack_data(self, value: Any, form: str) -> Exact:
        packed = super().pack_data(value, form)
        return Lent(self._lend(value), packed) if codec.is_changeable(value) else packed

    def pack_object(self, value: Any) -> Exact:
        if issubclass(type(value), Proxy):
            return Yours(place_of(value).handle.number)
        if id(value) in self._their_classes:
            return Yours(self._their_classes[id(value)])
        if is_library_code(value) or type(value) in (np.random.Generator, np.random.RandomState):
            return Pickled(pickle.dumps(value))
        if type(value) is FunctionType and (pickled := by_value(value, self._look_up)):
            return Pickled(pickled)
        if callable(value) and not isinstance(value, type):
            return Handle(self._lend(value), [], [])
        self._objection(f"it passes in an object of the class {type(value).__name__}")
        return super().pack_object(value)

    def _lend(self, value: Any) -> int:
        if id(value) not in self._numbers:
            self._numbers[id(value)] = number = next(self._counter)
            self._lent[number] = value
        return self._numbers[id(value)]

    def _apply(self, changes: list[Lent]) -> None:
        if changes and self._watch:
            self._watch.look_for_changes()
        for change in changes:
            codec.overwrite(self._lent[change.number], self._unpack(change.value, "changed"))
        if changes and self._watch:
            self._watch.accept_changes()

    def _unpack(self, packed: Exact, key: str | None) -> Any:
        """Only where the solution has an object too does a student's object get a proxy."""
        objects: list[Any] = []

        def other(it: Any) -> Any:
            if isinstance(it, Yours):
                return self._lent[it.number]
            if isinstance(it, ErrorClass):
                return self._error_class(it, other)
            if isinstance(it, Module):
                return self._module(it.name, key)
            if not isinstance(it, Handle):
                raise ValueError("only the examiner may send this")
            if key is None or key in self._habits.plain:
                return self._stranger(it, key)
            objects.append(it)
            if it.number not in self._proxies:
                self._proxies[it.number] = make_proxy(self, it, key)
            place_of(self._proxies[it.number]).key = key
            return self._proxies[it.number]

        value = codec.unpack(packed, other)
        if self._watch and key is not None:
            self._watch.note(key, has_objects=bool(objects))
        return value

    def _stranger(self, handle: Handle, key: str | None) -> Any:
        name = handle.classes[0].partition(":")[2][:100]
        if key is not None and "__next__" in handle.specials:
            return self._items(make_proxy(self, handle, key), key)
        if key is not None and "__call__" not in handle.specials:
            self.strangers.append(name)
        return Opaque(name)

    def _items(self, iterator: Proxy, key: str) -> Iterator[Any]:
        return map(self.ask, *map(itertools.repeat, ("__next__", key, iterator)))

    def _error_class(self, it: ErrorClass, other: Callable[[Any], Any]) -> Any:
        if it.number not in self._proxies:
            kind = error_class(it.name, [codec.unpack(base, other) for base in it.bases])
            self._proxies[it.number], self._their_classes[id(kind)] = kind, it.number
        return self._proxies[it.number]

    def _module(self, name: str, key: str | None) -> Any:
        """The examiner's own copy, and only of the module that the solution has there."""
        if self._watch and key:
            self._habits.modules[key] = name
        return (
            importlib.import_module(name)
            if self._habits.modules.get(key or "") == name
            else Opaque("module")
        )

    def _permits(self, operation: str) -> bool:
        if self._watch:
            self._habits.arithmetic.add(operation)
        return operation in self._habits.arithmetic

    def _objection(self, reason: str) -> None:
        if self._watch:
            self._watch.object(reason)

    def _answer(self, question: Ask) -> Answer:
        """The student's code calls a function that the test passed in. It can ask for no more."""
        try:
            function, args, kwargs = question.arguments
            if not isinstance(function, Yours):
                raise TypeError("not a function of the test's")
            args, kwargs = (self._unpack(part, "callback") for part in (args, kwargs))
            self.epoch = next(self._counter)
            if self._watch:
                self._watch.asking(question, ())
            return Answer(self.pack(self._lent[function.number](*args, **kwargs)))
        except Exception as error:
            message = ascii(str(error))[1:-1]
            return Answer(None, Failure(type(error).__name__, builtin_base(error), message, []))
