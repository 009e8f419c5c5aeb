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
    wrong_component_reused,
    wrong_component_reused__last,
    wrong_component_reused__swapped,
)
from reference.mistakes.early_stops import on_steady_loss, stops_on_gradient, stops_on_step_size
from reference.mistakes.loops import accumulator_not_reset as _summing
from reference.mistakes.loops import (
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
from reference.mistakes.tools import scaled, using_globals
from reference.problems import RAVINE
from reference.types import Array, Case, Function, Gradient

global_instead_of_argument = using_globals(grad=RAVINE.gradient)
global_instead_of_argument__start = using_globals(w0=RAVINE.start)
stops_on_loss_change = on_steady_loss(lambda w, _: RAVINE.loss(w))


def cases() -> Iterator[Case]:
    yield bowl_gradient(6, 4, 6), np.array([-3.0, 3.0]), 0.05, 0.8, 4
    yield bowl_gradient(2, -1, 5), np.array([4.5, 6.25]), 0.12, 0.3, 5
    yield bowl_gradient(0.5, 0.1, 0.2), np.array([5.0, -1.5]), 2.5, 0.6, 3


def cases_only_for_integer_dtype() -> Iterator[Case]:
    yield bowl_gradient(6, 4, 6), np.array([-3, 3]), 0.05, 0.8, 4


def velocity_not_kept(solution: Function, **given: Any) -> Any:
    """Your path is that of plain gradient descent, whatever beta is. The velocity is back at 0
    each time that it is used.

    Hint: where is the velocity set to 0, and is its new value kept for the next round?
    """
    return solution(**given | {"beta": 0})


def momentum_convention_mixed(solution: Function, **given: Any) -> Any:
    """Your steps are off by the factor 1 - beta. Some books weight the gradient by it to make the
    velocity an average, and this task does not.

    Hint: compare your update of the velocity with the task's, term by term.
    """
    return scaled(solution, given, 1 - given["beta"])


def momentum_convention_mixed__divided(solution: Function, **given: Any) -> Any:
    return scaled(solution, given, 1 / (1 - given["beta"]))


def accumulator_not_reset(solution: Function, **given: Any) -> Any:
    """Your velocity holds all earlier gradients in full, as if beta were 1. With no friction, the
    path swings back and forth and never settles.

    Hint: what should happen to the old velocity before the new gradient joins it?
    """
    return solution(**given | {"beta": 1})


def beta_argument_ignored(solution: Function, unknown: float = 0.9, **given: Any) -> Any:
    """Your function uses one fixed beta, whatever is passed in. It is right for that value and for
    no other.

    Hint: look for a number, or a variable from outside the function, where beta belongs.
    """
    return solution(**given | {"beta": unknown})


def beta_on_the_gradient(solution: Function, **given: Any) -> Any:
    """In your velocity, beta multiplies the new gradient. It should only wear down the old
    velocity.

    Hint: with beta = 0 you should get plain descent. What do you get?
    """
    return scaled(solution, given | {"beta": 1}, given["beta"])


def beta_on_the_gradient__as_well(solution: Function, **given: Any) -> Any:
    return scaled(solution, given, given["beta"])


def moves_by_old_velocity(grad: Gradient, w0: Array, eta: float, beta: float, steps: int) -> Any:
    """Your first step goes nowhere, and each later one uses the velocity from the round before.
    The point is moved before the velocity has been brought up to date.

    Hint: look at the order of the two updates in the task, and then in your loop.
    """
    path, velocity = [w0], 0.0 * w0
    for _ in range(steps):
        path.append(path[-1] - eta * velocity)
        velocity = beta * velocity + grad(path[-2])
    return path


def accumulator_not_reset__before_the_velocity(solution: Function, **given: Any) -> Any:
    return _summing(solution, **given)


def wrong_component_reused__of_the_velocity(
    grad: Gradient, w0: Array, eta: float, beta: float, steps: int
) -> Any:
    path, velocity = [w0], 0.0 * w0
    for _ in range(steps):
        velocity = beta * velocity[0] + grad(path[-1])
        path.append(path[-1] - eta * velocity)
    return path


def non_simultaneous_update(grad: Gradient, w0: Array, eta: float, beta: float, steps: int) -> Any:
    """Your first parameter moves correctly, but the next one's slope is taken after that move. All
    parameters should move at once, by the gradient at the old point.

    Hint: is anything changed before the whole gradient is known? Two names can share one array.
    """
    path, velocity = [w0], 0.0 * w0
    for _ in range(steps):
        path.append(path[-1] * 1.0)
        for index in range(len(w0)):
            velocity[index] = beta * velocity[index] + grad(path[-1])[index]
            path[-1][index] -= eta * velocity[index]
    return path


def cases_that_diverge() -> Iterator[Case]:
    yield (lambda w: 2 * np.asarray(w)), np.array([4.0, 1.0]), 1.1, 0.0, 4


def cases_only_for_stops_on_loss_change() -> Iterator[Case]:
    yield (lambda w: 2 * np.asarray(w)), np.array([4.0, 1.0]), 1.0, 0.0, 4


def cases_only_for_stops_on_step_size() -> Iterator[Case]:
    yield bowl_gradient(6, 4, 6), np.array([-3.0, 3.0]), 1e-20, 0.8, 4


def cases_only_for_stops_on_gradient() -> Iterator[Case]:
    yield bowl_gradient(6, 4, 6), np.array([1.0, 2.0]), 0.05, 0.8, 4
