def wrong_sign(x: float, gradient: float, eta: float) -> float:
    return x + eta * gradient


def learning_rate_omitted(x: float, gradient: float, eta: float) -> float:
    return x - gradient
