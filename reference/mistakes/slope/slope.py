def wrong_sign(x: float) -> float:
    return 2 * (1 - x)


def factor_two_mismatch(x: float) -> float:
    return x - 1
