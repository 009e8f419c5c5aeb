"""Mistakes that a descent can only make with several parameters."""

from typing import Any

import numpy as np

from reference.mistakes.tools import along, gradient_in, one_at_a_time, path_of
from reference.types import Function


def non_simultaneous_update(solution: Function, **given: Any) -> Any:
    """Your first parameter moves correctly, but the next one's slope is taken after that move. All
    parameters should move at once, by the gradient at the old point.

    Hint: is anything changed before the whole gradient is known? Two names can share one array.
    """
    gradient = gradient_in(solution, given)
    return along(solution, given, lambda w: one_at_a_time(gradient, w, given["eta"]))


def wrong_component_reused(solution: Function, **given: Any) -> Any:
    """One parameter is updated with another parameter's slope or value. This usually comes from a
    pasted line whose index was left as it was.

    Hint: read the indices in each update aloud, or update the whole array in one line.
    """
    return _picking(solution, given, values=[0, 1], slopes=[0, 0])


def wrong_component_reused__last(solution: Function, **given: Any) -> Any:
    return _picking(solution, given, values=[0, 1], slopes=[1, 1])


def wrong_component_reused__swapped(solution: Function, **given: Any) -> Any:
    return _picking(solution, given, values=[0, 1], slopes=[1, 0])


def wrong_component_reused__value(solution: Function, **given: Any) -> Any:
    return _picking(solution, given, values=[0, 0], slopes=[0, 1])


def wrong_component_reused__new_value(solution: Function, **given: Any) -> Any:
    gradient = gradient_in(solution, given)
    return along(solution, given, lambda w: (w - w[0]) / given["eta"] + np.cumsum(gradient(w)))


def history_aliasing__of_the_start(solution: Function, **given: Any) -> Any:
    path = path_of(solution, given)
    return [path[-1], *path[1:]]


def mutates_callers_start(solution: Function, **given: Any) -> Any:
    """Your function changes the array that it was given. Whoever calls it again with that start
    begins where the last run ended.

    Hint: `-=` changes an array in place, and neither `=` nor np.asarray makes a copy.
    """
    path = path_of(solution, given)
    given["w0"][...] = path[-1]
    return path


def _picking(solution: Function, given: Any, values: list[int], slopes: list[int]) -> Any:
    gradient = gradient_in(solution, given)
    return along(solution, given, lambda w: (w - w[values]) / given["eta"] + gradient(w)[slopes])
