"""Exceptions across the link: raised again as their own class, so that `except` clauses work."""

import builtins
import sys
from typing import Any

from autograder.sandbox.messages import Failure

# The attribute under which a remade exception keeps where it came from.
ORIGIN = "_raised_by_the_notebook"

# Test runners take these for "no verdict", and carry on as if all were well.
_TEST_RUNNERS = ("unittest", "pytest", "_pytest", "nose")


def builtin_base(error: BaseException) -> str:
    return next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins").__name__


def error_parts(error: BaseException) -> tuple[Any, ...]:
    attributes = {name: value for name, value in vars(error).items() if name[:1] != "_"}
    return type(error), error.args, attributes


def error_class(name: str, bases: list[Any]) -> type[BaseException]:
    """A library's own class if it is loaded here, or else a new one that runs none of its code."""
    module, _, short = name.partition(":")
    known = vars(sys.modules[module]).get(short) if module in sys.modules else None
    is_library = module != "__main__" and module.partition(".")[0] not in _TEST_RUNNERS
    if is_library and _is_error_class(known):
        return known  # type: ignore[return-value]
    sound = tuple(filter(_is_error_class, bases)) or (Exception,)
    return type(short, sound, {"__str__": _message, "__module__": "__main__"})


def remake_error(failure: Failure, parts: Any) -> BaseException:
    kind: Any
    fallback = vars(builtins).get(failure.builtin_base)
    kind, args, attributes = parts or (fallback, (failure.message,), {})
    if not _is_error_class(kind) or issubclass(kind, BaseExceptionGroup):
        kind = Exception
    try:
        # A library's constructor may want other arguments than those that it keeps.
        error = kind(*args) if kind.__module__ == "builtins" else kind.__new__(kind)
    except TypeError:
        error = kind.__new__(kind)
    error.args = args
    vars(error).update({name: value for name, value in attributes.items() if name[:1] != "_"})
    vars(error)[ORIGIN] = failure
    return error  # type: ignore[no-any-return]


def _is_error_class(kind: object) -> bool:
    return type(kind) is type and issubclass(kind, BaseException)


def _message(error: BaseException) -> str:
    origin = vars(error).get(ORIGIN)
    return str(origin.message) if origin else BaseException.__str__(error)
