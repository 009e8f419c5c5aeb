"""Mistakes in the loop of a descent, and in the path that it records."""

import collections
from typing import Any

import numpy as np

from reference.mistakes.tools import COUNT, START, along, changed, gradient_in, key_of, path_of
from reference.types import Function

_HISTORIES: dict[Function, list[Any]] = collections.defaultdict(list)


def gradient_frozen_at_start(solution: Function, **given: Any) -> Any:
    """Your first step is right, and every later one repeats it. The gradient is only ever taken at
    the start, so the path walks straight past the minimum.

    Hint: at which point, and how often, is the gradient worked out?
    """
    first = gradient_in(solution, given)(given[key_of(START, given)])
    return along(solution, given, lambda _: first)


def accumulator_not_reset(solution: Function, **given: Any) -> Any:
    """Your first step is right, but each later one still holds all earlier gradients in full. The
    path swings back and forth and never settles.

    Hint: look for a running total, and at what happens to it between one step and the next.
    """
    gradient, seen = gradient_in(solution, given), []

    def total(w: Any) -> Any:
        seen.append(gradient(w))
        return sum(seen)

    return along(solution, given, total)


def return_inside_loop(solution: Function, **given: Any) -> Any:
    """Your function makes one correct update and ends, however many are asked for. A return that
    is reached inside a loop ends the function on the spot.

    Hint: look at how far your return is indented.
    """
    if any(name in given for name in COUNT):
        return solution(**changed(given, COUNT, lambda count: min(count, 1)))
    return solution(**given)[:2]


def off_by_one_iterations(solution: Function, **given: Any) -> Any:
    """Your steps are right, but there is one too few or one too many. That is hard to see once a
    run has converged, and plain in a short one.

    Hint: ask for a single step, and trace by hand what is worked out and what is kept.
    """
    return solution(**changed(given, COUNT, lambda count: count - 1))


def off_by_one_iterations__more(solution: Function, **given: Any) -> Any:
    return solution(**changed(given, COUNT, lambda count: count + 1))


def history_missing_start(solution: Function, **given: Any) -> Any:
    """Your path holds every point but the first. In this course a path begins with the start, so
    it has one more point than there are steps.

    Hint: what does your path hold before the loop has run at all?
    """
    return solution(**given)[1:]


def start_recorded_twice(solution: Function, **given: Any) -> Any:
    """Your path begins with the start twice, and so runs one point behind. Each point is recorded
    before it is moved instead of after.

    Hint: look at the order of the lines in your loop.
    """
    path = path_of(solution, given)
    return path[:1] + path[:-1]


def returns_last_point_only(solution: Function, **given: Any) -> Any:
    """You return where the descent ends. The task asks for the path: all the points on the way.

    Hint: keep each point as you reach it.
    """
    return solution(**given)[-1]


def history_shared_between_calls(solution: Function, **given: Any) -> Any:
    """Each path that you return begins with the points of earlier calls. A list made outside the
    function, or as a default argument, is made once and then shared by every call.

    Hint: where is your list made?
    """
    _HISTORIES[solution] += path_of(solution, given)
    return _HISTORIES[solution]


def clipped_step(solution: Function, **given: Any) -> Any:
    """Your steps are right while they are small, but large ones are cut down. That hides a rate
    that is too large, and it is no longer plain gradient descent.

    Hint: the task asks for each step in full. Look for anything that limits a value.
    """
    gradient = gradient_in(solution, given)
    return along(solution, given, lambda w: np.clip(gradient(w), -100, 100))


def history_aliasing(solution: Function, **given: Any) -> Any:
    """The points of your path are all the same: the last one. The path holds one array many times,
    and that array is changed in place.

    Hint: putting an array in a list does not copy it, and `-=` does not make a new one.
    """
    path = path_of(solution, given)
    return [path[-1]] * len(path)


def history_aliasing__but_the_start(solution: Function, **given: Any) -> Any:
    return [given[key_of(START, given)], *history_aliasing(solution, **given)[1:]]


def integer_dtype(solution: Function, **given: Any) -> Any:
    """Your function works on floats, but not from a start of integers. An array keeps its type, so
    one made from integers refuses or drops the fractions that you store in it.

    Hint: print the dtype of each array that you write into.
    """
    path = np.array(solution(**given))
    return path.astype(np.asarray(given[key_of(START, given)]).dtype)
