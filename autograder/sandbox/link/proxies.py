"""Stands in the examiner for an object that stays with the student, such as a function."""

import functools
import sys
import types
from collections.abc import Callable
from typing import Any, Protocol

from autograder.sandbox.link.operations import OPERATIONS, VERDICTS
from autograder.sandbox.link.protocol import Handle

_UNNAMED = {
    f"builtins:{kind.__name__}": kind for kind in vars(types).values() if type(kind) is type
}
# NumPy and IPython try these on anything. An answer would hand them the object's own judgement.
_PROBES = ("__array", "_repr_", "_ipython_", "__wrapped__", "__iter__")


class Owner(Protocol):
    def operate(self, proxy: "Proxy", operation: str, *arguments: Any) -> Any: ...

    def refuse_verdict(self, proxy: "Proxy", operation: str) -> None: ...


class Place:
    """Kept beside a proxy, since every attribute of the proxy itself is the object's."""

    def __init__(self, owner: Owner, handle: Handle, key: str) -> None:
        self.owner, self.handle = owner, handle
        # How the test came by it, such as "Stack()" or ".pop".
        self.key = key


class Proxy:
    __slots__ = ("_place",)

    def __getattribute__(self, name: str) -> Any:
        if name == "__class__":
            return _nearest_class(place_of(self).handle.classes) or type(self)
        if name.startswith(_PROBES):
            raise AttributeError(name)
        return place_of(self).owner.operate(self, "getattr", name)

    def __setattr__(self, name: str, value: Any) -> None:
        place_of(self).owner.operate(self, "setattr", name, value)

    def __delattr__(self, name: str) -> None:
        place_of(self).owner.operate(self, "delattr", name)


def place_of(proxy: Proxy) -> Place:
    place: Place = object.__getattribute__(proxy, "_place")
    return place


def make_proxy(owner: Owner, handle: Handle, key: str) -> Proxy:
    name = handle.classes[0].partition(":")[2]
    proxy = _proxy_class(name, frozenset(handle.specials))()
    object.__setattr__(proxy, "_place", Place(owner, handle, key))
    return proxy


@functools.lru_cache(256)
def _proxy_class(name: str, specials: frozenset[str]) -> type[Proxy]:
    """It has the special methods that the object has, so `callable` and the like tell the truth."""
    if "__iter__" in specials:  # then `in` compares here, item by item
        specials -= {"__contains__"}
    methods = {special: _passing_on(special) for special in specials & OPERATIONS.keys()}
    methods |= {special: _refusing(special) for special in specials & VERDICTS}
    return type(name, (Proxy,), {**methods, "__hash__": object.__hash__, "__slots__": ()})


def _passing_on(operation: str) -> Callable[..., Any]:
    def method(proxy: Proxy, /, *args: Any, **kwargs: Any) -> Any:
        arguments = (args, kwargs) if operation == "__call__" else args
        return place_of(proxy).owner.operate(proxy, operation, *arguments)

    return method


def _refusing(operation: str) -> Callable[..., Any]:
    def method(proxy: Proxy, *_: Any) -> Any:
        place_of(proxy).owner.refuse_verdict(proxy, operation)
        if operation in ("__eq__", "__ne__"):
            return NotImplemented  # it equals itself alone
        raise TypeError(f"a {type(proxy).__name__} object cannot be compared or taken as true here")

    return method


def _nearest_class(names: list[str]) -> type | None:
    """So that `isinstance(axes, matplotlib.axes.Axes)` holds."""
    for name in names[:-1]:
        module, _, short = name.partition(":")
        is_loaded = module in sys.modules and module != "__main__"
        kind = _UNNAMED.get(name) or (vars(sys.modules[module]).get(short) if is_loaded else None)
        if isinstance(kind, type):
            return kind
    return None
