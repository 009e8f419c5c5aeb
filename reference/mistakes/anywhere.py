"""Mistakes of sign, scale and name, which single values and whole descents share."""

from typing import Any

from reference.mistakes.tools import scaled
from reference.types import Function


def nothing_returned(solution: Function, **given: Any) -> None:
    """Your function hands back None. A result that is only printed or stored in a local variable
    is lost when the function ends.

    Hint: look at its last line, and at how far that line is indented.
    """


def wrong_sign(solution: Function, **given: Any) -> Any:
    """The size is right, but the direction is the opposite of what it should be. A descent with
    this sign climbs the loss instead of lowering it.

    Hint: the gradient points uphill. At each minus sign, ask what is taken away from what.
    """
    return scaled(solution, given, -1)


def factor_two_mismatch(solution: Function, **given: Any) -> Any:
    """Your values, or your steps, are exactly twice or half what this task asks for. Books differ
    on where the factor 2 goes, so each task fixes one convention.

    Hint: compare your formula with the task's, and follow every 2 and every 1/2.
    """
    return scaled(solution, given, 2)


def factor_two_mismatch__half(solution: Function, **given: Any) -> Any:
    return scaled(solution, given, 0.5)


def learning_rate_omitted(solution: Function, **given: Any) -> Any:
    """Each step is the whole gradient, as if the learning rate were 1. Such steps are usually far
    too long, and changing eta changes nothing.

    Hint: find the line that moves the point. Which argument is missing from it?
    """
    return solution(**given | {"eta": 1})


def learning_rate_argument_ignored(solution: Function, unknown: float = 0.1, **given: Any) -> Any:
    """Your function uses one fixed learning rate, whatever is passed as eta. It is right for that
    rate and for no other.

    Hint: look for a number, or a variable from outside the function, where the rate belongs.
    """
    return solution(**given | {"eta": unknown})


def learning_rate_applied_twice(solution: Function, **given: Any) -> Any:
    """Your steps are multiplied by the learning rate twice. With a rate below 1 they come out far
    too short.

    Hint: follow the gradient from where it is worked out to where the point moves.
    """
    return scaled(solution, given, given["eta"])
