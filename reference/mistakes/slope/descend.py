from collections.abc import Iterator

from reference.mistakes.anywhere import (
    factor_two_mismatch,
    factor_two_mismatch__half,
    learning_rate_applied_twice,
    learning_rate_argument_ignored,
    learning_rate_omitted,
    nothing_returned,
    wrong_sign,
)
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
from reference.mistakes.problems import parabola_slope
from reference.mistakes.tools import using_globals
from reference.slope import slope
from reference.types import Case

global_instead_of_argument = using_globals(df=slope)


def cases() -> Iterator[Case]:
    yield parabola_slope(2, 1), 5.0, 0.2, 4
    yield parabola_slope(3, -2), -6.0, 0.07, 6
    yield parabola_slope(0.5, 4), 1.5, 2.5, 3


def cases_only_for_integer_dtype() -> Iterator[Case]:
    yield parabola_slope(2, 1), 5, 0.2, 4
