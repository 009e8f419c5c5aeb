from reference.mistakes.anywhere import (
    factor_two_mismatch,
    factor_two_mismatch__half,
    nothing_returned,
    wrong_sign,
)
from reference.mistakes.formulas import with_power_slip
from reference.mistakes.tools import using_globals
from reference.types import Case

power_operator_slip = with_power_slip(lambda x: 4 * x ^ 3 - 8 * x)
power_operator_slip__bracketed = with_power_slip(lambda x: 4 * (x ^ 3) - 8 * x)
power_operator_slip__as_a_term = with_power_slip(lambda x: (4 * x ^ 3) - 8 * x)
power_operator_slip__star = with_power_slip(lambda x: 4 * x * 3 - 8 * x)
global_instead_of_argument = using_globals(x=0.5)
global_instead_of_argument__one = using_globals(x=1)


def cases() -> list[Case]:
    return [(1,), (-2,), (3,), (5,), (0.5,), (-1.7,)]


def value_instead_of_slope(x: float) -> float:
    """You return the height of the curve, not its slope. The slope says how fast that height
    changes as x moves.

    Hint: on top of the hill, at 0, the slope is 0. What does your function give there?
    """
    return x**4 - 4 * x**2 + 5


def constant_kept(x: float) -> float:
    """Your slope is too large by 5 everywhere. Lifting a whole curve does not change how it tilts.

    Hint: what is the derivative of a constant?
    """
    return 4 * x**3 - 8 * x + 5


def exponent_not_brought_down(x: float) -> float:
    """One of your terms has the right power of x but the wrong factor. When a power is
    differentiated, its old exponent multiplies the factor that was already there.

    Hint: differentiate each term on a line of its own.
    """
    return 4 * x**3 - 4 * x


def exponent_not_brought_down__first(x: float) -> float:
    return x**3 - 8 * x
