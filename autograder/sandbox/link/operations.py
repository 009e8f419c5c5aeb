"""What a test can do to an object that stays in the student's process."""

import operator
from collections.abc import Callable
from typing import Any

_BINARY = "add sub mul matmul truediv floordiv mod pow and or xor lshift rshift"

# These are given the test's own values, so a test gets them only if it uses them on the solution.
ARITHMETIC = {
    *(f"__{side}{name}__" for name in _BINARY.split() for side in ("", "r", "i")),
    *("__neg__", "__pos__", "__abs__", "__invert__", "__round__"),
}
# These would leave the verdict to the object, so they are never passed on.
VERDICTS = {"__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__", "__bool__", "__contains__"}

_SIMPLE: dict[str, Callable[..., Any]] = {
    "__call__": lambda function, args, kwargs: function(*args, **kwargs),
    "__len__": len,
    "__iter__": iter,
    "__next__": next,
    "__reversed__": reversed,
    "__getitem__": operator.getitem,
    "__setitem__": operator.setitem,
    "__delitem__": operator.delitem,
    "__int__": int,
    "__float__": float,
    "__complex__": complex,
    "__index__": operator.index,
    "__str__": str,
    "__repr__": repr,
    "__format__": format,
    "__instancecheck__": lambda kind, value: isinstance(value, kind),
    "__subclasscheck__": lambda kind, other: issubclass(other, kind),
}


def _method(name: str) -> Callable[..., Any]:
    return lambda value, *args: getattr(type(value), name)(value, *args)


OPERATIONS: dict[str, Callable[..., Any]] = {
    **_SIMPLE,
    **{name: _method(name) for name in (*ARITHMETIC, "__enter__", "__exit__")},
}
ATTRIBUTES: dict[str, Callable[..., Any]] = {
    "getattr": getattr,
    "setattr": setattr,
    "delattr": delattr,
}


def specials_of(kind: type) -> list[str]:
    """Those that the class has. Of the verdicts, only those that it does not leave to `object`."""
    own = {name for base in kind.__mro__[:-1] for name, it in vars(base).items() if it is not None}
    return sorted(own & {*OPERATIONS, *VERDICTS} | {"__str__", "__repr__"})
