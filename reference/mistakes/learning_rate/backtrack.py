from collections.abc import Iterator
from typing import Any

from reference.mistakes.anywhere import learning_rate_argument_ignored, nothing_returned
from reference.mistakes.formulas import with_power_slip
from reference.mistakes.problems import parabola_slope
from reference.mistakes.tools import using_globals
from reference.problems import LECTURE_CURVE
from reference.types import Case, Curve, Function

global_instead_of_argument = using_globals(f=LECTURE_CURVE.curve, df=LECTURE_CURVE.slope)
global_instead_of_argument__f = using_globals(f=LECTURE_CURVE.curve)
global_instead_of_argument__df = using_globals(df=LECTURE_CURVE.slope)
power_operator_slip = with_power_slip(
    lambda f, df, x, eta: next(r for k in range(30) if f(x - (r := eta / (2 ^ k)) * df(x)) < f(x))
)
power_operator_slip__unbracketed = with_power_slip(lambda f, df, x, eta: eta / 2 ^ 0)


def cases() -> Iterator[Case]:
    for curvature, x, eta in [(0.2, 3.0, 0.6), (5, -4.0, 0.7), (0.5, 6.0, 23.0), (9, 2.5, 1.3)]:
        yield _case(curvature, x, eta)
    yield _case(0.6, -3.0, 7.0)


def cases_of_many_rates() -> Iterator[Case]:
    for halvings in (12, 29, 30, 36):
        yield _case(2, 3.0, 0.7 * 2**halvings)


def cases_with_a_tie() -> Iterator[Case]:
    yield _case(2, 3.5, 1.0)


def cases_with_the_slope_turned() -> Iterator[Case]:
    yield (lambda x: x**2), parabola_slope(-2, 0), 3.0, 0.3


def _case(curvature: float, x: float, eta: float) -> Case:
    return (lambda x: curvature * (x - 1.5) ** 2 / 2), parabola_slope(curvature, 1.5), x, eta


def _trying(count: int, f: Curve, df: Curve, x: float, eta: float) -> float:
    rates = (eta / 2**halvings for halvings in range(count))
    return next((rate for rate in rates if f(x - rate * df(x)) < f(x)), 0)


def wrong_sign(f: Curve, df: Curve, x: float, eta: float) -> float:
    """You accept a step that makes f higher, or you try your steps uphill. The rate that is wanted
    is the first one whose step makes f lower.

    Hint: the slope points uphill. Check the sign of your trial step, and which way you compare.
    """
    return _trying(30, lambda at: -f(at), df, x, eta)


def wrong_sign__of_the_step(f: Curve, df: Curve, x: float, eta: float) -> float:
    return _trying(30, f, lambda at: -df(at), x, eta)


def no_rate_accepted(f: Curve, df: Curve, x: float, eta: float) -> float:
    """You return 0 even when the first rate lowers f. Your test is never true, or its result is
    never returned.

    Hint: print the two values that you compare, for each rate.
    """
    return 0


def tie_accepted(f: Curve, df: Curve, x: float, eta: float) -> float:
    """You accept a step that leaves f exactly as it was. Such a step can jump back and forth for
    ever without getting anywhere.

    Hint: what does your comparison say when its two sides are equal?
    """
    return _trying(30, lambda at: f(at) + 1e-9 * (at == x), df, x, eta)


def learning_rate_omitted(f: Curve, df: Curve, x: float, eta: float) -> float:
    """Your trial step is the whole slope, whichever rate you are trying. Halving the rate then
    changes nothing about the test.

    Hint: find the line that makes the trial point. What is missing from it?
    """
    return eta if f(x - df(x)) < f(x) else 0


def off_by_one_iterations(f: Curve, df: Curve, x: float, eta: float) -> float:
    """You try one rate too few or one too many before giving up. There should be thirty, and eta
    itself is the first of them.

    Hint: count the rates that your loop tries if none of them works.
    """
    return _trying(29, f, df, x, eta)


def off_by_one_iterations__more(f: Curve, df: Curve, x: float, eta: float) -> float:
    return _trying(31, f, df, x, eta)


def no_iteration_cap(f: Curve, df: Curve, x: float, eta: float) -> float:
    """You go on halving for as long as it takes. At a minimum no step helps, so the search needs a
    limit.

    Hint: there are two reasons to stop. Is your count of rates kept, and is it tested?
    """
    return _trying(100, f, df, x, eta)


def nothing_returned_at_cap(solution: Function, **given: Any) -> Any:
    """Your function is right when a rate works, but hands back None when none does. Its only
    return is inside the test.

    Hint: follow what happens after the last round of your loop.
    """
    return solution(**given) or None


def first_rate_skipped(solution: Function, eta: float, **given: Any) -> Any:
    """You halve the rate before you have tried it. If eta itself lowers f, it is the answer.

    Hint: look at the order of the lines in your loop.
    """
    return solution(eta=eta / 2, **given)


def returns_the_point(solution: Function, **given: Any) -> Any:
    """You return the point that the step reaches. The task asks for the rate that took you there.

    Hint: look at what follows your return.
    """
    return given["x"] - solution(**given) * given["df"](given["x"])


def return_inside_loop(f: Curve, df: Curve, x: float, eta: float) -> float:
    """Your function tries one rate and ends, whether or not that rate helps. A return that is
    reached inside a loop ends the function on the spot.

    Hint: look at how far your last return is indented.
    """
    return _trying(1, f, df, x, eta)


def return_inside_loop__halved(f: Curve, df: Curve, x: float, eta: float) -> float:
    return _trying(1, f, df, x, eta) or eta / 2
