from reference.mistakes.anywhere import (
    factor_two_mismatch,
    factor_two_mismatch__half,
    learning_rate_applied_twice,
    learning_rate_argument_ignored,
    learning_rate_omitted,
    nothing_returned,
    wrong_sign,
)
from reference.mistakes.formulas import without_input_factor
from reference.mistakes.loops import (
    accumulator_not_reset,
    gradient_frozen_at_start,
    history_aliasing,
    history_aliasing__but_the_start,
    history_missing_start,
    history_shared_between_calls,
    integer_dtype,
    off_by_one_iterations,
    off_by_one_iterations__more,
    return_inside_loop,
    returns_last_point_only,
    start_recorded_twice,
)
from reference.mistakes.tools import using_globals
from reference.slope import descend
from reference.types import Case

missing_input_factor = without_input_factor(
    lambda weight, x, goal, eta, steps: descend(lambda w: x * w - goal, weight, eta, steps)
)
global_instead_of_argument = using_globals(x=1.1, goal=0.8)
global_instead_of_argument__x = using_globals(x=1.1)
global_instead_of_argument__goal = using_globals(goal=0.8)


def cases() -> list[Case]:
    return [(0.0, 1.1, 0.8, 0.3, 4), (0.5, -2.0, 1.5, 0.07, 6), (3.0, 0.5, -1.0, 2.5, 3)]


def cases_only_for_integer_dtype() -> list[Case]:
    return [(0, 1.1, 0.8, 0.3, 4)]
