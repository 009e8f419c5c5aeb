from collections.abc import Iterator
from typing import Any

import numpy as np

from reference.mistakes.anywhere import (
    factor_two_mismatch,
    factor_two_mismatch__half,
    nothing_returned,
    wrong_sign,
)
from reference.mistakes.loops import history_shared_between_calls
from reference.mistakes.tools import using_globals
from reference.problems import VALLEY
from reference.types import Array, Case, Function, Loss

global_instead_of_argument = using_globals(g=VALLEY.loss)
global_instead_of_argument__point = using_globals(w=VALLEY.start)


def cases() -> Iterator[Case]:
    yield _waves(), np.array([0.5, 1.25]), 0.4
    yield _waves(), np.array([-3.0, 2.0]), 0.25


def cases_only_for_integer_dtype() -> Iterator[Case]:
    yield _waves(), np.array([-3, 2]), 0.25


def _waves() -> Loss:
    return lambda w: float(5 * np.sin(np.ravel(w) @ [1, 2]) + np.prod(w) * np.ravel(w)[0])


def forward_difference(g: Loss, w: Array, h: float) -> Array:
    """You nudge each parameter one way only, and compare with the point itself. The task asks for
    a central difference, which is far more accurate for the same h.

    Hint: at which two points does the task's formula evaluate g?
    """
    return np.array([(g(w + nudge) - g(w)) / h for nudge in h * np.eye(len(w))])


def forward_difference__backward(g: Loss, w: Array, h: float) -> Array:
    return forward_difference(g, w, -h)


def forward_difference__nudged_back(g: Loss, w: Array, h: float) -> Array:
    return forward_difference(g, w, h) / 2


def missing_brackets_in_divisor(solution: Function, **given: Any) -> Any:
    """You multiply by h where you meant to divide by it. Python reads a / 2 * h from left to
    right, as (a / 2) * h.

    Hint: put brackets around the whole divisor.
    """
    return solution(**given) * given["h"] ** 2


def h_ignored(solution: Function, g: Loss, w: Array, h: float) -> Any:
    """You nudge by a tiny fixed amount, whatever is passed as h. On a curved loss, the result
    should depend on h.

    Hint: look for a number where h belongs.
    """
    return solution(g, w, 1e-5)


def nudge_not_undone(g: Loss, w: Array, h: float) -> Array:
    """Your first slope is right, but the later ones are measured at a point that has moved. A
    nudge is still there when the next parameter has its turn.

    Hint: print the two points that you pass to g, for each parameter.
    """
    return _leaving(-h, g, w, h)


def nudge_not_undone__on_both_sides(g: Loss, w: Array, h: float) -> Array:
    return np.array([(g(w + nudge) - g(w - nudge)) / (2 * h) for nudge in h * np.tri(len(w))])


def integer_dtype(solution: Function, g: Loss, w: Array, h: float) -> Any:
    """Your function works on floats, but not on a point of integers. An array keeps its type, so
    one made from integers refuses or drops the fractions that you store in it.

    Hint: print the dtype of each array that you write into.
    """
    return solution(g, w, h).astype(w.dtype)


def mutates_callers_start(solution: Function, g: Loss, w: Array, h: float) -> Any:
    """Your function leaves the point that it was given changed. Whoever uses that point next gets
    a different one than they think.

    Hint: neither `=` nor np.asarray makes a copy of an array.
    """
    gradient = solution(g, w, h)
    w[-1] -= h
    return gradient


def return_inside_loop(solution: Function, **given: Any) -> Any:
    """Your first slope is right, but the others are never measured. A return that is reached
    inside a loop ends the function on the spot.

    Hint: look at how far your return is indented.
    """
    return solution(**given)[:1]


def return_inside_loop__among_zeros(solution: Function, **given: Any) -> Any:
    return solution(**given) * np.eye(len(given["w"]))[0]


def wrong_component_reused(solution: Function, **given: Any) -> Any:
    """Every entry of your gradient is the slope along one and the same parameter. The nudge stays
    in one place while the loop moves on.

    Hint: print the two points that you pass to g, for each parameter.
    """
    return solution(**given)[[0] * len(given["w"])]


def _leaving(rest: float, g: Loss, w: Array, h: float) -> Array:
    points = w + rest * np.tri(len(w), k=-1)
    nudges = h * np.eye(len(w))
    return np.array([(g(p + n) - g(p - n)) / (2 * h) for p, n in zip(points, nudges, strict=True)])
