"""Which of a test's functions can be sent to the student's process, to save the round trips."""

import pickle
from collections.abc import Callable
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

import numpy as np

from autograder.sandbox.closures import pickle_by_value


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

    def frozen(name: str) -> Any:
        value = function.__globals__[name] if name in function.__globals__ else look_up(name)
        if type(value) is np.ndarray:
            value = value.copy()
            value.flags.writeable = False
        return value

    return pickle_by_value(function, frozen) if function.__module__ == "__main__" else None
