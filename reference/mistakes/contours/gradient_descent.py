import numpy as np

from reference.types import Array, Gradient


def wrong_sign(grad: Gradient, w0: Array, eta: float, eps: float, max_iter: int) -> Array:
    path = [np.array(w0, dtype=float)]
    while len(path) <= max_iter and np.linalg.norm(grad(path[-1])) >= eps:
        path.append(path[-1] + eta * grad(path[-1]))
    return np.array(path)


def clipped_step(grad: Gradient, w0: Array, eta: float, eps: float, max_iter: int) -> Array:
    path = [np.array(w0, dtype=float)]
    while len(path) <= max_iter and np.linalg.norm(grad(path[-1])) >= eps:
        path.append(path[-1] - np.clip(eta * grad(path[-1]), -100, 100))
    return np.array(path)


def stops_on_step_size(grad: Gradient, w0: Array, eta: float, eps: float, max_iter: int) -> Array:
    path = [np.array(w0, dtype=float)]
    while len(path) <= max_iter and np.linalg.norm(eta * grad(path[-1])) >= eps:
        path.append(path[-1] - eta * grad(path[-1]))
    return np.array(path)
