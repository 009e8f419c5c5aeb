"""Stopping rules in a descent that should take a fixed number of steps.

Students choose the tolerance, so each exercise tells the rules apart on cases in which only one of
them holds, whatever that is: a bounce between equal losses, a rate near 0, a start at the minimum.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from reference.mistakes.tools import Given, gradient_in, path_of
from reference.types import Function

_TOLERANCE = 1e-6


def _ending(solution: Function, given: Given, size: Callable[[Any, Any], Any]) -> list[Any]:
    path = path_of(solution, given)
    ends = (n for n in range(1, len(path)) if np.all(size(path[n - 1], path[n]) < _TOLERANCE))
    return path[: next(ends, len(path)) + 1]


def stops_on_step_size(solution: Function, **given: Any) -> Any:
    """Your run ends once a step is short. This task has no stopping rule, and asks for every step,
    however little it moves.

    Hint: what, besides the count of steps, can end your loop?
    """
    return _ending(solution, given, lambda old, new: abs(new - old))


def stops_on_gradient(solution: Function, **given: Any) -> Any:
    """Your run ends once the ground is flat. This task has no stopping rule, and asks for every
    step, however little it moves.

    Hint: what, besides the count of steps, can end your loop?
    """
    gradient = gradient_in(solution, given)
    return _ending(solution, given, lambda old, _: abs(gradient(old)))


def on_steady_loss(loss: Callable[[Any, Given], Any]) -> Function:
    def stops_on_loss_change(solution: Function, **given: Any) -> Any:
        """Your run ends once the loss hardly changes. This task has no stopping rule, and the loss
        also stays the same while a run bounces across the minimum.

        Hint: what, besides the count of steps, can end your loop?
        """
        return _ending(solution, given, lambda old, new: abs(loss(new, given) - loss(old, given)))

    return stops_on_loss_change


def on_small_loss(loss: Callable[[Any, Given], Any]) -> Function:
    def stops_on_loss_value(solution: Function, **given: Any) -> Any:
        """Your run ends once the loss is small. This task has no stopping rule, and a small loss
        need not be the lowest one.

        Hint: what, besides the count of steps, can end your loop?
        """
        return _ending(solution, given, lambda old, _: loss(old, given))

    return stops_on_loss_value
