"""The student's end of the link: it does what a test cell asks, with the notebook's names."""

import contextlib
import functools
import io
import os
import pickle
import random
import socket
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any, Literal

import numpy as np

from autograder.sandbox import scratch
from autograder.sandbox.link.codec import LOOKALIKE_FORM, Packer, is_same, unpack
from autograder.sandbox.link.forms import form_of
from autograder.sandbox.link.lookalikes import content_of
from autograder.sandbox.link.operations import ATTRIBUTES, OPERATIONS, specials_of
from autograder.sandbox.link.protocol import (
    Answer,
    Ask,
    ErrorClass,
    Exact,
    Gone,
    Handle,
    Lent,
    Line,
    Made,
    Module,
    Pickled,
    Yours,
)
from autograder.sandbox.link.raising import error_parts, remake_error
from autograder.sandbox.messages import Failure

_MAX_PRINTED = 2**20


class Host(Packer):
    def __init__(self, names: dict[str, Any], describe: Callable[[BaseException], Failure]) -> None:
        super().__init__()
        self._names, self._describe = names, describe
        self._line: Line | None = None
        self._plain = False
        self._objects: dict[int, Any] = {}
        # By the examiner's number: our copy, and what it was like when the examiner last knew.
        self._borrowed: dict[int, Any] = {}
        self._known_as: dict[int, Exact] = {}
        self._numbers: dict[int, int] = {}
        self._printed: list[tuple[Literal["stdout", "stderr"], str]] = []
        self._operations = OPERATIONS | ATTRIBUTES
        self._operations |= {
            "look up": self._look_up,
            "bind": names.__setitem__,
            "unbind": lambda name: names.pop(name, None) and None,
            "seed": _set_random_states,
            "is written": lambda path: os.stat(path).st_mtime != scratch.PROVIDED_AT,
        }

    def serve(self, connection: socket.socket) -> None:
        self._line = Line(connection, self._answer)
        with (
            contextlib.redirect_stdout(_Relay(self._printed, "stdout")),
            contextlib.redirect_stderr(_Relay(self._printed, "stderr")),
            contextlib.suppress(Gone),
        ):
            self._line.answer_until_closed()

    def pack_data(self, value: Any, form: str) -> Exact:
        if (number := self._numbers.get(id(value))) is not None:
            return Yours(number)
        return super().pack_data(value, form)

    def pack_object(self, value: Any) -> Exact:
        kind: Any = type(value)
        if (number := self._numbers.get(id(value))) is not None:
            return Yours(number)
        if self._plain and (content := content_of(value)):
            return Made(LOOKALIKE_FORM, [self.pack(part) for part in content])
        self._objects[id(value)] = value
        if isinstance(value, type) and issubclass(value, BaseException):
            bases = [self.pack(base) for base in value.__bases__ if issubclass(base, BaseException)]
            return ErrorClass(id(value), _name_of(value), bases)
        if kind is ModuleType and value.__name__ in sys.modules:
            return Module(value.__name__)
        return Handle(id(value), *_description(kind))

    def _answer(self, question: Ask) -> Answer:
        try:
            result = self._operations[question.operation](*map(self._unpack, question.arguments))
            self._plain = question.plain
            answer = Answer(self.pack(result))
            del result
        except Gone:
            raise
        except BaseException as error:
            answer = Answer(self._pack_error(error), self._describe(error))
        self._report_on_borrowed(answer)
        answer.printed, self._printed[:] = self._printed[:], []
        return answer

    def _look_up(self, name: str) -> Any:
        if name not in self._names:
            raise NameError(f"name {name!r} is not defined")
        return self._names[name]

    def _unpack(self, packed: Exact) -> Any:
        return unpack(packed, self._object)

    def _object(self, packed: Any) -> Any:
        match packed:
            case Yours(number):
                return self._objects[number]
            case Pickled(data):
                return pickle.loads(data)
            case Lent(number, value):
                copy = self._unpack(value)
                if number not in self._borrowed:
                    self._hold(number, copy)
                    self._known_as[number] = self._content(copy)
                return self._borrowed[number]
        number = packed.number
        if number not in self._borrowed:
            self._hold(number, lambda *args, **kwargs: self._call_back(number, args, kwargs))
        return self._borrowed[number]

    def _hold(self, number: int, value: Any) -> None:
        self._borrowed[number], self._numbers[id(value)] = value, number

    def _content(self, value: Any) -> Exact:
        return Packer.pack_data(self, value, str(form_of(value)))

    def _report_on_borrowed(self, answer: Answer) -> None:
        self._plain = True
        for number in reversed(list(self._known_as)):  # a container before what is in it
            if not is_same(now := self._content(self._borrowed[number]), self._known_as[number]):
                self._known_as[number] = now
                answer.changed.append(Lent(number, now))
            # What the student's code has not kept cannot change again.
            if sys.getrefcount(self._borrowed[number]) <= 2:
                del self._numbers[id(self._borrowed.pop(number))], self._known_as[number]
                answer.dropped.append(number)

    def _pack_error(self, error: BaseException) -> Exact:
        self._plain = True
        try:
            return self.pack(error_parts(error))
        except Exception:
            return self.pack((type(error), (), {}))

    def _call_back(self, number: int, args: Any, kwargs: Any) -> Any:
        assert self._line
        self._plain = False
        try:
            answer = self._line.ask(
                Ask("__call__", [Yours(number), *map(self.pack, (args, kwargs))])
            )
        except Gone:
            raise RuntimeError("this function belongs to a test that has ended") from None
        if answer.failure:
            raise remake_error(answer.failure, self._unpack(answer.value))
        return self._unpack(answer.value)


class _Relay(io.TextIOBase):
    """What is printed goes to the test, which may be capturing it."""

    encoding = "utf-8"

    def __init__(self, printed: list[Any], kind: str) -> None:
        self._printed, self._kind, self._room = printed, kind, _MAX_PRINTED

    def write(self, data: str) -> int:
        if not self._printed:
            self._room = _MAX_PRINTED
        if self._room > 0:
            self._printed.append(
                (self._kind, str.encode(data[: self._room], errors="replace").decode())
            )
            self._room -= len(data) + 20
        return len(data)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1 if self._kind == "stdout" else 2


def _set_random_states(pickled: bytes) -> None:
    ours, numpys = pickle.loads(pickled)
    if ours:
        random.setstate(ours)
    if numpys:
        np.random.set_state(numpys)


def _name_of(kind: type) -> str:
    return f"{kind.__module__}:{kind.__name__}"


@functools.lru_cache(256)
def _description(kind: type) -> tuple[list[str], list[str]]:
    return [_name_of(base) for base in kind.__mro__], specials_of(kind)
