"""Stand-ins for a student's object where the solution has data: its content, but not its code."""

import fractions
import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from autograder.sandbox.link.forms import Form

_BASES = (int, float, complex, str, bytes, list, tuple, dict, set, frozenset)


class _Tensor(np.lib.mixins.NDArrayOperatorsMixin):
    """Counts as its numbers, and is no NumPy array, just like the original."""

    def __init__(self, array: Any) -> None:
        self._array = np.asarray(array)

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        return np.array(self._array, dtype)

    def __getattr__(self, name: str) -> Any:
        return getattr(vars(self).get("_array"), name)

    def __getitem__(self, index: Any) -> Any:
        return self._array[index]

    def __len__(self) -> int:
        return len(self._array)

    def __float__(self) -> float:
        return float(self._array.item())


def content_of(value: Any) -> Iterable[Any] | None:
    """On the student's side: the parts of the form LOOKALIKE, if the value has content."""
    kind = type(value)
    try:
        if base := next((base for base in _BASES if issubclass(kind, base)), None):
            return kind.__name__, "subclass", base(value)
        if hasattr(kind, "__array__"):
            is_array = issubclass(kind, np.ndarray)
            return kind.__name__, "subclass" if is_array else "tensor", np.asarray(value)
        if hasattr(kind, "__float__"):
            return kind.__name__, "number", float(value)
    except (TypeError, ValueError):
        pass
    return None


def _make(name: str, how: str, content: Any) -> Any:
    if how == "tensor":
        return _Tensor(content)  # type: ignore[abstract]
    if how == "number":  # a symbolic number equals a float, but is not one
        return fractions.Fraction(content) if math.isfinite(content) else float(content)
    if type(content) not in (*_BASES, np.ndarray):
        raise ValueError("not the content of a subclass")
    subclass = type(name, (type(content),), {})
    return content.view(subclass) if isinstance(content, np.ndarray) else subclass(content)


LOOKALIKE = Form(iter, _make)
