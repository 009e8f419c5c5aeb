"""One pytest check's access to a student's process, through a throw-away branch of it."""

import builtins
import contextlib
import functools
import pickle
from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.judge.failures import describe_failure
from autograder.judge.run import Run
from autograder.sandbox import arguments
from autograder.sandbox.limits import Stopped
from autograder.sandbox.link.codec import overwrite
from autograder.sandbox.messages import (
    Call,
    CallBack,
    CallBackResult,
    Failure,
    Get,
    GetFigures,
    IsCallable,
    Message,
    Raised,
    Reply,
    Returned,
)
from autograder.sandbox.process import GuestProcess
from autograder.sandbox.values import Packed, unpack
from autograder.sandbox.wire import Closed, Wire

# Whether the name is a function; if not, its value; and the arguments that a call changed.
_Answer = tuple[bool, Any, list[tuple[int | str, Any]]]


class StudentError(Exception):
    """The student's code raised. It is also an instance of the built-in type, for `raises`."""

    description = ""

    def __str__(self) -> str:
        return self.description


class HiddenCase(BaseException):
    """Ends a check that may only go as far as its public cases."""


class Trial:
    """The branch is made when it is first needed, and again after each `close`.

    With `in_place` there is none: it calls a process that has nothing more to do.
    """

    def __init__(
        self,
        run: Run,
        seconds: float | None = None,
        *,
        public_only: bool = False,
        in_place: bool = False,
    ) -> None:
        self.public_only = public_only
        self._may_call = not public_only
        # Set once the code is cut short, whatever the check does with the exception.
        self.stop: Stopped | None = None
        # The exception, if any, that came from public inputs alone.
        self.public_error: BaseException | None = None
        self._run = run
        self._in_place = in_place
        self._seconds = seconds
        self._branch: GuestProcess | None = None
        self._functions: dict[str, Any] = {}
        self.begin_check()

    def begin_check(self) -> None:
        self.asked: set[str] = set()
        # Whether it came to a call that it may not make.
        self.is_unfinished = False

    @property
    def is_used(self) -> bool:
        return self._branch is not None

    def get(self, name: str) -> Any:
        self.asked.add(name)
        if name in self._functions:
            return self._functions[name]
        try:
            is_callable, value, _ = self._ask(Get(name), [])
        except StudentError as error:
            self.public_error = error
            raise
        if is_callable:
            value = self._functions[name] = functools.partial(self._call, name)
        return value

    def figures(self) -> Any:
        return self._ask(GetFigures(), [])[1]

    @contextlib.contextmanager
    def public(self) -> Iterator[None]:
        before, self._may_call = self._may_call, True
        try:
            yield
        except BaseException as error:
            self.public_error = error
            raise
        finally:
            self._may_call = before

    def close(self) -> None:
        if self._branch:
            self._branch.close()
        self._branch = self.stop = self.public_error = None
        self._functions.clear()

    def _call(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        if not self._may_call:
            self.is_unfinished = True
            raise HiddenCase
        callbacks: list[arguments.Function] = []
        request = Call(name, arguments.dump((args, kwargs), callbacks, self._run.is_our_python))
        _, value, changed = self._ask(request, callbacks)
        given = arguments.by_place(args, kwargs)
        for key, now in changed:
            _write_back(given.get(key), now)
        return value

    def _connect(self) -> GuestProcess:
        process = self._run.process()
        return process if self._in_place else process.branch(self._seconds)

    def _ask(self, request: Message, callbacks: list[arguments.Function]) -> _Answer:
        if self.stop:
            raise self.stop
        try:
            branch = self._branch = self._branch or self._connect()
            with branch.step() as wire:
                reply = _converse(wire, request, callbacks)
                if isinstance(reply, Raised):
                    branch.take_note_of(reply.failure)
                else:
                    answer = _answer_in(reply)
            if interruption := branch.interruption():
                raise interruption
        except Stopped as stop:
            self.stop = stop
            raise
        if isinstance(reply, Raised):
            raise _as_exception(reply.failure, describe_failure(reply.failure, self._run.cells))
        return answer


def _answer_in(reply: Reply) -> _Answer:
    match reply:
        case IsCallable():
            return True, None, []
        case Returned(value, changed):
            return False, _value(value), [(key, _value(now)) for key, now in changed]
    raise Closed


def _converse(branch: Wire[Reply], request: Message, callbacks: list[arguments.Function]) -> Reply:
    branch.send(request)
    while isinstance(reply := branch.receive(), CallBack):
        try:
            args, kwargs = unpack(reply.arguments)
            result = CallBackResult(pickle.dumps(callbacks[reply.index](*args, **kwargs), 4), None)
        except Exception as error:
            result = CallBackResult(b"", f"{type(error).__name__}: {error}")
        branch.send(result)
    return reply


def _value(packed: Packed) -> Any:
    try:
        return unpack(packed)
    except (ValueError, TypeError) as error:
        raise Closed from error


def _write_back(original: Any, now: Any) -> None:
    """Change an argument as the student's function changed it, as a local call would."""
    if isinstance(original, tuple) and isinstance(now, tuple):
        for item, item_now in zip(original, now, strict=False):
            _write_back(item, item_now)
    elif isinstance(now, list | dict | set | np.ndarray) and isinstance(original, type(now)):
        with contextlib.suppress(ValueError):  # an array that is read-only, or of another size
            overwrite(original, now)


def _as_exception(failure: Failure, description: str) -> StudentError:
    kind = _exception_type(failure.builtin_base if failure.builtin_base in vars(builtins) else "")
    error = kind.__new__(kind)
    error.description, error.args = description, (failure.message,)
    return error


@functools.cache
def _exception_type(builtin_name: str) -> type[StudentError]:
    base = getattr(builtins, builtin_name, None)
    usable = isinstance(base, type) and issubclass(base, Exception) and base is not Exception
    # The first would end a check's loop in silence, and the second cannot be built bare.
    if not usable or base in (StopIteration, ExceptionGroup):
        return StudentError
    return type(builtin_name, (StudentError, base), {})  # type: ignore[arg-type]


class Student:
    """The notebook's names as attributes: a value as plain data, a function as one to call."""

    def __init__(self, trial: Trial) -> None:
        self.__trial = trial

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self.__trial.get(name)

    def __repr__(self) -> str:
        return "student"
