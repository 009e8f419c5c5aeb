"""Packs values with their exact types. Each end of the link says what becomes of the others."""

import collections
from collections.abc import Callable
from typing import Any

import msgspec
import numpy as np

from autograder.sandbox.link.forms import FORMS, form_of
from autograder.sandbox.link.lookalikes import LOOKALIKE
from autograder.sandbox.link.protocol import Exact, Made, Raw
from autograder.sandbox.values import MAX_DEPTH

LOOKALIKE_FORM = "lookalike"

_MAKERS = {name: form.make for name, form in (FORMS | {LOOKALIKE_FORM: LOOKALIKE}).items()}
_AS_THEY_ARE = (bool, float, type(None))
_CHANGEABLE = (list, dict, set, bytearray, collections.deque, np.ndarray)


class NotData(TypeError):
    pass


class Packer:
    """Packs data, and refuses all else."""

    def __init__(self) -> None:
        self._depth = 0

    def pack(self, value: Any) -> Exact:
        kind = type(value)
        if kind in _AS_THEY_ARE or (kind is int and -(2**63) <= value < 2**63):
            return value  # type: ignore[no-any-return]
        if kind is str and (value.isascii() or _is_encodable(value)):
            return value  # type: ignore[no-any-return]
        if kind is bytes:
            return Raw(value)
        if self._depth > MAX_DEPTH:
            raise ValueError(f"the value is nested more than {MAX_DEPTH} deep")
        self._depth += 1
        try:
            form = form_of(value)
            return self.pack_data(value, form) if form else self.pack_object(value)
        finally:
            self._depth -= 1

    def pack_data(self, value: Any, form: str) -> Exact:
        return Made(form, [self.pack(part) for part in FORMS[form].parts(value)])

    def pack_object(self, value: Any) -> Exact:
        raise NotData(type(value).__name__)


def unpack(packed: Exact, other: Callable[[Any], Any], depth: int = 0) -> Any:
    """`other` gets what is not data. Nonsense raises an Exception of some kind."""
    if isinstance(packed, Made):
        if depth > MAX_DEPTH + 1:
            raise ValueError("nested too deeply")
        return _MAKERS[packed.form](*[unpack(part, other, depth + 1) for part in packed.parts])
    if isinstance(packed, Raw):
        return packed.data
    return packed if packed is None or isinstance(packed, int | float | str) else other(packed)


def is_same(one: Exact, other: Exact) -> bool:
    """Unlike `==`, this tells 1 from 1.0, and takes NaN for itself."""
    return msgspec.msgpack.encode(one) == msgspec.msgpack.encode(other)


def is_changeable(value: Any) -> bool:
    return isinstance(value, _CHANGEABLE) or _is_table(value)


def overwrite(original: Any, now: Any) -> None:
    """Change an object in place, as the other side's copy was changed."""
    if isinstance(original, np.ndarray):
        original[...] = now.reshape(original.shape)
        if original.shape != now.shape:
            original.resize(now.shape)
    elif _is_table(original):
        original._update_inplace(now)  # what pandas' own `inplace=True` calls
        if original.ndim == 1:
            original.name = now.name
    elif isinstance(original, dict):
        original.clear()
        for key, value in now.items():
            original[key] = value
    else:
        original.clear()
        (original.update if isinstance(original, set) else original.extend)(now)


def _is_table(value: Any) -> bool:
    return hasattr(type(value), "_update_inplace")


def _is_encodable(text: str) -> bool:
    return not any("\ud800" <= character <= "\udfff" for character in text)
