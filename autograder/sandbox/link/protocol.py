"""What the two ends of the link say to each other, and the conversation that both follow."""

from __future__ import annotations

import socket
import threading
from collections.abc import Callable
from typing import Literal

import msgspec

from autograder.sandbox.messages import Failure, Message
from autograder.sandbox.values import Tagged
from autograder.sandbox.wire import Closed, Wire


class Made(Tagged):
    """Data of one of the types in `forms`."""

    form: str
    parts: list[Exact]


class Raw(Tagged):
    data: bytes


class Lent(Tagged):
    """A test's list, array or the like. Changes that the student's code makes to it come back."""

    number: int
    value: Exact


class Yours(Tagged):
    """The receiver's own object, which it had lent or given a handle to."""

    number: int


class Handle(Tagged):
    """An object that stays with the sender."""

    number: int
    # Its class and that one's bases, as "module:name".
    classes: list[str]
    specials: list[str]


class ErrorClass(Tagged):
    number: int
    name: str
    bases: list[Exact]


class Module(Tagged):
    name: str


class Pickled(Tagged):
    """Only ever unpacked on the student's side."""

    data: bytes


Exact = (
    bool | int | float | str | Made | Raw | Lent | Yours | Handle | ErrorClass | Module | Pickled
) | None


class Ask(Message):
    operation: str
    arguments: list[Exact]
    # Whether only data is of use as the answer.
    plain: bool = False


class Answer(Message):
    # With a failure, this is the exception's class, arguments and attributes.
    value: Exact
    failure: Failure | None = None
    printed: list[tuple[Literal["stdout", "stderr"], str]] = msgspec.field(default_factory=list)
    changed: list[Lent] = msgspec.field(default_factory=list)
    dropped: list[int] = msgspec.field(default_factory=list)


_DECODER: msgspec.msgpack.Decoder[Ask | Answer] = msgspec.msgpack.Decoder(Ask | Answer)


class Gone(BaseException):
    """The other end has gone or is talking nonsense. `except Exception` must not hide that."""


class Line:
    """Either end may ask while it is being asked: a test passes a function, which calls back."""

    def __init__(self, connection: socket.socket, answer: Callable[[Ask], Answer]) -> None:
        self._wire = Wire(connection, _DECODER)
        self._answer = answer
        self._turn = threading.RLock()

    def ask(self, question: Ask) -> Answer:
        with self._turn:
            self._send(question)
            while isinstance(message := self._receive(), Ask):
                self._send(self._answer(message))
            return message

    def answer_until_closed(self) -> None:
        while isinstance(message := self._receive(), Ask):
            self._send(self._answer(message))

    def _send(self, message: Message) -> None:
        try:
            self._wire.send(message)
        except (Closed, OSError) as error:
            raise Gone from error
        except ValueError as error:
            if isinstance(message, Ask):
                raise
            self._send(Answer(None, Failure("ValueError", "ValueError", str(error), [])))

    def _receive(self) -> Ask | Answer:
        try:
            return self._wire.receive()
        except (Closed, OSError) as error:
            raise Gone from error
