from collections.abc import Iterator
from typing import Any

from reference.mistakes import loops
from reference.mistakes.anywhere import (
    factor_two_mismatch,
    factor_two_mismatch__half,
    learning_rate_applied_twice,
    learning_rate_argument_ignored,
    learning_rate_omitted,
    nothing_returned,
    wrong_sign,
)
from reference.mistakes.loops import (
    off_by_one_iterations,
    off_by_one_iterations__more,
    return_inside_loop,
)
from reference.mistakes.tools import using_globals
from reference.problems import tilted_well
from reference.slope import descend
from reference.types import Array, Case, Curve, Function

_well, _slope = tilted_well(0)

global_instead_of_argument = using_globals(f=_well, df=_slope)
global_instead_of_argument__f = using_globals(f=_well)
global_instead_of_argument__df = using_globals(df=_slope)
global_instead_of_argument__tilted = using_globals(f=tilted_well(1)[0])


def cases() -> Iterator[Case]:
    yield *tilted_well(1), [0.5], 0.03, 1
    yield *tilted_well(1), [0.6, 1.3, -0.7, 1.9], 0.02, 4
    yield *tilted_well(-1.5), [-1.4, -1.9, 0.4, -0.9], 0.035, 6
    yield *tilted_well(1), [1.0, 0.0, 2.0], 0.02, 4
    yield *tilted_well(-2), [-1.3, 0.1], 0.015, 25


def cases_only_for_integer_dtype() -> Iterator[Case]:
    yield *tilted_well(1), [1, 0, 2], 0.02, 4


def _ends(solution: Function, starts: Any, **given: Any) -> list[Any]:
    return [solution(starts=[start], **given) for start in starts]


def return_inside_loop__of_the_starts(solution: Function, **given: Any) -> Any:
    return _ends(solution, **given)[0]


def return_inside_loop__of_both(solution: Function, **given: Any) -> Any:
    return _ends(solution, **given | {"steps": 1})[0]


def gradient_frozen_at_start(f: Curve, df: Curve, starts: Array, eta: float, steps: int) -> Any:
    """In each run your first step is right, and every later one repeats it. The slope is only ever
    taken at the start, so the run walks straight past the minimum.

    Hint: at which point, and how often, is the slope worked out?
    """
    return min((start - steps * eta * df(start) for start in starts), key=f)


def returns_the_value(solution: Function, **given: Any) -> Any:
    """You return the lowest value of f. The task asks for the point at which f has that value.

    Hint: keep both as you go, and look at which one follows your return.
    """
    return given["f"](solution(**given))


def returns_the_start(solution: Function, **given: Any) -> Any:
    """You find the best run, but return where it began. The task asks for where it ended.

    Hint: look at what you store when a run beats the best one so far.
    """
    return given["starts"][_ends(solution, **given).index(solution(**given))]


def wrong_end_chosen(solution: Function, **given: Any) -> Any:
    """Each of your runs ends in the right place, but you return the wrong one of those ends. The
    one that is wanted is the end at which f is lowest.

    Hint: print each end with the number that you compare, and with the best one so far.
    """
    return max(_ends(solution, **given), key=given["f"])


def wrong_end_chosen__leftmost(solution: Function, **given: Any) -> Any:
    return min(_ends(solution, **given))


def wrong_end_chosen__last(solution: Function, **given: Any) -> Any:
    return _ends(solution, **given)[-1]


def wrong_end_chosen__by_its_start(solution: Function, **given: Any) -> Any:
    return solution(**given | {"starts": [min(given["starts"], key=given["f"])]})


def integer_dtype(solution: Function, **given: Any) -> Any:
    """Your function works on floats, but not on starts that are integers. An array keeps its type,
    so one made from integers refuses or drops the fractions that you store in it.

    Hint: print the dtype of each array that you write into.
    """
    return type(given["starts"][0])(solution(**given))


def mutates_callers_start(solution: Function, **given: Any) -> Any:
    """Your function changes the list of starts that it was given. Whoever uses that list again
    begins where your runs ended.

    Hint: where do you store each new point?
    """
    best = solution(**given)
    given["starts"][:] = _ends(solution, **given)
    return best


def accumulator_not_reset(f: Curve, df: Curve, starts: Array, eta: float, steps: int) -> Any:
    """In each run your first step is right, but each later one still holds all earlier slopes in
    full. The run swings back and forth and never settles.

    Hint: look for a running total, and at what happens to it between one step and the next.
    """
    given = {"df": df, "eta": eta, "steps": steps}
    return min((loops.accumulator_not_reset(descend, x0=x, **given)[-1] for x in starts), key=f)


def accumulator_not_reset__between_runs(solution: Function, **given: Any) -> Any:
    return loops.accumulator_not_reset(solution, **given)
