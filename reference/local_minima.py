"""Solutions of 04-local-minima. Students get each signature and docstring."""

from collections.abc import Sequence

from reference.types import Curve


def well_slope(x: float) -> float:
    """Return the slope of the double well at x."""
    return 4 * x**3 - 8 * x


def classify(f: Curve, x: float, h: float) -> str:
    """Return "minimum", "maximum" or "saddle", from the values of f at x - h, x and x + h."""
    left, middle, right = f(x - h), f(x), f(x + h)
    if left > middle and right > middle:
        return "minimum"
    if left < middle and right < middle:
        return "maximum"
    return "saddle"


def best_of(f: Curve, df: Curve, starts: Sequence[float], eta: float, steps: int) -> float:
    """Descend from each start for exactly steps steps. Return the end point where f is lowest."""
    ends = []
    for x in starts:
        for _ in range(steps):
            x = x - eta * df(x)
        ends.append(x)
    return min(ends, key=f)
