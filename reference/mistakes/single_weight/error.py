from reference.mistakes.anywhere import (
    factor_two_mismatch,
    factor_two_mismatch__half,
    nothing_returned,
)
from reference.mistakes.formulas import with_power_slip
from reference.mistakes.tools import using_globals, using_own_global
from reference.types import Case

power_operator_slip = with_power_slip(lambda weight, x, goal: (x * weight - goal) ^ 2)
power_operator_slip__turned = with_power_slip(lambda weight, x, goal: (goal - x * weight) ^ 2)
power_operator_slip__star = with_power_slip(lambda weight, x, goal: (x * weight - goal) * 2)
power_operator_slip__star_turned = with_power_slip(lambda weight, x, goal: (goal - x * weight) * 2)
global_instead_of_argument = using_globals(x=1.1, goal=0.8)
global_instead_of_argument__x = using_globals(x=1.1)
global_instead_of_argument__goal = using_globals(goal=0.8)
global_instead_of_argument__weight = using_own_global("weight", 0.5)


def cases() -> list[Case]:
    return [(0.0, 1.1, 0.8), (0.5, -2.0, 1.5), (3, 2, 1), (-1, 4, 3), (2, 7, 4)]


def miss_not_squared(weight: float, x: float, goal: float) -> float:
    """You return the miss, or its size, without squaring it. The square keeps the error positive
    and makes large misses count far more than small ones.

    Hint: a miss of 3 should give an error of 9.
    """
    return x * weight - goal


def miss_not_squared__size(weight: float, x: float, goal: float) -> float:
    return abs(x * weight - goal)


def miss_not_bracketed(weight: float, x: float, goal: float) -> float:
    """Only the goal is squared, not the whole miss. A power binds more tightly than a minus sign.

    Hint: work out the miss on a line of its own.
    """
    return x * weight - goal**2
