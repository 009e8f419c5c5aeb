import functools
import itertools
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
    yield *tilted_well(-2), [-1.3, 0.1], 0.015, 25
    yield *tilted_well(-1.5), [-1.4, -1.9, 0.4, -0.9], 0.035, 6
    yield *tilted_well(1), [1.0, 0.0, 2.0], 0.02, 4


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


def history_shared_between_calls(solution: Function, **given: Any) -> Any:
    """You choose among the ends of earlier calls too. A list made outside the function, or as a
    default argument, is made once and then shared by every call.

    Hint: where is your list of ends, or your best one so far, made?
    """
    return min(_ends(solution, **given) + _earlier_ends(solution), key=given["f"])


@functools.cache
def _earlier_ends(solution: Function) -> list[Any]:
    """Those of the visible test, and of the cases. No case has a better end in a later one."""
    earlier = [(*tilted_well(1), [1, 0, 2], 0.02, 100), *cases()]
    return [solution(f, df, [x], *rest) for f, df, starts, *rest in earlier for x in starts]


def no_iteration_cap(solution: Function, **given: Any) -> Any:
    """Each of your runs goes on until it has settled, whatever steps says. With a rate that never
    settles, it would never end.

    Hint: is your count of steps kept, and is it tested?
    """
    return solution(**given | {"steps": 300})


def _stopping(is_done: Function, given: Any) -> Any:
    """Each run ends before the first step of which `is_done(point, next point)` holds."""
    paths = (descend(given["df"], x, given["eta"], given["steps"]) for x in given["starts"])
    ends = (next((a for a, b in itertools.pairwise(it) if is_done(a, b)), it[-1]) for it in paths)
    return min(ends, key=given["f"])


def missing_abs(solution: Function, **given: Any) -> Any:
    """Your runs end as soon as a slope or a step is negative, as any negative number is below a
    tolerance. This task has no stopping rule at all.

    Hint: what, besides the count of steps, can end a run?
    """
    return _stopping(lambda old, new: new > old, given)


def missing_abs__turned(solution: Function, **given: Any) -> Any:
    return _stopping(lambda old, new: new < old, given)


def stops_on_loss_value(solution: Function, **given: Any) -> Any:
    """A run of yours ends once f is small. This task has no stopping rule, and a small or negative
    value need not be the lowest one.

    Hint: what, besides the count of steps, can end a run?
    """
    return _stopping(lambda old, _: given["f"](old) < 1e-6, given)


def stops_on_loss_change(solution: Function, f: Curve, **given: Any) -> Any:
    """A run of yours ends once f hardly changes. This task has no stopping rule, and f also stays
    the same while a run creeps off a hill or bounces across a valley.

    Hint: what, besides the count of steps, can end a run?
    """
    return _stopping(lambda old, new: abs(f(new) - f(old)) < 1e-4, given | {"f": f})


def stops_on_step_size(solution: Function, **given: Any) -> Any:
    """A run of yours ends once a step is short. This task has no stopping rule, and steps are also
    short while a run creeps off a hill.

    Hint: what, besides the count of steps, can end a run?
    """
    return _stopping(lambda old, new: abs(new - old) < 1e-3, given)


def stops_on_gradient(solution: Function, **given: Any) -> Any:
    """A run of yours ends once the ground is flat. This task has no stopping rule, and the top of
    a hill is flat too.

    Hint: what, besides the count of steps, can end a run?
    """
    return _stopping(lambda old, _: abs(given["df"](old)) < 0.05, given)


def _bowl(curvature: float, lift: float, start: float, eta: float, steps: int) -> Case:
    return (lambda x: curvature * x * x / 2 + lift), (lambda x: curvature * x), [start], eta, steps


def cases_that_diverge() -> Iterator[Case]:
    yield _bowl(2, 5, 1.0, 1.1, 4)


def cases_only_for_stops_on_loss_value() -> Iterator[Case]:
    yield _bowl(2, -50, 1.0, 1.1, 4)


def cases_only_for_stops_on_loss_change() -> Iterator[Case]:
    yield _bowl(2, 5, 1.0, 1.0, 3)
    yield _bowl(2, 5, 1.0, 1.0, 4)


def cases_only_for_stops_on_step_size() -> Iterator[Case]:
    """It creeps off a hill by tiny steps, although the slope is not small."""
    yield (lambda x: 5 - x * x), (lambda x: -1e12 * x), [1e-12], 1e-12, 40


def cases_only_for_stops_on_gradient() -> Iterator[Case]:
    yield _bowl(1e-12, 5, 3.0, 2e11, 4)
