"""How the arguments of a call travel to the sandbox.

A function among them stays in the judge and is called back. The exception is a closure over
constants, which behaves the same anywhere: it travels by value and saves the round trips.
"""

import dis
import functools
import pickle
from collections.abc import Callable
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle
import msgspec
import numpy as np

_PURE_MODULES = {"math", "numpy"}
_SIDE_EFFECTS = {"STORE_DEREF", "STORE_GLOBAL", "STORE_ATTR", "IMPORT_NAME", "MAKE_FUNCTION"}

Function = Callable[..., Any]


class _Traveller(msgspec.Struct):
    code: bytes


class _StayAtHome(msgspec.Struct):
    index: int


def dump(arguments: object, callbacks: list[Function], may_send_code: bool) -> bytes:
    """Pickle `arguments`, and add the functions that must be called back to `callbacks`."""

    def replace(value: Any) -> Any:
        if not callable(value) or isinstance(value, type | np.ufunc):
            return value
        if may_send_code and _is_constant_closure(value):
            return _Traveller(cloudpickle.dumps(value))
        callbacks.append(value)
        return _StayAtHome(len(callbacks) - 1)

    # Protocol 5 would keep an array read-only, which no student's function expects.
    return pickle.dumps(_map_leaves(replace, arguments), protocol=4)


def load(pickled: bytes, call_back: Function) -> Any:
    """The sandbox's side of `dump`. A callback becomes `call_back(index, *args, **kwargs)`."""

    def restore(value: Any) -> Any:
        if isinstance(value, _Traveller):
            return pickle.loads(value.code)
        if isinstance(value, _StayAtHome):
            return lambda *args, **kwargs: call_back(value.index, *args, **kwargs)
        return value

    return _map_leaves(restore, pickle.loads(pickled))


def by_place(args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[int | str, Any]:
    """Each argument under its position or keyword, by which a change to it is reported."""
    return dict([*enumerate(args), *kwargs.items()])


def _map_leaves(function: Function, value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(_map_leaves(function, item) for item in value)
    if type(value) is dict:
        return {key: _map_leaves(function, item) for key, item in value.items()}
    return function(value)


def _is_constant_closure(value: object) -> bool:
    # A module's own function may be a solution, and a method would bring its object along.
    is_nested = isinstance(value, FunctionType) and "<locals>" in value.__qualname__
    return is_nested and reads_only_constants(value)


def reads_only_constants(value: Any) -> bool:
    names = globals_read_by(value.__code__)
    if value.__dict__ or names is None:
        return False
    reached = [
        *(value.__globals__.get(name) for name in names),
        *(cell.cell_contents for cell in value.__closure__ or ()),
        *(value.__defaults__ or ()),
        *(value.__kwdefaults__ or {}).values(),
    ]
    return all(map(_is_constant, reached))


@functools.cache
def globals_read_by(code: CodeType) -> frozenset[str] | None:
    """None for code that may have an effect outside itself."""
    steps = list(dis.get_instructions(code))
    if any(step.opname in _SIDE_EFFECTS for step in steps):
        return None
    return frozenset(step.argval for step in steps if step.opname == "LOAD_GLOBAL")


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
