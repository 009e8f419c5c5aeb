"""Solutions of 07-momentum. Students get each signature and docstring."""

import numpy as np

from reference.types import Array, Gradient


def momentum_descent(grad: Gradient, w0: Array, eta: float, beta: float, steps: int) -> Array:
    """Return the path of descent with momentum: w0, then the point after each step.

    The velocity starts at 0. The path has steps + 1 points. w0 must not be changed.
    """
    path = [w0]
    velocity = np.zeros(len(w0))
    for _ in range(steps):
        velocity = beta * velocity + grad(path[-1])
        path.append(path[-1] - eta * velocity)
    return np.array(path)


def noisy_descent(grad: Gradient, w0: Array, eta: float, kicks: Array) -> Array:
    """Return the path: w0, then the point after each step.

    There is one step for each row of kicks, and that row is added after the update.
    No argument may be changed.
    """
    path = [w0]
    for kick in kicks:
        path.append(path[-1] - eta * grad(path[-1]) + kick)
    return np.array(path)
