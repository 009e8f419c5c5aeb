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
from reference.mistakes.early_stops import on_steady_loss, stops_on_gradient, stops_on_step_size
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
from reference.mistakes.tools import using_globals, using_own_global
from reference.slope import slope
from reference.types import Case

global_instead_of_argument = using_globals(df=slope)
global_instead_of_argument__x0 = using_own_global("x0", 5)
stops_on_loss_change = on_steady_loss(lambda x, _: (x - 1) ** 2)


def cases() -> Iterator[Case]:
    yield parabola_slope(2, 1), 5.0, 0.2, 4
    yield parabola_slope(3, -2), -6.0, 0.07, 6
    yield parabola_slope(0.5, 4), 1.5, 2.5, 3


def cases_only_for_integer_dtype() -> Iterator[Case]:
    yield parabola_slope(2, 1), 5, 0.2, 4


def cases_that_diverge() -> Iterator[Case]:
    yield parabola_slope(2, 1), 5.0, 1.1, 4


def cases_only_for_stops_on_loss_change() -> Iterator[Case]:
    yield parabola_slope(2, 1), 5.0, 1.0, 4


def cases_only_for_stops_on_step_size() -> Iterator[Case]:
    yield parabola_slope(2, 1), 5.0, 1e-20, 4


def cases_only_for_stops_on_gradient() -> Iterator[Case]:
    yield parabola_slope(2, 1), 1.0, 0.2, 4
