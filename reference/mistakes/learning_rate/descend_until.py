from collections.abc import Iterator
from typing import Any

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
    returns_last_point_only,
    start_recorded_twice,
)
from reference.mistakes.problems import parabola_slope
from reference.mistakes.stopping import (
    by_gradient,
    no_iteration_cap,
    nothing_returned_at_cap,
    on_loss_change,
    on_loss_value,
    on_signed,
    returns_previous_point,
    squared_norm_vs_tolerance,
    tolerance_ignored,
    until,
)
from reference.mistakes.tools import using_globals, using_own_global
from reference.problems import LECTURE_CURVE
from reference.types import Case, Function

_f = LECTURE_CURVE.curve

global_instead_of_argument = using_globals(df=LECTURE_CURVE.slope)
missing_abs = on_signed(lambda old, new, _: new - old, keep=True)
missing_abs__turned = on_signed(lambda old, new, _: old - new, keep=True)
missing_abs__of_the_slope = on_signed(lambda old, new, eta: (old - new) / eta, keep=True)
missing_abs__of_the_loss = on_signed(lambda old, new, _: _f(new) - _f(old), keep=True)
stops_on_loss_change = on_loss_change(_f, keep=True)
stops_on_loss_value = on_loss_value(_f, after_the_update=True)
global_instead_of_argument__x0 = using_own_global("x0", 3)


def cases() -> Iterator[Case]:
    yield parabola_slope(2, -0.5), 3.0, 0.1, 1e-4, 4
    yield parabola_slope(3, 2), -6.0, 0.07, 1e-4, 6
    yield parabola_slope(0.5, 4), 9.0, 2.5, 1e-4, 3


def cases_that_diverge() -> Iterator[Case]:
    yield parabola_slope(2, -0.5), 3.0, 1.1, 0.01, 5


def cases_that_converge() -> Iterator[Case]:
    for start, eta, precision in [
        (3.0, 0.1, 0.01),
        (-4.0, 0.8, 0.003),
        (3.0, 0.05, 2),
        (8.0, 0.3, 0.1),
    ]:
        yield parabola_slope(2, -0.5), start, eta, precision, 60


def cases_only_for_integer_dtype() -> Iterator[Case]:
    yield parabola_slope(2, -0.5), 3, 0.1, 1e-4, 4


def stops_on_gradient(solution: Function, **given: Any) -> Any:
    """Your run stops when the slope is small, but this task's rule looks at the step. The two
    differ by the factor eta, so your run has the wrong length.

    Hint: read again which quantity the task compares with precision.
    """
    return by_gradient(solution, given, abs, keep=True)


def stops_on_gradient__at_the_new_point(solution: Function, **given: Any) -> Any:
    return until(solution, given, lambda _, new: abs(given["df"](new)), keep=True)


def stops_on_gradient__before_the_update(solution: Function, **given: Any) -> Any:
    return by_gradient(solution, given, abs)


def return_inside_loop(solution: Function, **given: Any) -> Any:
    """Your function makes one correct update and ends, however long that step was. Either a return
    is reached inside the loop, or the step is measured after the old point has been overwritten.

    Hint: look at how far your return is indented, and print the length that you compare.
    """
    return solution(**given)[:2]
