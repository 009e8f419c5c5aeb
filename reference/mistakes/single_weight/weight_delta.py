from reference.mistakes.anywhere import (
    factor_two_mismatch,
    factor_two_mismatch__half,
    nothing_returned,
    wrong_sign,
)
from reference.mistakes.formulas import with_power_slip, without_input_factor
from reference.mistakes.tools import using_globals, using_own_global
from reference.types import Case

missing_input_factor = without_input_factor(lambda weight, x, goal: x * weight - goal)
global_instead_of_argument = using_globals(x=1.1, goal=0.8)
global_instead_of_argument__x = using_globals(x=1.1)
global_instead_of_argument__goal = using_globals(goal=0.8)
global_instead_of_argument__weight = using_own_global("weight", 0.5)
power_operator_slip = with_power_slip(lambda weight, x, goal: weight * x * 2 - goal * x)
power_operator_slip__caret = with_power_slip(lambda weight, x, goal: weight * x ^ 2 - goal * x)
power_operator_slip__bracketed = with_power_slip(
    lambda weight, x, goal: weight * (x ^ 2) - goal * x
)


def cases() -> list[Case]:
    return [(0.0, 1.1, 0.8), (0.5, -2.0, 1.5), (3, 2, 1), (-1.5, 4.0, 3.0)]


def global_instead_of_argument__in_the_miss(weight: float, x: float, goal: float) -> float:
    return (1.1 * weight - 0.8) * x


def error_instead_of_miss(weight: float, x: float, goal: float) -> float:
    """You multiply the input by the error instead of the miss. The error is a square, so it has
    lost the sign that says whether the prediction is too high or too low.

    Hint: try a weight on each side of the best one. The two deltas should differ in sign.
    """
    return (x * weight - goal) ** 2 * x


def weight_instead_of_input(weight: float, x: float, goal: float) -> float:
    """You multiply the miss by the weight instead of the input. A weight of 0 would then never
    move, however wrong it is.

    Hint: by how much does the prediction change when the weight changes by 1?
    """
    return (x * weight - goal) * weight
