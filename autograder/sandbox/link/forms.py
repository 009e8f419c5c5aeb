"""The types that cross the link as data, each as parts from which a safe constructor remakes it."""

import builtins
import collections
import datetime
import decimal
import fractions
import importlib
import itertools
import math
import pathlib
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from autograder.sandbox.values import MAX_ARRAY_CELLS


class Form(NamedTuple):
    parts: Callable[[Any], Iterable[Any]]
    make: Callable[..., Any]


def form_name(kind: type) -> str:
    """Libraries move their classes between their own modules from version to version."""
    return f"{str(kind.__module__).partition('.')[0]}.{kind.__name__}"


def _attributes(names: str, make: Callable[..., Any]) -> Form:
    return Form(lambda value: [getattr(value, name) for name in names.split()], make)


def _items(make: Callable[[Any], Any]) -> Form:
    return Form(iter, lambda *items: make(items))


def _pairs(mapping: Any) -> Iterable[Any]:
    return itertools.chain.from_iterable(mapping.items())


def _dict(*flat: Any) -> dict[Any, Any]:
    return dict(zip(flat[::2], flat[1::2], strict=True))


def _array_parts(array: Any) -> Iterable[Any]:
    array = np.asarray(array)
    return array.dtype, array.shape, [*array.flat] if array.dtype == object else array.tobytes()


def _array(dtype: Any, shape: tuple[int, ...], content: Any) -> Any:
    if math.prod(max(size, 1) for size in shape) > MAX_ARRAY_CELLS:
        raise ValueError("too large an array")
    if dtype == np.dtype(object):
        return np.fromiter(content, object, len(content)).reshape(shape)
    # NumPy refuses to read pointers from a buffer, in the fields of a record too.
    return np.frombuffer(content, dtype).reshape(shape).copy()


def _dtype(description: Any) -> Any:
    return np.dtype(description)


def _time_parts(value: Any) -> Iterable[Any]:
    zone = value.tzinfo and datetime.timezone(value.utcoffset())
    return [value.replace(tzinfo=zone).isoformat(), value.fold]


def _time(kind: Any) -> Form:
    return Form(_time_parts, lambda text, fold: kind.fromisoformat(text).replace(fold=fold))


def _pandas() -> Any:
    return importlib.import_module("pandas")


def _values(column: Any) -> Any:
    """A column or an index, as a NumPy array or one of pandas' own."""
    return column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array


def _series(values: Any, index: Any, name: Any) -> Any:
    return _pandas().Series(values, index, values.dtype, name)


def _frame(index: Any, labels: Any, *columns: Any) -> Any:
    series = {place: _series(column, None, None) for place, column in enumerate(columns)}
    frame = _pandas().DataFrame(series, index=range(len(index)))
    frame.index, frame.columns = index, labels
    return frame


def _index(values: Any, name: Any, frequency: Any) -> Any:
    index = _pandas().Index(values, dtype=values.dtype, name=name, tupleize_cols=False)
    return type(index)(index, freq=frequency) if frequency else index


def _sparse(name: str) -> Form:
    def make(data: Any, rows: Any, columns: Any, shape: Any) -> Any:
        sparse = importlib.import_module("scipy.sparse")
        return getattr(sparse, name)(sparse.coo_array((data, (rows, columns)), shape))

    return Form(lambda it: _attributes("data row col shape", make).parts(it.tocoo()), make)


_TYPES = {
    form_name(kind): kind
    for kind in [
        *(getattr(builtins, name) for name in "bool int float complex str bytes".split()),  # noqa: SIM905
        *(list, tuple, dict, set, frozenset, range, type(None), object, np.ndarray),
        *np.sctypeDict.values(),
    ]
}
_INDEXES = ("Index", "DatetimeIndex", "TimedeltaIndex", "CategoricalIndex", "PeriodIndex")
_PANDAS_ARRAYS = "Integer Floating Boolean String ArrowString Datetime Timedelta Period Interval"

