"""Compares a student's numbers with the right ones, whatever container they come in."""

import numpy as np
from numpy.typing import ArrayLike

from reference.types import Array

# Wide enough for single precision and for sums taken in another order.
TOLERANCE = 1e-4


def show(values: ArrayLike) -> str:
    numbers = [f"{number:.6g}" for number in np.ravel(values)]
    shown = ", ".join(numbers[:8] + ["..."] * (len(numbers) > 8))
    return shown if len(numbers) == 1 else f"({shown})"


def as_numbers(result: object, what: str) -> Array:
    if result is None:
        raise AssertionError(f"{what} is None. Does every way through the function end in return?")
    try:
        if isinstance(result, list | tuple):  # the start may be a list, the rest column vectors
            result = [np.squeeze(item) for item in result]
        if np.asarray(result).dtype.kind in "iuf":
            return np.array(result, dtype=float)
    except (TypeError, ValueError):
        pass
    raise AssertionError(
        f"{what} should hold numbers in rows of one length, but is {result!r:.200}"
    )


def as_path(result: object, start: ArrayLike) -> Array:
    """One row for each point. A missing start is put back: a visible test charges for it."""
    start = np.ravel(start)
    numbers = as_numbers(result, "The path")
    if numbers.size and (numbers.ndim == 0 or numbers.size != len(numbers) * start.size):
        raise AssertionError(
            f"The path should be a sequence of points with {start.size} number(s) each, "
            f"but has the shape {numbers.shape}."
        )
    path = numbers.reshape(-1, start.size)
    return path if len(path) and is_close(path[0], start) else np.vstack([start, path])


def is_close(got: ArrayLike, expected: ArrayLike) -> bool:
    scale = max(1.0, float(np.max(np.abs(expected), initial=0)))
    return bool(np.all(np.abs(np.subtract(got, expected)) <= TOLERANCE * scale))


def assert_close(result: object, expected: ArrayLike, what: str) -> None:
    got = np.squeeze(as_numbers(result, what))
    if got.shape != np.squeeze(expected).shape:
        raise AssertionError(
            f"{what} should have the shape {np.shape(expected)}, but has {np.shape(got)}."
        )
    if not is_close(got, np.squeeze(expected)):
        raise AssertionError(f"{what} should be {show(expected)}, but is {show(got)}.")


def assert_same_steps(path: Array, expected: Array, setting: str) -> None:
    """Compare as far as both go. When to stop is another check's business."""
    if len(path) < min(4, len(expected)):
        raise AssertionError(f"{setting}, the path ends after only {len(path) - 1} step(s).")
    for step, (got, wanted) in enumerate(zip(path, expected, strict=False)):
        if not is_close(got, wanted):
            raise AssertionError(
                f"{setting}, step {step} should go from {show(expected[step - 1])} "
                f"to {show(wanted)}, but goes to {show(got)}."
            )


def assert_step_count(path: Array, steps: int, setting: str) -> None:
    if len(path) != steps + 1:
        raise AssertionError(f"{setting}, there should be {steps} step(s), not {len(path) - 1}.")
