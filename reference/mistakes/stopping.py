"""Mistakes in deciding when a descent is done."""

from collections.abc import Callable
from typing import Any

from reference.mistakes.tools import TOLERANCE, Given, changed, gradient_in, key_of, path_of
from reference.types import Function


def until(solution: Function, given: Given, size: Callable[[Any, Any], float], keep: bool) -> Any:
    """Stops when `size(point, next point)` is below the tolerance. It may `keep` the next point."""
    path = path_of(solution, changed(given, TOLERANCE, lambda _: 0))
    for step in range(len(path) - 1):
        if size(path[step], path[step + 1]) < given[key_of(TOLERANCE, given)]:
            return path[: step + 1 + keep]
    return path


def by_gradient(solution: Function, given: Given, size: Function, keep: bool = False) -> Any:
    gradient = gradient_in(solution, given)
    return until(solution, given, lambda point, _: size(gradient(point)), keep)


def no_iteration_cap(solution: Function, **given: Any) -> Any:
    """Your run goes on until it converges, whatever max_iter says. With a rate that never
    converges, it would never end.

    Hint: there are two reasons to stop. Is your count of updates kept, and is it tested?
    """
    return solution(**given | {"max_iter": 3000})


def nothing_returned_at_cap(solution: Function, **given: Any) -> Any:
    """Your function is right when it finishes early, but hands back None when it reaches its
    limit. Its only return is inside the test for being done.

    Hint: follow what happens after the last round of your loop.
    """
    path = solution(**given)
    return None if len(path) > given["max_iter"] else path


def tolerance_ignored(solution: Function, **given: Any) -> Any:
    """Your run always makes max_iter updates, even long after it has converged. The test that
    should end it early is missing, or is never true.

    Hint: print what you compare with the tolerance in each round, and see what happens next.
    """
    return solution(**changed(given, TOLERANCE, lambda _: 0))


def squared_norm_vs_tolerance(solution: Function, **given: Any) -> Any:
    """You compare a squared length with the tolerance. Squares of small numbers are much smaller
    still, so your run stops too early.

    Hint: what is the length of (3, 4), and what does your code make of it?
    """
    return solution(**changed(given, TOLERANCE, lambda tolerance: tolerance**0.5))


def returns_previous_point(solution: Function, **given: Any) -> Any:
    """When the tolerance ends your run, the last point is missing from the path. The loop is left
    before that point has been stored.

    Hint: look at the order of updating, recording and testing in the task, and then in your loop.
    """
    path = solution(**given)
    return path if len(path) > given["max_iter"] else path[:-1]


def on_loss_change(loss: Function, *, keep: bool) -> Function:
    def stops_on_loss_change(solution: Function, **given: Any) -> Any:
        """Your run stops when the loss hardly changes, which is not this task's rule. With a small
        rate, the loss changes little even far from the minimum.

        Hint: read again which quantity the task compares with the tolerance.
        """
        return until(solution, given, lambda old, new: abs(loss(new) - loss(old)), keep)

    return stops_on_loss_change


def on_loss_value(loss: Function, *, after_the_update: bool) -> Function:
    def stops_on_loss_value(solution: Function, **given: Any) -> Any:
        """Your run waits for the loss itself to fall below the tolerance. The lowest loss need not
        be near 0, so that can come far too soon, or never.

        Hint: read again which quantity the task compares with the tolerance.
        """
        late = after_the_update
        return until(solution, given, lambda old, new: loss(new if late else old), keep=late)

    return stops_on_loss_value


def on_signed(size: Callable[[Any, Any, float], float], *, keep: bool) -> Function:
    """`size` takes the point, the next point and the rate."""

    def missing_abs(solution: Function, **given: Any) -> Any:
        """You compare a number that can be negative with the tolerance. Any negative number passes
        that test, so from one side of the minimum your run stops at once.

        Hint: try a start on each side of the minimum, and print what you compare.
        """
        return until(solution, given, lambda old, new: size(old, new, given["eta"]), keep)

    return missing_abs
