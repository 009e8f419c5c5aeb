"""Convex quadratics, whose minimum, safe rates and whole path are known in closed form."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from reference.datasets import noisy_line
from reference.types import Array, Curve, Gradient, Loss

# Beyond this the ground is flat, so a diverging run with no cap ends instead of hanging.
EDGE = 1e100


@dataclass(frozen=True, eq=False)
class Quadratic:
    """loss(w) = lowest + (w - minimum) . hessian . (w - minimum) / 2

    The functions that it hands out are closures over constants. Those reach a student's process
    by value, which is much faster than being called back.
    """

    name: str
    hessian: Array
    minimum: Array
    lowest: float
    start: Array
    # For a model fitted to data: the inputs and the goals.
    data: tuple[Any, ...] = ()
    # The loss that students know is this many times the one whose gradient they follow.
    height: float = 1

    @property
    def critical_rate(self) -> float:
        """2/L, with L the largest curvature. Descent converges below it and diverges above."""
        return 2 / float(np.linalg.eigvalsh(self.hessian)[-1])

    @property
    def steepest_direction(self) -> Array:
        return np.array(np.linalg.eigh(self.hessian)[1][:, -1], dtype=float)

    @property
    def loss(self) -> Loss:
        """It takes one point, or a grid of each coordinate as `np.meshgrid` makes them."""
        hessian, minimum, lowest = _constant(self.height * self.hessian), self.minimum, self.lowest

        def loss(w: Any) -> Any:
            offset = np.moveaxis(np.asarray(w, dtype=float), 0, -1) - minimum
            return lowest + np.sum(offset @ hessian * offset, axis=-1) / 2

        return loss

    @property
    def gradient(self) -> Gradient:
        """Its result has the shape of its argument, so column vectors work too."""
        hessian, pull = self.hessian, _constant(self.hessian @ self.minimum)

        def gradient(w: Array) -> Array:
            point = np.asarray(w, dtype=float)
            slopes: Array = hessian @ point.ravel() - pull
            return slopes.reshape(point.shape) if abs(slopes[0]) < EDGE else np.zeros(point.shape)

        return gradient

    @property
    def curve(self) -> Curve:
        """The loss of a problem in one dimension, on plain numbers."""
        curvature, minimum, lowest = self.hessian.item(), self.minimum.item(), self.lowest
        return lambda x: lowest + curvature * (x - minimum) * (x - minimum) / 2

    @property
    def slope(self) -> Curve:
        """The gradient of a problem in one dimension, on plain numbers."""
        curvature = self.hessian.item()
        pull = curvature * self.minimum.item()
        return lambda x: curvature * x - pull if abs(x) < EDGE else 0 * x

    def excess(self, path: Array) -> Array:
        """How far the loss at each point is above its lowest value."""
        offsets = path - self.minimum
        return np.array(np.sum(offsets @ self.hessian * offsets, axis=1) * self.height / 2)

    def gradient_norms(self, path: Array) -> Array:
        return np.array(np.linalg.norm((path - self.minimum) @ self.hessian, axis=1))

    def exact_path(self, eta: float, steps: int) -> Array:
        """Along each axis of the bowl, a step multiplies the offset by 1 - eta * curvature."""
        curvatures, axes = np.linalg.eigh(self.hessian)
        factors = (1 - eta * curvatures) ** np.arange(steps + 1)[:, None]
        return np.array(self.minimum + (factors * ((self.start - self.minimum) @ axes)) @ axes.T)


def quadratic(
    name: str, hessian: ArrayLike, minimum: ArrayLike, lowest: float, start: ArrayLike
) -> Quadratic:
    return Quadratic(name, _constant(hessian), _constant(minimum), lowest, _constant(start))


def draw_quadratic(rng: np.random.Generator, dimensions: int, steepness: float = 1) -> Quadratic:
    """A tilted bowl. The start is off the minimum along each of its axes, on either side."""
    # With L above 4, no rate that converges is near 1, where leaving it out would go unnoticed.
    largest = rng.uniform(4, 20) * steepness
    curvatures = largest * np.append(rng.uniform(0.2, 0.6, dimensions - 1), 1)
    axes = np.linalg.qr(rng.normal(size=(dimensions, dimensions)))[0]
    minimum = rng.uniform(-3, 3, dimensions)
    return quadratic(
        f"a drawn bowl in {dimensions} dimension{'s' * (dimensions > 1)}",
        hessian=(axes * curvatures) @ axes.T,
        minimum=minimum,
        lowest=rng.uniform(1, 5),
        start=minimum + axes @ signed(rng, 1, 3, dimensions),
    )


def signed(rng: np.random.Generator, low: float, high: float, count: int) -> Array:
    """Numbers of either sign that keep away from 0."""
    return np.array(rng.uniform(low, high, count) * (2 * rng.integers(2, size=count) - 1))


def single_weight(x: float, goal: float, weight: float) -> Quadratic:
    """Its gradient is the lecture's delta, which is half the derivative of the error."""
    half = quadratic(f"x = {x:.4g}, goal = {goal:.4g}", [[x * x]], [goal / x], 0, [weight])
    return replace(half, data=(x, goal), height=2)


