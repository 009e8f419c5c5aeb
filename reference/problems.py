"""Convex quadratics, whose minimum, safe rates and whole path are known in closed form."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from reference.types import Array, Curve, Gradient, Loss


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
        hessian, minimum, lowest = self.hessian, self.minimum, self.lowest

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
            return slopes.reshape(point.shape)

        return gradient

    @property
    def slope(self) -> Curve:
        """The gradient of a problem in one dimension, on plain numbers."""
        curvature = self.hessian.item()
        pull = curvature * self.minimum.item()
        return lambda x: curvature * x - pull

    def excess(self, path: Array) -> Array:
        """How far the loss at each point is above its lowest value."""
        offsets = path - self.minimum
        return np.array(np.sum(offsets @ self.hessian * offsets, axis=1) / 2)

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


def draw_quadratic(rng: np.random.Generator, dimensions: int) -> Quadratic:
    """A tilted bowl. The start is off the minimum along each of its axes, on either side."""
    # With L above 4, no rate that converges is near 1, where leaving it out would go unnoticed.
    largest = rng.uniform(4, 20)
    curvatures = largest * np.append(rng.uniform(0.2, 0.6, dimensions - 1), 1)
    axes = np.linalg.qr(rng.normal(size=(dimensions, dimensions)))[0]
    minimum = rng.uniform(-3, 3, dimensions)
    offsets = rng.uniform(1, 3, dimensions) * rng.choice([-1, 1], dimensions)
    return quadratic(
        f"a drawn bowl in {dimensions} dimension{'s' * (dimensions > 1)}",
        hessian=(axes * curvatures) @ axes.T,
        minimum=minimum,
        lowest=rng.uniform(1, 5),
        start=minimum + axes @ offsets,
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
