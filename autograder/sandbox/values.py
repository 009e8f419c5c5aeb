"""Plain data: the only form in which a student's value reaches the judge."""

from __future__ import annotations

import collections
import dataclasses
import itertools
import math
from collections.abc import Callable, Iterator, Mapping
from typing import Annotated, Any, Literal

import msgspec

MAX_DEPTH = 50
MAX_YIELDED = 100_000
MAX_ARRAY_CELLS = 2**25
# Each row becomes an object, so a short message must not be able to claim many.
_LEAST_ROW_BYTES = 16

Kind = Literal["list", "tuple", "set", "dict"]


class Tagged(msgspec.Struct, tag=True, array_like=True):
    pass


class Collection(Tagged):
    kind: Kind
    items: list[Packed]


class Array(Tagged):
    dtype: Annotated[str, msgspec.Meta(pattern=r"^[<>|][biufc]\d{1,2}$")]
    shape: Annotated[list[Annotated[int, msgspec.Meta(ge=0)]], msgspec.Meta(max_length=32)]
    data: bytes
    is_scalar: bool


class Rows(Tagged):
    """A list of like arrays, such as a path. One by one, they would take longer than the call."""

    stacked: Array


class Scalar(Tagged):
    """A value for which MessagePack has no type, or none that a union can tell apart."""

    kind: Literal["int", "complex", "bytes"]
    data: bytes


class Other(Tagged):
    type_name: str


Packed = bool | int | float | str | Collection | Array | Rows | Scalar | Other | None


@dataclasses.dataclass(frozen=True, eq=False)
class Opaque:
    """Stands for an object that is not plain data. It equals nothing."""

    type_name: str

    def __repr__(self) -> str:
        return f"<{self.type_name} object>"


def text(value: str) -> str:
    """A plain `str` that can be encoded: lone surrogates cannot."""
    return str.encode(value, errors="replace").decode()


def pack(value: Any, depth: int = 0) -> Packed:
    """Copy `value` as plain data."""
    import numpy as np

    if value is None or type(value) in (bool, float):
        return value  # type: ignore[no-any-return]
    if depth > MAX_DEPTH:
        raise ValueError(f"the value is nested more than {MAX_DEPTH} deep")
    if isinstance(value, np.ndarray | np.generic):
        array = np.asarray(value)
        if array.dtype.kind not in "biufc":
            return pack(array.tolist(), depth + 1)
        return _pack_array(array, is_scalar=isinstance(value, np.generic))
    if isinstance(value, int):
        return int(value) if abs(value) < 2**63 else Scalar("int", hex(value).encode())
    if isinstance(value, str):
        return text(value)
    if isinstance(value, complex):
        return Scalar("complex", repr(complex(value)).encode())
    if isinstance(value, bytes | bytearray):
        return Scalar("bytes", bytes(value))
    if isinstance(value, Iterator | range):
        yielded = [pack(item, depth + 1) for item in itertools.islice(value, MAX_YIELDED + 1)]
        if len(yielded) > MAX_YIELDED:
            raise ValueError(f"the value yields more than {MAX_YIELDED} items")
        return Collection("list", yielded)
    if type(value) is list and value and _are_like_arrays(value):
        return Rows(_pack_array(np.array(value, value[0].dtype), is_scalar=False))
    if kind := _collection_kind(value):
        items = value.items() if kind == "dict" else value
        return Collection(kind, [pack(item, depth + 1) for item in items])
    return _pack_foreign(value, depth)


def _pack_array(array: Any, *, is_scalar: bool) -> Array:
    return Array(array.dtype.str, list(array.shape), array.tobytes(), is_scalar)


def _are_like_arrays(items: list[Any]) -> bool:
    import numpy as np

    first = items[0]
    if type(first) is not np.ndarray or first.dtype.kind not in "biufc":
        return False
    return (
        0 < first.ndim < 32
        and first.nbytes >= _LEAST_ROW_BYTES
        and all(
            type(it) is np.ndarray and it.shape == first.shape and it.dtype == first.dtype
            for it in items
        )
    )


def _collection_kind(value: object) -> Kind | None:
    match value:
        case list() | collections.deque():
            return "list"
        case tuple():
            return "tuple"
        case set() | frozenset():
            return "set"
        case Mapping():
            return "dict"
    return None


def _pack_foreign(value: Any, depth: int) -> Packed:
    """Tensors, series, fractions and symbolic numbers count as the numbers that they hold."""
    import numpy as np

    try:
        if hasattr(type(value), "__array__"):
            return pack(np.asarray(value), depth + 1)
        if hasattr(type(value), "__float__"):
            return float(value)
    except TypeError:
        pass
    return Other(type(value).__name__)


_BUILDERS: dict[str, Callable[[Any], Any]] = {
    "list": list,
    "tuple": tuple,
    "set": set,
    "dict": dict,
    "int": lambda data: int(data, 16),
    "complex": lambda data: complex(data.decode()),
    "bytes": bytes,
}


def unpack(packed: Packed, depth: int = 0) -> Any:
    """Rebuild a value. Data that `pack` cannot have made raises ValueError or TypeError."""
    if depth > MAX_DEPTH + 1:
        raise ValueError("nested too deeply")
    match packed:
        case Array(dtype, shape, data, is_scalar):
            import numpy as np

            # An empty array can claim any number of rows at no cost to the sender.
            if math.prod(max(size, 1) for size in shape) > MAX_ARRAY_CELLS:
                raise ValueError("too large an array")
            array = np.frombuffer(data, dtype).reshape(shape).copy()
            return array[()] if is_scalar else array
        case Rows(stacked):
            if len(stacked.shape) < 2 or len(stacked.data) < _LEAST_ROW_BYTES * stacked.shape[0]:
                raise ValueError("not a list of arrays")
            return list(unpack(stacked, depth + 1))
        case Collection(kind, items):
            return _BUILDERS[kind]([unpack(item, depth + 1) for item in items])
        case Scalar(kind, data):
            return _BUILDERS[kind](data)
        case Other(type_name):
            return Opaque(type_name[:100])
    return packed
