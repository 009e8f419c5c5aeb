from reference.mistakes.anywhere import (
    factor_two_mismatch,
    factor_two_mismatch__half,
    learning_rate_applied_twice,
    learning_rate_argument_ignored,
    learning_rate_omitted,
    nothing_returned,
    wrong_sign,
)
from reference.mistakes.tools import using_own_global
from reference.types import Case


def cases() -> list[Case]:
    return [(5, 8, 0.2), (-5, -12, 0.4), (2.0, -3.0, 0.7), (0.5, 7.0, 1.5)]


def global_instead_of_argument(x: float, gradient: float, eta: float) -> float:
    """Your function takes a slope or a point from the notebook instead of using what is passed in.
    That gives the right step in the notebook's example only.

    Hint: check each name in your function against the list of its parameters.
    """
    return x - eta * 2 * (x - 1)


def returns_the_move(x: float, gradient: float, eta: float) -> float:
    """You return how far to move, not where the move ends. The task asks for the new point.

    Hint: where the gradient is 0, the step should stay at x. What does yours give?
    """
    return -eta * gradient


def returns_the_move__uphill(x: float, gradient: float, eta: float) -> float:
    return eta * gradient


global_instead_of_argument__x = using_own_global("x", 5)
global_instead_of_argument__gradient = using_own_global("gradient", 8)