FORMS: dict[str, Form] = {
    "builtins.int": Form(lambda it: [hex(it)], lambda digits: int(digits, 16)),
    "builtins.str": Form(
        lambda it: [it.encode(errors="surrogatepass")], lambda it: it.decode(errors="surrogatepass")
    ),
    "builtins.complex": _attributes("real imag", complex),
    "builtins.bytearray": Form(lambda it: [bytes(it)], lambda it: bytearray(bytes(it))),
    "builtins.range": _attributes("start stop step", range),
    "builtins.slice": _attributes("start stop step", slice),
    "builtins.ellipsis": Form(lambda _: [], lambda: ...),
    "builtins.NotImplementedType": Form(lambda _: [], lambda: NotImplemented),
    "builtins.list": _items(list),
    "builtins.tuple": _items(tuple),
    "builtins.set": _items(set),
    "builtins.frozenset": _items(frozenset),
    "builtins.dict": Form(_pairs, _dict),
    "builtins.dict_keys": _items(lambda keys: dict.fromkeys(keys).keys()),
    "builtins.dict_values": _items(lambda values: dict(enumerate(values)).values()),
    "builtins.dict_items": _items(lambda items: dict(items).items()),
    "collections.OrderedDict": Form(_pairs, lambda *flat: collections.OrderedDict(_dict(*flat))),
    "collections.Counter": Form(_pairs, lambda *flat: collections.Counter(_dict(*flat))),
    "collections.defaultdict": Form(
        lambda it: [it.default_factory, *_pairs(it)],
        lambda make, *flat: collections.defaultdict(make if callable(make) else None, _dict(*flat)),
    ),
    "collections.deque": Form(
        lambda it: [it.maxlen, *it], lambda limit, *items: collections.deque(items, limit)
    ),
    "fractions.Fraction": _attributes("numerator denominator", fractions.Fraction),
    "decimal.Decimal": Form(lambda it: [str(it)], decimal.Decimal),
    "datetime.date": _attributes("year month day", datetime.date),
    "datetime.time": _time(datetime.time),
    "datetime.datetime": _time(datetime.datetime),
    "datetime.timedelta": _attributes("days seconds microseconds", datetime.timedelta),
    "pathlib.PosixPath": Form(lambda it: [str(it)], pathlib.Path),
    "numpy.ndarray": Form(_array_parts, _array),
    "numpy.matrix": Form(_array_parts, lambda *parts: _array(*parts).view(np.matrix)),
    "numpy.MaskedArray": Form(
        lambda it: [np.asarray(it), np.ma.getmaskarray(it)], np.ma.MaskedArray
    ),
    "pandas.Series": Form(lambda it: [_values(it), it.index, it.name], _series),
    "pandas.DataFrame": Form(
        lambda it: [it.index, it.columns, *(_values(column) for _, column in it.items())], _frame
    ),
    "pandas.RangeIndex": _attributes(
        "start stop step name", lambda *parts: _pandas().RangeIndex(*parts[:3], name=parts[3])
    ),
    "pandas.MultiIndex": Form(
        lambda it: [list(it.levels), list(it.codes), list(it.names)],
        lambda levels, codes, names: _pandas().MultiIndex(levels, codes, names=names),
    ),
    "pandas.Categorical": _attributes(
        "codes categories ordered", lambda *parts: _pandas().Categorical.from_codes(*parts)
    ),
    "pandas.Timestamp": Form(
        lambda it: [it.to_datetime64(), it.tz and str(it.tz)],
        lambda at, zone: (
            _pandas().Timestamp(at, tz=zone and "UTC").tz_convert(zone)
            if zone
            else _pandas().Timestamp(at)
        ),
    ),
    "pandas.Timedelta": Form(lambda it: [it.to_timedelta64()], lambda it: _pandas().Timedelta(it)),
    "pandas.Period": Form(
        lambda it: [it.ordinal, it.freqstr], lambda n, f: _pandas().Period(ordinal=n, freq=f)
    ),
    "pandas.Interval": _attributes("left right closed", lambda *it: _pandas().Interval(*it)),
    "pandas.NAType": Form(lambda _: [], lambda: _pandas().NA),
    "pandas.NaTType": Form(lambda _: [], lambda: _pandas().NaT),
    **{
        f"pandas.{name}": Form(
            lambda it: [_values(it), it.name, getattr(it, "freqstr", None)], _index
        )
        for name in (*_INDEXES, "IntervalIndex")
    },
    **{
        f"pandas.{name}Array": Form(
            lambda it: [str(it.dtype), *it], lambda dtype, *items: _pandas().array(items, dtype)
        )
        for name in _PANDAS_ARRAYS.split()
    },
    **{
        f"scipy.{layout}_{kind}": _sparse(f"{layout}_{kind}")
        for layout in ("csr", "csc", "coo", "lil", "dia")
        for kind in ("matrix", "array")
    },
    # These are told by something other than their exact type.
    "type": Form(lambda it: [form_name(it)], _TYPES.__getitem__),
    "dtype": Form(lambda it: [it.descr if it.names else it.str], _dtype),
    "scalar": Form(_array_parts, lambda *parts: _array(*parts)[()]),
    "record": Form(
        lambda it: [type(it).__name__, it._fields, *it],
        lambda name, fields, *items: collections.namedtuple(name, fields)(*items),
    ),
}


def form_of(value: Any) -> str | None:
    kind = type(value)
    if (name := form_name(kind)) in FORMS:
        return name
    if issubclass(kind, np.generic):
        return "scalar"
    if issubclass(kind, np.dtype):
        return "dtype"
    if kind is type and _TYPES.get(form_name(value)) is value:
        return "type"
    is_bare_record = kind.__bases__ == (tuple,) and hasattr(kind, "_fields")
    return "record" if is_bare_record and "__eq__" not in vars(kind) else None
