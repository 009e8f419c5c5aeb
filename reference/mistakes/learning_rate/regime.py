from typing import Any

from reference.mistakes.anywhere import (
    factor_two_mismatch,
    factor_two_mismatch__half,
    learning_rate_argument_ignored,
    nothing_returned,
)
from reference.types import Case, Function


def cases() -> list[Case]:
    products = (0.3, 0.7, 1.2, 1.8, 2.5, 5)
    return [
        (product / curvature, curvature) for curvature in (0.25, 2, 8, 15) for product in products
    ]


def cases_on_a_boundary() -> list[Case]:
    return [(0.5, 2), (1, 2), (0.125, 8), (8, 0.25)]


def curvature_ignored(solution: Function, eta: float, curvature: float) -> Any:
    """Your answer depends on the rate alone. The same rate is timid on a gentle curve and reckless
    on a sharp one.

    Hint: which one number does the task compare with its two thresholds?
    """
    return solution(eta, 1)


def curvature_ignored__for_the_lectures(solution: Function, eta: float, curvature: float) -> Any:
    return solution(eta, 2)


def learning_rate_omitted(solution: Function, eta: float, curvature: float) -> Any:
    """Your answer depends on the curvature alone, as if the rate were 1. On one and the same curve
    a small rate settles and a large one diverges.

    Hint: which one number does the task compare with its two thresholds?
    """
    return solution(1, curvature)


def boundary_misplaced(solution: Function, eta: float, curvature: float) -> Any:
    """You are right between the thresholds, but not exactly on one. "Up to" includes the threshold
    itself.

    Hint: what does each of your comparisons say when its two sides are equal?
    """
    return solution(eta * 1.001, curvature)


def boundary_misplaced__first(solution: Function, eta: float, curvature: float) -> Any:
    return "oscillating" if eta * curvature == 1 else solution(eta, curvature)


def boundary_misplaced__second(solution: Function, eta: float, curvature: float) -> Any:
    return "diverging" if eta * curvature == 2 else solution(eta, curvature)
