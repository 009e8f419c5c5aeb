import functools
from collections.abc import Iterator
from typing import Any

import numpy as np

from reference.datasets import noisy_line
from reference.mistakes import data
from reference.mistakes.anywhere import (
    factor_two_mismatch,
    factor_two_mismatch__half,
    learning_rate_applied_twice,
    learning_rate_argument_ignored,
    learning_rate_omitted,
    nothing_returned,
    wrong_sign,
)
from reference.mistakes.arrays import (
    history_aliasing__of_the_start,
    mutates_callers_start,
)
from reference.mistakes.data import missing_bias
from reference.mistakes.formulas import without_input_factor
from reference.mistakes.loops import (
    history_aliasing,
    history_aliasing__but_the_start,
    history_missing_start,
    history_shared_between_calls,
    integer_dtype,
    return_inside_loop,
    returns_last_point_only,
    start_recorded_twice,
)
from reference.mistakes.problems import table
from reference.mistakes.regression import mse_gradient as of_the_gradient
from reference.mistakes.tools import one_at_a_time, using_globals
from reference.problems import LINE
from reference.regression import mse_gradient
from reference.types import Array, Case, Function

_X, _y = noisy_line()

global_instead_of_argument = using_globals(X=_X, y=_y)
global_instead_of_argument__X = using_globals(X=_X)
global_instead_of_argument__y = using_globals(y=_y)
global_instead_of_argument__start = using_globals(w0=LINE.start)


def cases() -> Iterator[Case]:
    yield *table(20, 2), np.array([-1.0, 2.5]), 0.1, np.arange(3, 143, 7) % 20, 5
    yield *table(6, 3), np.array([4.0, -3.0, 1.0]), 0.03, np.array([4, 0, 5, 2, 1, 3]), 1
    yield *table(9, 2), np.array([4.0, -3.0]), 0.2, np.arange(1, 37, 4) % 9, 3


def cases_with_a_short_batch() -> Iterator[Case]:
    for size in (3, 5):
        yield *table(7, 2), np.array([4.0, -3.0]), 0.1, np.array([6, 2, 0, 5, 1, 3, 4]), size


def cases_without_a_bias_column() -> Iterator[Case]:
    X, y = table(6, 3)
    yield X[:, 1:], y, np.array([4.0, -3.0]), 0.1, np.array([4, 0, 5, 2, 1, 3]), 2


def cases_only_for_integer_dtype() -> Iterator[Case]:
    yield *table(9, 2), np.array([4, -3]), 0.2, np.arange(1, 37, 4) % 9, 3


def _batches(given: Any, gradient: Function) -> list[Array]:
    """Descends by `gradient(w, rows, places)`: a batch's row numbers, and their places in order."""
    path, order, size = [given["w0"]], given["order"], given["batch_size"]
    for places in np.split(np.arange(len(order)), range(size, len(order), size)):
        path.append(path[-1] - given["eta"] * gradient(path[-1], order[places], places))
    return path


def _dividing_by(divisor: float, X: Array, y: Array, **given: Any) -> list[Array]:
    return _batches(
        given, lambda w, rows, _: mse_gradient(w, X[rows], y[rows]) * len(rows) / divisor
    )


def shuffle_breaks_pairs(solution: Function, X: Array, y: Array, **given: Any) -> Any:
    """The inputs of a batch and its goals come from different rows. The model is then taught to
    give each input another example's goal, and learns little but the mean.

    Hint: whatever picks the rows of X must pick those of y.
    """
    return _batches(given, lambda w, rows, places: mse_gradient(w, X[rows], y[places]))


def shuffle_breaks_pairs__of_y(solution: Function, X: Array, y: Array, **given: Any) -> Any:
    return _batches(given, lambda w, rows, places: mse_gradient(w, X[places], y[rows]))


def same_batch_every_step(solution: Function, order: Any, **given: Any) -> Any:
    """Every update uses the same rows, the first ones. The rest of the data is never seen.

    Hint: print the rows of each batch. Does your slice move with the loop?
    """
    return solution(order=np.resize(order[: given["batch_size"]], len(order)), **given)


def same_batch_every_step__of_the_data(solution: Function, order: Any, **given: Any) -> Any:
    return same_batch_every_step(solution, np.arange(len(order)), **given)


def last_batch_dropped(solution: Function, order: Any, **given: Any) -> Any:
    """The last batch makes no update, at least when it is short. Its rows are then never learned
    from, and the path is one point short.

    Hint: cut 7 rows into batches of 3 by hand, and then print the batches that your loop makes.
    """
    return solution(order=order[: len(order) - len(order) % given["batch_size"]], **given)


def last_batch_dropped__always(solution: Function, **given: Any) -> Any:
    return solution(**given)[:-1]


