from collections.abc import Iterator
from typing import Any

import numpy as np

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
from reference.mistakes.formulas import with_power_slip
from reference.mistakes.loops import (
    accumulator_not_reset,
    clipped_step,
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
from reference.mistakes.problems import bowl_gradient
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
from reference.mistakes.tools import using_globals
from reference.problems import VALLEY
from reference.types import Case, Function

_g = VALLEY.loss

global_instead_of_argument = using_globals(grad=VALLEY.gradient)
power_operator_slip = with_power_slip(lambda grad, w0, *_: grad(w0) ^ 2)
missing_abs = on_signed(lambda old, new, eta: max(old - new) / eta, keep=False)
missing_abs__of_any = on_signed(lambda old, new, eta: min(old - new) / eta, keep=False)
missing_abs__of_the_sum = on_signed(lambda old, new, eta: sum(old - new) / eta, keep=False)
stops_on_loss_change = on_loss_change(_g, keep=True)
stops_on_loss_change__unrecorded = on_loss_change(_g, keep=False)
stops_on_loss_value = on_loss_value(_g, after_the_update=False)
stops_on_loss_value__afterwards = on_loss_value(_g, after_the_update=True)
global_instead_of_argument__start = using_globals(w0=VALLEY.start)


def cases() -> Iterator[Case]:
    yield bowl_gradient(6, 4, 6), np.array([-3.0, 3.0]), 0.05, 1e-3, 4
    yield bowl_gradient(2, -1, 5), np.array([4.5, 6.25]), 0.12, 1e-3, 5
    yield bowl_gradient(0.5, 0.1, 0.2), np.array([5.0, -1.5]), 2.5, 1e-3, 3


def cases_that_converge() -> Iterator[Case]:
    for start, eta, eps in [
        ([-3.0, 3.0], 0.05, 0.1),
        ([6.0, -1.0], 0.02, 5),
        ([4.0, 6.0], 0.17, 0.02),
    ]:
        yield bowl_gradient(6, 4, 6), np.array(start), eta, eps, 60
    yield bowl_gradient(6, 4, 6), np.array([-3.0, 3.0]), 0.05, 30, 60


def cases_only_for_integer_dtype() -> Iterator[Case]:
    yield bowl_gradient(6, 4, 6), np.array([-3, 3]), 0.05, 1e-3, 4


def cases_of_large_steps() -> Iterator[Case]:
    yield bowl_gradient(6, 4, 6), np.array([-3.0, 3.0]), 0.3, 1e-3, 8


def stops_on_step_size(solution: Function, **given: Any) -> Any:
    """Your run stops when a step is short, but this task's rule looks at the gradient. A step is
    eta times as long, so with a small rate you stop while the ground is still steep.

    Hint: read again which quantity the task compares with eps.
    """
    return until(solution, given, lambda old, new: float(np.linalg.norm(new - old)), keep=False)


def stops_on_step_size__recorded(solution: Function, **given: Any) -> Any:
    return until(solution, given, lambda old, new: float(np.linalg.norm(new - old)), keep=True)


def stops_one_step_late(solution: Function, **given: Any) -> Any:
    """Your run makes one more update after the gradient has become small enough. The task tests
    the gradient before it is used.

    Hint: look at the order of the lines in your loop.
    """
    return by_gradient(solution, given, np.linalg.norm, keep=True)


def stops_one_step_late__at_the_start(solution: Function, **given: Any) -> Any:
    return until(solution, given, lambda _, new: float(np.linalg.norm(given["grad"](new))), True)


def wrong_norm(solution: Function, **given: Any) -> Any:
    """You measure the gradient by its largest entry, or by the sum of the entries' sizes. The task
    asks for its Euclidean length, which lies between the two.

    Hint: what is the length of (3, 4), and what does your code make of it?
    """
    return by_gradient(solution, given, lambda gradient: max(abs(gradient)))


def wrong_norm__sum(solution: Function, **given: Any) -> Any:
    return by_gradient(solution, given, lambda gradient: sum(abs(gradient)))


def power_operator_slip__star(solution: Function, **given: Any) -> Any:
    return by_gradient(solution, given, lambda gradient: np.sqrt(np.sum(gradient * 2)))


def power_operator_slip__star_in_the_root(solution: Function, **given: Any) -> Any:
    return by_gradient(solution, given, lambda gradient: np.sum(gradient**2) * 0.5)


def returns_previous_point__but_the_start(solution: Function, **given: Any) -> Any:
    path = returns_previous_point(solution, **given)
    return path if len(path) else [given["w0"]]
