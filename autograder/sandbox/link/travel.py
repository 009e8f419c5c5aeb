"""Which of a test's functions can be sent to the student's process, to save the round trips."""

import builtins
import pickle
from collections.abc import Callable
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

import cloudpickle
import numpy as np

from autograder.sandbox.arguments import globals_read_by, reads_only_constants


def is_library_code(value: Any) -> bool:
    """A function or class that the student's process can import for itself."""
    if isinstance(value, BuiltinFunctionType) and not isinstance(value.__self__, ModuleType):
        return False  # a method, such as `calls.append`, belongs to an object here
    is_code = isinstance(value, FunctionType | BuiltinFunctionType | type | np.ufunc)
    if not is_code or getattr(value, "__module__", "") == "__main__":
        return False
    try:
        return bool(pickle.dumps(value))
    except (pickle.PicklingError, AttributeError):
        return False


def by_value(function: FunctionType, look_up: Callable[[str], Any]) -> bytes | None:
    """A copy with the present values of its globals, if those are all that it depends on."""
    read = globals_read_by(function.__code__)
    if function.__module__ != "__main__" or function.__dict__ or read is None:
        return None
    names: dict[str, Any] = {"__name__": "__main__"}
    for name in read:
        try:
            value = function.__globals__[name] if name in function.__globals__ else look_up(name)
        except KeyError:
            return None
        if type(value) is np.ndarray:
            value = value.copy()
            value.flags.writeable = False
        if name == "print" or value is not vars(builtins).get(name, names):
            names[name] = value
    copy = FunctionType(
        function.__code__, names, function.__name__, function.__defaults__, function.__closure__
    )
    copy.__kwdefaults__ = function.__kwdefaults__
    return cloudpickle.dumps(copy) if reads_only_constants(copy) else None
