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
    wrong_component_reused__swapped,
    wrong_component_reused__value,
)
from reference.mistakes.loops import (
    accumulator_not_reset,
    gradient_frozen_at_start,
    history_aliasing,
    history_aliasing__but_the_start,
    history_missing_start,
    history_shared_between_calls,
    integer_dtype,
    return_inside_loop,
    returns_last_point_only,
    start_recorded_twice,
)
from reference.mistakes.problems import bowl_gradient
from reference.mistakes.tools import using_globals
from reference.problems import RAVINE
from reference.types import Array, Case, Function, Gradient

global_instead_of_argument = using_globals(grad=RAVINE.gradient)
global_instead_of_argument__saddle = using_globals(
    grad=lambda w: np.array([2 * w[0], w[1] ** 3 - 2 * w[1]])
)
global_instead_of_argument__start = using_globals(w0=RAVINE.start)


def cases() -> Iterator[Case]:
    kicks = np.array([[1, 0.5], [-0.25, -1], [2, 0.75], [-1, 1.5], [0.5, -0.5]])
    yield bowl_gradient(6, 4, 6), np.array([-3.0, 3.0]), 0.05, kicks[:4].copy()
    yield bowl_gradient(2, -1, 5), np.array([1.5, 0.25]), 0.12, kicks[::-1].copy()


def cases_only_for_integer_dtype() -> Iterator[Case]:
    yield bowl_gradient(6, 4, 6), np.array([-3, 3]), 0.05, np.array([[1, 0.5], [-0.25, -1]])


def off_by_one_iterations(solution: Function, kicks: Array, **given: Any) -> Any:
    """Your steps are right, but there is one too few. There should be one for each row of kicks.

    Hint: pass a single kick, and trace by hand what is worked out and what is kept.
    """
    return solution(kicks=kicks[:-1], **given)


def off_by_one_iterations__from_one(solution: Function, kicks: Array, **given: Any) -> Any:
    return solution(kicks=kicks[1:], **given)


def kicks_ignored(solution: Function, kicks: Array, **given: Any) -> Any:
    """Your path is that of plain gradient descent. The kicks decide how many steps there are, but
    none of them is ever added.

    Hint: is the kicked point the one that you keep?
    """
    return solution(kicks=0 * kicks, **given)


def kick_scaled(solution: Function, kicks: Array, **given: Any) -> Any:
    """Your kicks are multiplied by the learning rate, or are subtracted. Each kick should be added
    to the point just as it is.

    Hint: where the gradient is 0, a step should be exactly its kick. Look at your brackets.
    """
    return solution(kicks=-given["eta"] * kicks, **given)


def kick_scaled__forwards(solution: Function, kicks: Array, **given: Any) -> Any:
    return solution(kicks=given["eta"] * kicks, **given)


def kick_scaled__subtracted(solution: Function, kicks: Array, **given: Any) -> Any:
    return solution(kicks=-kicks, **given)


def same_kick_every_step(solution: Function, kicks: Array, **given: Any) -> Any:
    """Every step gets the first kick. A push that is always the same is a drift, not noise.

    Hint: print the kick that each step uses.
    """
    return solution(kicks=kicks[[0] * len(kicks)], **given)


def kick_before_update(grad: Gradient, w0: Array, eta: float, kicks: Array) -> Any:
    """You add the kick first and take the gradient at the kicked point. The task takes the
    gradient where the step begins.

    Hint: look at the order of the two moves in the task, and then in your loop.
    """
    path = [w0]
    for kick in kicks:
        path.append(path[-1] + kick - eta * grad(path[-1] + kick))
    return path


def wrong_component_reused__of_the_kick(solution: Function, kicks: Array, **given: Any) -> Any:
    return solution(kicks=kicks[:, [0] * kicks.shape[1]], **given)


def non_simultaneous_update__kicked(grad: Gradient, w0: Array, eta: float, kicks: Array) -> Any:
    path = [w0]
    for kick in kicks:
        path.append(path[-1] * 1.0)
        for index in range(len(w0)):
            path[-1][index] += kick[index] - eta * grad(path[-1])[index]
    return path
