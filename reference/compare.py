"""Compares a student's numbers with the right ones, whatever container they come in."""

import copy
import itertools
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from reference.types import Array, Function

# Wide enough for single precision and for sums taken in another order.
TOLERANCE = 1e-4
# Wide enough for a slope that was measured by finite differences.
MEASURED = 2e-3


def show(values: ArrayLike) -> str:
    values = np.squeeze(values)
    if values.ndim == 0:
        return f"{values:.6g}"
    return f"({', '.join([show(part) for part in values[:8]] + ['...'] * (len(values) > 8))})"


def as_numbers(result: Any, what: str = "The result") -> Array:
    """Turn a list, a generator or any other container of numbers into an array."""

    def convert(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            value = np.asarray(value)
            if value.dtype.kind in "iuf":
                return np.squeeze(value.astype(float))
        if isinstance(value, (str, dict, set, complex, bool)):
            raise TypeError
        if not np.iterable(value):
            return np.array(float(value))
        items = list(itertools.islice(value, 100_000))
        if all(isinstance(item, float) for item in items) or (
            all(type(item) is np.ndarray and item.dtype.kind == "f" for item in items)
            and len({item.shape for item in items}) == 1
        ):
            return np.squeeze(np.array(items, float))  # the usual path, all at once
        return np.squeeze([convert(item) for item in items])

    if result is None:
        raise AssertionError(f"{what} is None. Does every way through the function end in return?")
    try:
        return np.asarray(convert(result))
    except (TypeError, ValueError, OverflowError):
        if isinstance(result, Iterator):  # the error is the generator's own
            raise
    raise AssertionError(f"{what} should be numbers in rows of one length, but is {result!r:.200}")


def is_close(got: ArrayLike, expected: ArrayLike, tolerance: float = TOLERANCE) -> bool:
    scale = max(1.0, float(np.max(np.abs(expected), initial=0)))
    return bool(np.all(np.abs(np.subtract(got, expected)) <= tolerance * scale))


def assert_close(
    result: object, expected: ArrayLike, what: str, tolerance: float = TOLERANCE
) -> None:
    """Fail, and say how, unless the result holds the expected numbers."""
    got, wanted = as_numbers(result, what), np.squeeze(expected)
    if got.shape != wanted.shape:
        raise AssertionError(
            f"{what} should have the shape {wanted.shape}, but has {got.shape}. "
            f"It should be {show(wanted)}, but is {show(got)}."
        )
    if not is_close(got, wanted, tolerance):
        raise AssertionError(f"{what} should be {show(wanted)}, but is {show(got)}.")


def assert_agrees(
    theirs: Function,
    solution: Function,
    cases: Iterable[tuple[Any, ...]],
    *,
    what: str | None = None,
    factor: float = 1,
    tolerance: float = TOLERANCE,
) -> None:
    """Their function gives `factor` times the solution's result. It gets its own copies."""
    for case in cases:
        call = what or f"{solution.__name__}({', '.join(map(show, case))})"
        got = as_numbers(theirs(*copy.deepcopy(case)), call)
        assert_close(got / factor, solution(*case), call, tolerance)


def convention(result: object, expected: ArrayLike, factors: Iterable[float] = (2, 0.5)) -> float:
    """The factor by which they follow another convention, or 1. A visible test charges for it."""
    got, wanted = as_numbers(result), np.squeeze(expected)
    fitting = (factor for factor in factors if is_close(got, factor * wanted, MEASURED))
    return next(fitting, 1.0) if got.shape == wanted.shape else 1.0


def as_path(result: object, start: ArrayLike) -> Array:
    """One row for each point. A missing start is put back: a visible test charges for it."""
    start = np.ravel(start)
    numbers = as_numbers(result, "The path")
    fits = numbers.ndim < 2 if start.size == 1 else numbers.shape[-1:] == start.shape
    if numbers.size and (not fits or numbers.ndim > 2):
        raise AssertionError(
            f"The path should be a sequence of points with {start.size} number(s) each, "
            f"but has the shape {numbers.shape}."
        )
    path = numbers.reshape(-1, start.size)
    return path if len(path) and is_close(path[0], start) else np.vstack([start, path])


def assert_same_steps(path: Array, expected: Array, setting: str) -> None:
    """Compare as far as both go. When to stop is another check's business."""
    shared = min(len(path), len(expected))
    # A point that passes near 0 still carries the rounding of the larger ones before it.
    scales = np.maximum.accumulate(np.abs(expected[:shared]).max(axis=1, initial=1))
    off = np.abs(path[:shared] - expected[:shared]).max(axis=1)
    for step in np.flatnonzero(~(off <= TOLERANCE * scales))[:1]:
        raise AssertionError(
            f"{setting}, step {step} should go from {show(expected[step - 1])} "
            f"to {show(expected[step])}, but goes to {show(path[step])}."
        )
    if len(path) < min(4, len(expected)):
        raise AssertionError(f"{setting}, the path ends after only {len(path) - 1} step(s).")


def assert_step_count(path: Array, steps: int, setting: str) -> None:
    if len(path) != steps + 1:
        raise AssertionError(
            f"{setting}, the path should be the start and {steps} more point(s), "
            f"but has {len(path) - 1} besides the start."
        )