def wrong_batch_divisor(solution: Function, **given: Any) -> Any:
    """A batch's gradient is not the mean over that batch's own rows. It is divided by the size of
    all the data, by nothing, or by batch_size even when the batch is short.

    Hint: for each batch, print its number of rows beside the number that you divide by.
    """
    return _dividing_by(len(given["y"]), **given)


def wrong_batch_divisor__nothing(solution: Function, **given: Any) -> Any:
    return _dividing_by(1, **given)


def wrong_batch_divisor__nominal(solution: Function, **given: Any) -> Any:
    return _dividing_by(given["batch_size"], **given)


def mean_taken_twice(solution: Function, X: Array, y: Array, **given: Any) -> Any:
    """You divide by the number of rows in the batch twice. Larger batches then take ever smaller
    steps.

    Hint: find every division and every mean, in the functions that you call as well.
    """
    return _batches(given, lambda w, rows, _: mse_gradient(w, X[rows], y[rows]) / len(rows))


def order_ignored(solution: Function, order: Any, **given: Any) -> Any:
    """You go through the rows as they stand in X, whatever order says. Your slices should hold row
    numbers taken from order.

    Hint: print the rows of your first batch beside the first entries of order.
    """
    return solution(order=np.arange(len(order)), **given)


def batch_ignored(solution: Function, X: Array, y: Array, **given: Any) -> Any:
    """Every update uses the gradient on all the data. That is batch descent, at a higher cost.

    Hint: what do you pass on to work out the gradient?
    """
    return _batches(given, lambda w, *_: mse_gradient(w, X, y))


def gradient_frozen_at_start(solution: Function, X: Array, y: Array, **given: Any) -> Any:
    """Your first step is right, but every later gradient is still taken at the start. The path
    does not notice that it is getting closer, and walks past the minimum.

    Hint: at which weights is each batch's gradient worked out?
    """
    return _batches(given, lambda _, rows, __: mse_gradient(given["w0"], X[rows], y[rows]))


def accumulator_not_reset(solution: Function, X: Array, y: Array, **given: Any) -> Any:
    """Your first step is right, but each later one still holds all earlier gradients in full. The
    path swings back and forth and never settles.

    Hint: look for a running total, and at what happens to it between one batch and the next.
    """
    seen: list[Array] = []

    def total(w: Array, rows: Any, _: Any) -> Any:
        seen.append(mse_gradient(w, X[rows], y[rows]))
        return sum(seen)

    return _batches(given, total)


def only_last_sample_counts(solution: Function, X: Array, y: Array, **given: Any) -> Any:
    """Only the last row of each batch has any effect. What the earlier rows contribute is
    overwritten, or is never added.

    Hint: in your loop over the rows, look at how the total grows and how that line is indented.
    """
    return _batches(
        given, lambda w, rows, _: mse_gradient(w, X[rows[-1:]], y[rows[-1:]]) / len(rows)
    )


def non_simultaneous_update(solution: Function, X: Array, y: Array, **given: Any) -> Any:
    """Your first weight moves correctly, but the next one's slope is taken after that move. All
    weights should move at once, by the gradient at the old point.

    Hint: is anything changed before the whole gradient is known? Two names can share one array.
    """
    return _batches(
        given,
        lambda w, rows, _: one_at_a_time(
            lambda at: mse_gradient(at, X[rows], y[rows]), w, given["eta"]
        ),
    )


def _in_each_batch(mistake: Function) -> Function:
    """A mistake of the gradient, made by a descent that works the gradient out itself."""

    @functools.wraps(mistake)
    def descent(solution: Function, X: Array, y: Array, **given: Any) -> Any:
        return _batches(given, lambda w, rows, _: mistake(mse_gradient, w=w, X=X[rows], y=y[rows]))

    return descent


divides_by_feature_count = _in_each_batch(data.divides_by_feature_count)
missing_brackets_in_divisor = _in_each_batch(data.missing_brackets_in_divisor)
row_column_broadcast = _in_each_batch(data.row_column_broadcast)
row_column_broadcast__summed = _in_each_batch(data.row_column_broadcast__summed)
only_last_sample_counts__undivided = _in_each_batch(data.only_last_sample_counts__undivided)
missing_bias__never_moved = _in_each_batch(of_the_gradient.missing_bias__in_the_gradient)
wrong_component_reused = _in_each_batch(of_the_gradient.wrong_component_reused)
wrong_component_reused__first = _in_each_batch(of_the_gradient.wrong_component_reused__first)
missing_input_factor = without_input_factor(
    lambda X, y, w0, eta, order, size: _batches(
        {"w0": w0, "eta": eta, "order": order, "batch_size": size},
        lambda w, rows, _: 2 * np.mean(X[rows] @ w - y[rows]),
    )
)


def off_by_one_iterations(solution: Function, order: Any, **given: Any) -> Any:
    """Your updates begin with the second batch, so there is one too few. The first batch starts at
    place 0 of order.

    Hint: print the rows of your first batch beside the first entries of order.
    """
    return solution(order=order[given["batch_size"] :], **given)
