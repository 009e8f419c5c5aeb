"""Solutions of 01-slope. Students get each signature and docstring."""

from reference.types import Curve


def slope(x: float) -> float:
    """Return the slope of y = (x - 1)**2 + 1 at x."""
    return 2 * (x - 1)


def step(x: float, gradient: float, eta: float) -> float:
    """Return the point one step downhill from x.

    gradient is the slope at x, a number. eta is the learning rate.
    """
    return x - eta * gradient


def descend(df: Curve, x0: float, eta: float, steps: int) -> list[float]:
    """Return the path of gradient descent: x0, then the point after each step.

    df is a function that gives the slope at a point. The path has steps + 1 points.
    """
    path = [x0]
    for _ in range(steps):
        x = path[-1]
        path.append(x - eta * df(x))
    return path
