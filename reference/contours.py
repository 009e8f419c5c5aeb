"""Solutions of 05-contours. Students get each signature and docstring."""

import numpy as np

from reference.types import Array, Gradient, Loss


def numeric_gradient(g: Loss, w: Array, h: float) -> Array:
    """Return the gradient of g at the point w, by central differences with step h.

    w is an array of any length, and may hold integers. It must not be changed.
    """
    return np.array([(g(w + nudge) - g(w - nudge)) / (2 * h) for nudge in h * np.eye(len(w))])


def gradient_descent(grad: Gradient, w0: Array, eta: float, eps: float, max_iter: int) -> Array:
    """Return the path of gradient descent: w0, then the point after each update.

    Before each update, stop if the Euclidean norm of grad(w) is below eps.
    Make at most max_iter updates. w0 may hold integers, and must not be changed.
    """
    path = [np.array(w0, dtype=float)]
    for _ in range(max_iter):
        gradient = grad(path[-1])
        if np.linalg.norm(gradient) < eps:
            break
        path.append(path[-1] - eta * gradient)
    return np.array(path)
