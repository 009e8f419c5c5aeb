from typing import Any

import numpy as np

from reference.datasets import noisy_line
from reference.mistakes.anywhere import (
    factor_two_mismatch,
    factor_two_mismatch__half,
    nothing_returned,
    wrong_sign,
)
from reference.mistakes.formulas import with_power_slip
from reference.mistakes.problems import table
from reference.mistakes.tools import using_globals
from reference.types import Array, Case, Function

_X, _y = noisy_line()

global_instead_of_argument = using_globals(X=_X, y=_y)
global_instead_of_argument__X = using_globals(X=_X)
global_instead_of_argument__y = using_globals(y=_y)
power_operator_slip = with_power_slip(lambda X, y: (X.T @ X) ^ -1)


def cases() -> list[Case]:
    return [table(20, 2), table(7, 3), table(3, 3)]


def missing_bias(solution: Function, X: Array, y: Array) -> Any:
    """The bias plays no part in your fit. Without it, the fitted line must pass through the origin.

    Hint: X already holds the bias column. How many weights do you return, and what is the first?
    """
    return solution(X[:, 1:], y)


def missing_bias__set_to_zero(solution: Function, X: Array, y: Array) -> Any:
    return np.append(0, solution(X[:, 1:], y))


def equations_not_solved(X: Array, y: Array) -> Any:
    """You build both sides of the equations, but do not solve them. Multiplying by a matrix, or
    dividing by its entries, does not undo it.

    Hint: put your weights back into the task's equation, and see whether its two sides agree.
    """
    return X.T @ X @ X.T @ y


def equations_not_solved__entry_by_entry(X: Array, y: Array) -> Any:
    return 1 / (X.T @ X) @ X.T @ y


def missing_mean(solution: Function, X: Array, y: Array) -> Any:
    """Your weights are off by the number of rows. One side of your equations is a mean over the
    rows, and the other a sum.

    Hint: whatever you divide one side by, the other needs too.
    """
    return solution(X, y) * len(y)


def missing_mean__on_the_left(solution: Function, X: Array, y: Array) -> Any:
    return solution(X, y) / len(y)
