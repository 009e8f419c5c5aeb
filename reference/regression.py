"""Solutions of 06-batch-vs-stochastic. Students get each signature and docstring."""

import numpy as np
from numpy.typing import NDArray

from reference.types import Array


def mse(w: Array, X: Array, y: Array) -> float:
    """Return the mean squared residual of the weights w on the rows of X and the goals y."""
    return float(np.mean((X @ w - y) ** 2))


def mse_gradient(w: Array, X: Array, y: Array) -> Array:
    """Return the true gradient of mse at w, with one entry for each weight."""
    return 2 / len(y) * X.T @ (X @ w - y)


def batch_descent(X: Array, y: Array, w0: Array, eta: float, epochs: int) -> Array:
    """Return the path: w0, then the weights after each epoch.

    An epoch is one update with the gradient on all rows. No argument may be changed.
    """
    path = [w0]
    for _ in range(epochs):
        path.append(path[-1] - eta * mse_gradient(path[-1], X, y))
    return np.array(path)


def stochastic_descent(
    X: Array, y: Array, w0: Array, eta: float, order: NDArray[np.int_], batch_size: int
) -> Array:
    """Return the path: w0, then the weights after each batch.

    Cut order into slices of batch_size row numbers, a short last one included, and make one
    update for each, with the gradient on those rows alone. No argument may be changed.
    """
    path = [w0]
    for first in range(0, len(order), batch_size):
        rows = order[first : first + batch_size]
        path.append(path[-1] - eta * mse_gradient(path[-1], X[rows], y[rows]))
    return np.array(path)


def closed_form(X: Array, y: Array) -> Array:
    """Return the weights at which the gradient of mse is zero."""
    return np.asarray(np.linalg.solve(X.T @ X, X.T @ y))
