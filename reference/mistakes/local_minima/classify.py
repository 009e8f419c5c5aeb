from collections.abc import Iterator
from typing import Any

from reference.mistakes.anywhere import nothing_returned
from reference.mistakes.tools import using_globals
from reference.problems import tilted_well
from reference.types import Case, Curve, Function

global_instead_of_argument = using_globals(f=tilted_well(0)[0])
global_instead_of_argument__tilted = using_globals(f=tilted_well(1)[0])


def cases() -> Iterator[Case]:
    for sign in (1, -1):
        for exponent, centre in [(2, 0), (3, 0), (2, 3.0), (3, -3.0), (4, 2**0.5), (3, 2**0.5)]:
            yield _power(sign, exponent, centre), centre, 0.1


def cases_of_a_wide_look() -> Iterator[Case]:
    for h in (0.02, 1, 2.5):
        yield (lambda x: x**4 - 4 * x**2 + x / 2), 0, h


def _power(sign: int, exponent: int, centre: float) -> Curve:
    return lambda x: sign * (x - centre) ** exponent


def minimum_and_maximum_swapped(solution: Function, f: Curve, x: float, h: float) -> Any:
    """You call each minimum a maximum, and each maximum a minimum. Your comparisons point the
    wrong way.

    Hint: stand at the bottom of a valley. Are your two neighbours above you or below?
    """
    return solution(lambda at: -f(at), x, h)


def one_side_only(f: Curve, x: float, h: float) -> str:
    """You never answer "saddle" on a shelf: one neighbour is enough for your verdict. On a shelf,
    the ground rises on one side and falls on the other.

    Hint: a minimum needs something to hold for both neighbours at once.
    """
    return "minimum" if f(x + h) > f(x) else "maximum"


def one_side_only__left(f: Curve, x: float, h: float) -> str:
    return one_side_only(f, x, -h)


def one_side_only__either(f: Curve, x: float, h: float) -> str:
    return "minimum" if max(f(x - h), f(x + h)) > f(x) else "maximum"


def h_ignored(solution: Function, f: Curve, x: float, h: float) -> Any:
    """You look a fixed distance to each side, whatever is passed as h. From further away, the same
    point can look quite different.

    Hint: look for a number where h belongs.
    """
    return solution(f, x, 0.01)
