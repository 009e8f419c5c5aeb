"""Solutions of 02-single-weight. Students get each signature and docstring."""


def error(weight: float, x: float, goal: float) -> float:
    """Return the squared miss of the prediction."""
    return (x * weight - goal) ** 2


def weight_delta(weight: float, x: float, goal: float) -> float:
    """Return the miss times the input. That is half the derivative of the error."""
    return (x * weight - goal) * x


def train(weight: float, x: float, goal: float, eta: float, steps: int) -> list[float]:
    """Return the path of weights: the first one, then the weight after each step.

    Each step subtracts eta times the weight delta. The path has steps + 1 weights.
    """
    path = [weight]
    for _ in range(steps):
        weight = weight - eta * weight_delta(weight, x, goal)
        path.append(weight)
    return path
