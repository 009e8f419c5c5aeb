from reference.types import Curve


def gradient_frozen_at_start(df: Curve, x0: float, eta: float, steps: int) -> list[float]:
    return [x0 - count * eta * df(x0) for count in range(steps + 1)]


def off_by_one_iterations(df: Curve, x0: float, eta: float, steps: int) -> list[float]:
    path = [x0]
    for _ in range(1, steps):
        path.append(path[-1] - eta * df(path[-1]))
    return path
