from collections.abc import Iterator
from typing import Any

import numpy as np

from reference.datasets import noisy_line
from reference.mistakes.anywhere import (
    factor_two_mismatch,
    factor_two_mismatch__half,
    nothing_returned,
    wrong_sign,
)
from reference.mistakes.data import (
    divides_by_feature_count,
    mean_taken_twice,
    missing_bias,
    missing_brackets_in_divisor,
    missing_brackets_in_divisor__of_the_two,
    missing_mean,
    missing_mean__and_the_two,
    only_last_sample_counts,
    only_last_sample_counts__undivided,
    return_inside_loop__of_the_rows,
    row_column_broadcast,
    row_column_broadcast__summed,
)
from reference.mistakes.formulas import not_summed, without_input_factor
from reference.mistakes.problems import table
from reference.mistakes.regression.tables import cases
from reference.mistakes.tools import using_globals, using_row_count
from reference.types import Array, Case, Function

_X, _y = noisy_line()

global_instead_of_argument = using_globals(X=_X, y=_y)
global_instead_of_argument__X = using_globals(X=_X)
global_instead_of_argument__y = using_globals(y=_y)
missing_input_factor = without_input_factor(lambda w, X, y: 2 * np.mean(X @ w - y) + 0 * w)
missing_input_factor__once = without_input_factor(lambda w, X, y: 2 * np.mean(X @ w - y))
missing_input_factor__by_row = without_input_factor(lambda w, X, y: 2 / len(y) * (X @ w - y))
gradient_not_summed = not_summed(lambda w, X, y: 2 / len(y) * X.T * (X @ w - y))
gradient_not_summed__by_row = not_summed(lambda w, X, y: 2 / len(y) * (X.T * (X @ w - y)).T)
gradient_not_summed__untransposed = not_summed(lambda w, X, y: 2 / len(y) * X * (X @ w - y))
global_instead_of_argument__rows = using_row_count(len(_y))


def row_column_broadcast__kept(w: Array, X: Array, y: Array) -> Any:
    return 2 / len(y) * X.T @ ((X @ w)[:, None] - y)


def row_column_broadcast__kept_by_goal(w: Array, X: Array, y: Array) -> Any:
    return 2 / len(y) * X.T @ (X @ w - y[:, None])


def row_column_broadcast__by_goal(w: Array, X: Array, y: Array) -> Any:
    return row_column_broadcast__kept_by_goal(w, X, y).mean(axis=1)


def row_column_broadcast__by_goal_summed(w: Array, X: Array, y: Array) -> Any:
    return row_column_broadcast__kept_by_goal(w, X, y).sum(axis=1)


def missing_bias__in_the_gradient(solution: Function, w: Array, X: Array, y: Array) -> Any:
    return np.append(0, solution(w, X, y)[1:])


def integer_dtype(solution: Function, w: Array, X: Array, y: Array) -> Any:
    """Your function works on floats, but not on weights that are integers. An array keeps its
    type, so one made from integers refuses or drops the fractions that you store in it.

    Hint: print the dtype of each array that you write into.
    """
    return solution(w, X, y).astype(w.dtype)


def cases_without_a_bias_column() -> Iterator[Case]:
    X, y = table(6, 3)
    yield np.array([4.0, -3.0]), X[:, 1:], y


def cases_only_for_integer_dtype() -> Iterator[Case]:
    yield np.array([3, -2]), *table(7, 2)


def wrong_component_reused(solution: Function, **given: Any) -> Any:
    """Every entry of your gradient is that of one and the same weight. One index has stayed where
    it was while the loop moved on.

    Hint: read the indices in your formula aloud.
    """
    return solution(**given)[[-1] * len(given["w"])]


def wrong_component_reused__first(solution: Function, **given: Any) -> Any:
    return solution(**given)[[0] * len(given["w"])]


def accumulator_not_reset(solution: Function, **given: Any) -> Any:
    """Your first entry is right, but each later one still holds all the earlier ones. The sum for
    a weight does not start from 0.

    Hint: look for a running total, and at what happens to it between one weight and the next.
    """
    return np.cumsum(solution(**given))
