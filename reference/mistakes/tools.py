"""Ways to bend any of the course's solutions, whatever it calls its arguments."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from reference.types import Function

Given = dict[str, Any]

START = ("x0", "w0", "weight", "params")
COUNT = ("steps", "epochs", "max_iter")
GRADIENT = ("df", "grad")
TOLERANCE = ("eps", "precision")


def key_of(names: tuple[str, ...], given: Given) -> str:
    return next(name for name in names if name in given)


def changed(given: Given, names: tuple[str, ...], change: Callable[[Any], Any]) -> Given:
    key = key_of(names, given)
    return given | {key: change(given[key])}


def scaled(solution: Function, given: Given, factor: float) -> Any:
    """With every gradient too large by this factor: a descent's steps, or else the result."""
    if "eta" in given:
        return solution(**given | {"eta": factor * given["eta"]})
    result = solution(**given)
    if isinstance(result, dict):
        return {key: factor * value for key, value in result.items()}
    return factor * result


def gradient_in(solution: Function, given: Given) -> Function:
    """The gradient that a descent follows. If none is passed in, one step at rate 1 shows it."""
    if any(name in given for name in GRADIENT):
        passed: Function = given[key_of(GRADIENT, given)]
        return passed
    one_step = changed(given, COUNT, lambda _: 1) | {"eta": 1}
    return lambda w: w - solution(**changed(one_step, START, lambda _: w))[1]


def along(solution: Function, given: Given, direction: Function) -> Any:
    """The descent, with `direction` in the place of its gradient."""
    if any(name in given for name in GRADIENT):
        return solution(**changed(given, GRADIENT, lambda _: direction))
    steps = range(given[key_of(COUNT, given)])
    start = given[key_of(START, given)]
    return list(
        itertools.accumulate(steps, lambda w, _: w - given["eta"] * direction(w), initial=start)
    )


def path_of(solution: Function, given: Given) -> list[Any]:
    return list(np.array(solution(**given), dtype=float))


def using_globals(**notebook: Any) -> Function:
    """Makes the mistake of reading these, the notebook's own, in the place of the arguments."""

    def global_instead_of_argument(solution: Function, **given: Any) -> Any:
        """Your function uses a function, data or a number from outside, instead of what is passed
        in. It works on the example that this belongs to, and on no other problem.

        Hint: check each name in your function against the list of its parameters.
        """
        return solution(**given | notebook)

    return global_instead_of_argument


def using_own_global(name: str, usual: float) -> Function:
    """Makes the mistake of reading a number of the student's in the place of this argument."""

    def global_instead_of_argument(solution: Function, unknown: float = usual, **given: Any) -> Any:
        return solution(**given | {name: unknown})

    return global_instead_of_argument


def using_row_count(rows: int) -> Function:
    """Makes the mistake of dividing by the number of rows that the notebook's data has."""

    def global_instead_of_argument(solution: Function, **given: Any) -> Any:
        return scaled(solution, given, len(given["y"]) / rows)

    return global_instead_of_argument


def one_at_a_time(gradient: Function, w: Any, eta: float) -> Any:
    """What stands in for the gradient if each parameter moves before the next slope is taken."""
    moved = np.array(w, dtype=float)
    for index in range(len(w)):
        moved[index] -= eta * gradient(moved)[index]
    return (w - moved) / eta
