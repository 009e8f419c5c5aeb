"""Solutions of 03-learning-rate. Students get each signature and docstring."""

from reference.types import Curve


def descend_until(df: Curve, x0: float, eta: float, precision: float, max_iter: int) -> list[float]:
    """Return the path of gradient descent: x0, then the point after each update.

    Update, record the new point, then stop if that step was shorter than precision.
    Make at most max_iter updates.
    """
    path = [x0]
    for _ in range(max_iter):
        move = eta * df(path[-1])
        path.append(path[-1] - move)
        if abs(move) < precision:
            break
    return path


def regime(eta: float, curvature: float) -> str:
    """Return "monotone", "oscillating" or "diverging": what descent does at this rate."""
    r = eta * curvature
    if r <= 1:
        return "monotone"
    return "oscillating" if r <= 2 else "diverging"


def backtrack(f: Curve, df: Curve, x: float, eta: float) -> float:
    """Return the first rate of eta, eta/2, eta/4, ... whose step from x makes f strictly lower.

    Try thirty rates at most, and return 0 if they all fail.
    """
    for _ in range(30):
        if f(x - eta * df(x)) < f(x):
            return eta
        eta = eta / 2
    return 0
