from collections.abc import Iterator
from typing import Any

import numpy as np

from reference.datasets import noisy_line
from reference.mistakes.anywhere import (
    factor_two_mismatch,
    factor_two_mismatch__half,
    learning_rate_applied_twice,
    learning_rate_argument_ignored,
    learning_rate_omitted,
    nothing_returned,
    wrong_sign,
)
from reference.mistakes.arrays import (
    history_aliasing__of_the_start,
    mutates_callers_start,
    non_simultaneous_update,
    wrong_component_reused,
    wrong_component_reused__last,
    wrong_component_reused__new_value,
    wrong_component_reused__swapped,
    wrong_component_reused__value,
)
from reference.mistakes.data import (
    divides_by_feature_count,
    mean_taken_twice,
    missing_bias,
    missing_brackets_in_divisor,
    missing_brackets_in_divisor__of_the_two,
    missing_mean,
    missing_mean__and_the_two,
    only_last_sample_counts,
    only_last_sample_counts__undivided,
    row_column_broadcast,
    row_column_broadcast__summed,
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
from reference.mistakes.problems import table
from reference.mistakes.tools import along, gradient_in, using_globals, using_row_count
from reference.problems import LINE
from reference.regression import mse
from reference.slope import descend
from reference.types import Case, Function

_X, _y = noisy_line()

global_instead_of_argument = using_globals(X=_X, y=_y)
global_instead_of_argument__X = using_globals(X=_X)
global_instead_of_argument__y = using_globals(y=_y)
missing_input_factor = without_input_factor(
    lambda X, y, w0, eta, epochs: descend(lambda w: 2 * np.mean(X @ w - y), w0, eta, epochs)
)
global_instead_of_argument__rows = using_row_count(len(_y))
global_instead_of_argument__start = using_globals(w0=LINE.start)
stops_on_loss_change = on_steady_loss(lambda w, given: mse(w, given["X"], given["y"]))
stops_on_loss_value = on_small_loss(lambda w, given: mse(w, given["X"], given["y"]))


def cases() -> Iterator[Case]:
    yield *table(20, 2), np.array([-1.0, 2.5]), 0.1, 4
    yield *table(7, 2), np.array([4.0, -3.0]), 0.03, 5
    yield *table(5, 2), np.array([0.5, 3.0]), 0.2, 3


def cases_without_a_bias_column() -> Iterator[Case]:
    """With one, the bias's slope is also what a missing input factor gives."""
    X, y = table(6, 3)
    yield X[:, 1:], y, np.array([4.0, -3.0]), 0.1, 3


def cases_with_three_weights() -> Iterator[Case]:
    yield *table(8, 3), np.array([4.0, -3.0, 0.5]), 0.05, 3


def cases_only_for_integer_dtype() -> Iterator[Case]:
    yield *table(7, 2), np.array([4, -3]), 0.03, 5


def missing_bias__never_moved(solution: Function, **given: Any) -> Any:
    gradient = gradient_in(solution, given)
    return along(solution, given, lambda w: np.append(0, gradient(w)[1:]))


def _round_bowl(noise: float, start: list[float], eta: float) -> Case:
    """Its curvature is 2 in every direction, and its lowest loss is noise**2, at (3, -1)."""
    X = np.array([[1.0, 1.0], [1.0, -1.0]] * 2)
    return X, X @ [3, -1] + noise * np.array([1, 1, -1, -1]), np.array(start), eta, 4


def cases_that_diverge() -> Iterator[Case]:
    yield _round_bowl(1, [1.0, 2.0], 1.1)


def cases_only_for_stops_on_loss_change() -> Iterator[Case]:
    yield _round_bowl(1, [1.0, 2.0], 1.0)


def cases_only_for_stops_on_step_size() -> Iterator[Case]:
    yield _round_bowl(1, [1.0, 2.0], 1e-20)


def cases_only_for_stops_on_gradient() -> Iterator[Case]:
    yield _round_bowl(1, [3.0, -1.0], 0.1)


def cases_only_for_stops_on_loss_value() -> Iterator[Case]:
    yield _round_bowl(0, [3.0, -1.0], 0.1)
