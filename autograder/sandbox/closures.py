"""Sends a function that reads only constants to another process of the same Python.

cloudpickle would search all imported modules for each one, which costs more than most checks.
"""

import builtins
import dis
import functools
import importlib
import io
import marshal
import pickle
from collections.abc import Callable
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

_PURE_MODULES = {"math", "numpy"}
_SIDE_EFFECTS = {"STORE_DEREF", "STORE_GLOBAL", "STORE_ATTR", "IMPORT_NAME", "MAKE_FUNCTION"}


def pickle_by_value(function: FunctionType, look_up: Callable[[str], Any]) -> bytes | None:
    """None unless it behaves the same anywhere. `look_up` gives a global, or raises KeyError."""
    read = _globals_read_by(function.__code__)
    if read is None or function.__dict__:
        return None
    try:
        found = {name: look_up(name) for name in read}
        captured = tuple(cell.cell_contents for cell in function.__closure__ or ())
    except (KeyError, ValueError):  # a name that is not bound yet
        return None
    names = {
        name: value
        for name, value in found.items()
        if name == "print" or value is not vars(builtins).get(name, found)
    }
    names["__name__"] = function.__module__
    defaults, keywords = function.__defaults__, function.__kwdefaults__ or {}
    if not _is_constant((*names.values(), captured, defaults, *keywords.values())):
        return None
    parts = (marshal.dumps(function.__code__), names, function.__name__, defaults, keywords)
    file = io.BytesIO()
    pickler = pickle.Pickler(file, protocol=5)  # which keeps an array read-only
    pickler.dispatch_table = {ModuleType: _by_name}
    pickler.dump(_Parts((*parts, captured)))
    return file.getvalue()


class _Parts(tuple[Any, ...]):
    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild, tuple(self)


def _by_name(module: ModuleType) -> tuple[Any, ...]:
    return importlib.import_module, (module.__name__,)


def _rebuild(
    code: bytes,
    names: dict[str, Any],
    name: str,
    defaults: tuple[Any, ...] | None,
    keywords: dict[str, Any],
    captured: tuple[Any, ...],
) -> FunctionType:
    names["__builtins__"] = builtins
    closure = tuple(map(CellType, captured))
    function = FunctionType(marshal.loads(code), names, name, defaults, closure)
    function.__kwdefaults__ = keywords
    return function


@functools.cache
def _globals_read_by(code: CodeType) -> tuple[str, ...] | None:
    """None for code that may have an effect outside itself."""
    steps = list(dis.get_instructions(code))
    if any(step.opname in _SIDE_EFFECTS for step in steps):
        return None
    return tuple({step.argval: None for step in steps if step.opname == "LOAD_GLOBAL"})


def _is_constant(value: object) -> bool:
    match value:
        case None | int() | float() | complex() | str() | np.number():
            return True
        case tuple():
            return all(map(_is_constant, value))
        case np.ndarray():
            return not value.flags.writeable and not value.dtype.hasobject
        case ModuleType():
            return value.__name__ in _PURE_MODULES
    return False
