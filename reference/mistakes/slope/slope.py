from reference.mistakes.anywhere import (
    factor_two_mismatch,
    factor_two_mismatch__half,
    nothing_returned,
    wrong_sign,
)
from reference.mistakes.formulas import with_power_slip
from reference.mistakes.tools import using_globals
from reference.types import Case

power_operator_slip = with_power_slip(lambda x: 2 * (x - 1) ^ 1)
power_operator_slip__in_the_curve = with_power_slip(lambda x: (x + 1e-5) ^ 2)
power_operator_slip__bracketed = with_power_slip(lambda x: 2 * ((x - 1) ^ 1))
global_instead_of_argument = using_globals(x=5)
global_instead_of_argument__left = using_globals(x=-5)


def cases() -> list[Case]:
    return [(5,), (-5,), (2.5,), (0.25,)]


def value_instead_of_slope(x: float) -> float:
    """You return the height of the curve, not its slope. The slope says how fast that height
    changes as x moves.

    Hint: at the lowest point the slope is 0. What does your function give there?
    """
    return (x - 1) ** 2 + 1


def shift_lost(x: float) -> float:
    """Your slope is that of a parabola whose lowest point is somewhere else. The 1 inside the
    bracket has been dropped.

    Hint: the slope must be 0 at the lowest point. Where is yours 0?
    """
    return 2 * x
