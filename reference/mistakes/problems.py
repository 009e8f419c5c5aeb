"""Small problems for the public cases. A released notebook gets a copy of those that it needs."""

import numpy as np

from reference.types import Array, Curve, Gradient


def parabola_slope(curvature: float, minimum: float) -> Curve:
    return lambda x: curvature * (x - minimum)


def bowl_gradient(a: float, b: float, c: float) -> Gradient:
    """Of a tilted bowl in two dimensions, with its minimum at (1, 2)."""
    return lambda w: ([[a, b], [b, c]] @ (np.ravel(w) - [1, 2])).reshape(np.shape(w))


def table(rows: int, columns: int) -> tuple[Array, Array]:
    """X with its bias column, and y."""
    draw = np.random.RandomState(rows + columns).uniform
    return np.column_stack([np.ones(rows), draw(-1, 2, (rows, columns - 1))]), draw(-2, 5, rows)
