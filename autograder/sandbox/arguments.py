"""How the arguments of a call travel to the sandbox.

A function among them stays in the judge and is called back. The exception is a closure over
constants, which behaves the same anywhere: it travels by value and saves the round trips.
"""

import builtins
import pickle
from collections import ChainMap
from collections.abc import Callable
from types import FunctionType
from typing import Any

import msgspec
import numpy as np

from autograder.sandbox.closures import pickle_by_value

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
        if may_send_code and (code := _by_value(value)):
            return _Traveller(code)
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


def _by_value(value: object) -> bytes | None:
    # A module's own function may be a solution, and a method would bring its object along.
    if not isinstance(value, FunctionType) or "<locals>" not in value.__qualname__:
        return None
    return pickle_by_value(value, ChainMap(value.__globals__, vars(builtins)).__getitem__)
