from reference.mistakes.anywhere import (
    factor_two_mismatch,
    factor_two_mismatch__half,
    learning_rate_applied_twice,
    learning_rate_argument_ignored,
    learning_rate_omitted,
    nothing_returned,
    wrong_sign,
)
from reference.mistakes.early_stops import (
    on_small_loss,
    on_steady_loss,
    stops_on_gradient,
    stops_on_step_size,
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
from reference.mistakes.tools import using_globals, using_own_global
from reference.single_weight import error
from reference.slope import descend
from reference.types import Case

missing_input_factor = without_input_factor(
    lambda weight, x, goal, eta, steps: descend(lambda w: x * w - goal, weight, eta, steps)
)
global_instead_of_argument = using_globals(x=1.1, goal=0.8)
global_instead_of_argument__x = using_globals(x=1.1)
global_instead_of_argument__goal = using_globals(goal=0.8)
global_instead_of_argument__weight = using_own_global("weight", 0.5)
stops_on_loss_change = on_steady_loss(lambda w, given: error(w, given["x"], given["goal"]))
stops_on_loss_value = on_small_loss(lambda w, given: error(w, given["x"], given["goal"]))


def cases() -> list[Case]:
    return [(0.0, 1.1, 0.8, 0.3, 4), (0.5, -2.0, 1.5, 0.07, 6), (3.0, 0.5, -1.0, 2.5, 3)]


def cases_only_for_integer_dtype() -> list[Case]:
    return [(0, 1.1, 0.8, 0.3, 4)]


def cases_that_diverge() -> list[Case]:
    return [(1.0, 2.0, 1.0, 0.6, 4)]


def cases_only_for_stops_on_loss_change() -> list[Case]:
    return [(1.0, 2.0, 1.0, 0.5, 4)]


def cases_only_for_stops_on_step_size() -> list[Case]:
    return [(1.0, 2.0, 1.0, 1e-20, 4)]


def cases_only_for_stops_on_loss_value() -> list[Case]:
    return [(0.0, 1e8, 1e-7, 3e-17, 4)]


def cases_only_for_stops_on_gradient() -> list[Case]:
    return [(0.5, 2.0, 1.0, 0.1, 4)]