def draw_single_weight(rng: np.random.Generator, steepness: float = 1) -> Quadratic:
    x = signed(rng, 2, 4.5, 1).item() * steepness**0.5
    best, offset = signed(rng, 1, 3, 2).tolist()
    return single_weight(x, best * x, best + offset)


def regression(name: str, X: Array, y: Array, start: ArrayLike) -> Quadratic:
    """The mean squared residual of a linear model."""
    best = np.linalg.lstsq(X, y)[0]
    bowl = quadratic(name, 2 * X.T @ X / len(y), best, float(np.mean((X @ best - y) ** 2)), start)
    return replace(bowl, data=(_constant(X), _constant(y)))


def draw_regression(rng: np.random.Generator, rows: int, columns: int) -> Quadratic:
    """The inputs are not centred, so the weights depend on each other."""
    X = np.column_stack([np.ones(rows), rng.normal(1, 1.5, (rows, columns - 1))])
    y = X @ signed(rng, 1, 3, columns) + rng.normal(size=rows)
    problem = regression(f"{rows} drawn rows of {columns} columns", X, y, np.zeros(columns))
    axes = np.linalg.eigh(problem.hessian)[1]
    return replace(problem, start=_constant(problem.minimum + axes @ signed(rng, 1, 3, columns)))


def tilted_well(tilt: float, lift: float = 5, centre: float = 0) -> tuple[Curve, Curve]:
    """The double well and its slope. With a tilt, one minimum is lower than the other."""
    return (
        lambda x: (x - centre) ** 4 - 4 * (x - centre) ** 2 + tilt * (x - centre) + lift,
        lambda x: 4 * (x - centre) ** 3 - 8 * (x - centre) + tilt,
    )


def ripples(frequencies: ArrayLike, phase: float = 0) -> Loss:
    """sin(frequencies . w + phase). Unlike on a quadratic, a finite difference depends on h."""
    weights = _constant(frequencies)
    return lambda w: float(np.sin(weights @ np.ravel(w) + phase))


def draw_ripples(rng: np.random.Generator, dimensions: int) -> Loss:
    return ripples(rng.uniform(1, 3, dimensions), rng.uniform(0, 2 * np.pi))


def _constant(values: ArrayLike) -> Array:
    array = np.array(values, dtype=float)
    array.flags.writeable = False
    return array


PARABOLA = quadratic("y = (x - 1)**2 + 1", hessian=[[2]], minimum=[1], lowest=1, start=[5])
VALLEY = quadratic("the notebook's g", [[6, 4], [4, 6]], minimum=[1, 2], lowest=1, start=[-3, 3])
LECTURE_CURVE = quadratic("f = x**2 + x + 1", [[2]], minimum=[-0.5], lowest=0.75, start=[3])
ONE_EXAMPLE = single_weight(x=1.1, goal=0.8, weight=0)
LINE = regression("the notebook's X and y", *noisy_line(), start=[-2, 4])
RAVINE = quadratic("the notebook's ravine", [[1, 0], [0, 25]], [0, 0], 0, start=[-8, 1])
