from typing import Any

import numpy as np

from reference.datasets import noisy_line
from reference.mistakes.anywhere import (
    factor_two_mismatch,
    factor_two_mismatch__half,
    nothing_returned,
)
from reference.mistakes.data import (
    divides_by_feature_count,
    mean_taken_twice,
    missing_bias,
    missing_brackets_in_divisor,
    missing_mean,
    missing_mean__and_the_two,
    only_last_sample_counts,
    only_last_sample_counts__undivided,
    return_inside_loop__of_the_rows,
    row_column_broadcast,
    row_column_broadcast__summed,
)
from reference.mistakes.formulas import with_power_slip
from reference.mistakes.problems import table
from reference.mistakes.regression.tables import cases
from reference.mistakes.tools import using_globals, using_row_count
from reference.types import Array, Function

_X, _y = noisy_line()

global_instead_of_argument = using_globals(X=_X, y=_y)
global_instead_of_argument__X = using_globals(X=_X)
global_instead_of_argument__y = using_globals(y=_y)
power_operator_slip = with_power_slip(lambda w, X, y: np.mean((X @ w - y) ^ 2))
power_operator_slip__turned = with_power_slip(lambda w, X, y: np.mean((y - X @ w) ^ 2))
power_operator_slip__star = with_power_slip(lambda w, X, y: np.mean((X @ w - y) * 2))
power_operator_slip__star_turned = with_power_slip(lambda w, X, y: np.mean((y - X @ w) * 2))
global_instead_of_argument__rows = using_row_count(len(_y))


def mean_before_square(w: Array, X: Array, y: Array) -> float:
    """You average the residuals and square afterwards. Residuals of opposite signs then cancel, so
    a poor fit can have a loss of 0.

    Hint: look at where your brackets close.
    """
    return float(np.mean(X @ w - y) ** 2)


def root_taken(solution: Function, **given: Any) -> Any:
    """You return the square root of the mean squared residual. That is a useful number too, but it
    has a different gradient.

    Hint: a norm includes a square root.
    """
    return solution(**given) ** 0.5
