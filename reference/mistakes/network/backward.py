from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from reference.datasets import xor
from reference.mistakes.anywhere import (
    factor_two_mismatch,
    factor_two_mismatch__half,
    nothing_returned,
    wrong_sign,
)
from reference.mistakes.data import (
    divides_by_feature_count,
    mean_taken_twice,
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
from reference.mistakes.formulas import not_summed, with_power_slip, without_input_factor
from reference.mistakes.network.networks import EXAMPLE, networks
from reference.mistakes.tools import using_globals, using_row_count
from reference.network import backward, forward
from reference.types import Array, Case, Function, Params


def cases() -> Iterator[Case]:
    return networks()


def _chain(params: Params, X: Array, y: Array, slope: Function | None = None) -> Params:
    """The gradients and the error terms, if tanh's slope is `slope(raw, hidden)`."""
    raw = X @ params["W1"] + params["b1"]
    d_output = 2 * (forward(params, X) - y) / len(y)
    slopes = slope(raw, np.tanh(raw)) if slope else 1 - np.tanh(raw) ** 2
    d_raw = np.outer(d_output, params["W2"]) * slopes
    return {
        "W1": X.T @ d_raw,
        "b1": d_raw.sum(axis=0),
        "b1 by row": d_raw,
        "b2 by row": d_output,
        "W2 by row": np.tanh(raw).T * d_output,
    }


def _with_slope(slope: Function, *case: Any) -> Params:
    chain = _chain(*case, slope=slope)  # type: ignore[misc]
    return backward(*case) | {"W1": chain["W1"], "b1": chain["b1"]}


def _by_row(keys: list[str]) -> Function:
    return lambda *case: backward(*case) | {key: _chain(*case)[f"{key} by row"] for key in keys}


def _multiplied(keys: list[str], factor: float, *case: Any) -> Params:
    return {key: value * (factor if key in keys else 1) for key, value in backward(*case).items()}


global_instead_of_argument = using_globals(X=xor()[0], y=xor()[1])
global_instead_of_argument__X = using_globals(X=xor()[0])
global_instead_of_argument__y = using_globals(y=xor()[1])
global_instead_of_argument__params = using_globals(params=EXAMPLE)
global_instead_of_argument__rows = using_row_count(4)
gradient_not_summed = not_summed(_by_row(["b1", "b2"]))
gradient_not_summed__b1 = not_summed(_by_row(["b1"]))
gradient_not_summed__b2 = not_summed(_by_row(["b2"]))
gradient_not_summed__W2 = not_summed(_by_row(["W2"]))
power_operator_slip__caret = with_power_slip(lambda *case: _with_slope(lambda _, h: h ^ 2, *case))
power_operator_slip = with_power_slip(lambda *case: _with_slope(lambda _, h: 1 - h * 2, *case))
missing_input_factor = without_input_factor(
    lambda params, X, y: (right := backward(params, X, y)) | {"W1": right["b1"] + 0 * right["W1"]}
)
missing_input_factor__output = without_input_factor(
    lambda params, X, y: (right := backward(params, X, y)) | {"W2": right["b2"] + 0 * right["W2"]}
)


def activation_derivative_omitted(*case: Any) -> Params:
    """Your output layer is right, but the hidden layer's gradients leave out the slope of tanh. A
    unit that is nearly saturated then gets as much blame as one that can still respond.

    Hint: list each thing that a hidden unit's raw sum passes through on its way to the loss.
    """
    return _with_slope(lambda *_: 1, *case)


def activation_derivative_wrong_argument(*case: Any) -> Params:
    """The slope of tanh is worked out from the wrong values. One formula for it expects the raw
    sums and the other the activated values, and yours is given the other kind.

    Hint: count how often tanh is applied between the raw sums and your slope.
    """
    return _with_slope(lambda _, hidden: 1 - np.tanh(hidden) ** 2, *case)


def activation_derivative_wrong_argument__raw(*case: Any) -> Params:
    return _with_slope(lambda raw, _: 1 - raw**2, *case)


def wrong_activation_derivative(*case: Any) -> Params:
    """Your output layer is right, but the slope that you use for the hidden units is not that of
    tanh. It may be the sigmoid's, or lack its square.

    Hint: the slope of tanh is 1 at 0, and the same on both sides. Is yours?
    """
    return _with_slope(lambda _, hidden: hidden * (1 - hidden), *case)


def wrong_activation_derivative__unsquared(*case: Any) -> Params:
    return _with_slope(lambda _, hidden: 1 - hidden, *case)


def output_weights_skipped(params: Params, X: Array, y: Array) -> Params:
    """Your output layer is right, but the error goes back to the hidden units without passing
    through W2. A unit with a small output weight deserves little of the blame.

    Hint: by how much does the prediction change when one hidden value changes by 1?
    """
    return _with_slope(lambda _, hidden: (1 - hidden**2) / params["W2"], params, X, y)


def missing_bias(solution: Function, params: Params, X: Array, y: Array) -> Any:
    """A bias is left out of your forward pass, or gets no gradient. Training then works on another
    network than the one that predicts.

    Hint: change only b1, then only b2, and look at all four gradients.
    """
    return solution(params | {"b1": 0, "b2": 0}, X, y)


def missing_bias__hidden(solution: Function, params: Params, X: Array, y: Array) -> Any:
    return solution(params | {"b1": 0}, X, y)


def missing_bias__output(solution: Function, params: Params, X: Array, y: Array) -> Any:
    return solution(params | {"b2": 0}, X, y)


def missing_bias__in_the_gradients(*case: Any) -> Params:
    return _multiplied(["b1", "b2"], 0, *case)


def missing_bias__after_the_prediction(params: Params, X: Array, y: Array) -> Params:
    bare = params | {"b1": 0}
    return backward(bare, X, y + forward(bare, X) - forward(params, X))


def _miscounting(keys: list[str], power: int) -> Function:
    return lambda params, X, y: _multiplied(keys, len(y) ** power, params, X, y)


_PARTS = [["W1", "b1"], ["b1", "b2"], ["W1", "W2"], ["W1"], ["b1"], ["W2"], ["b2"]]
mean_taken_twice__in_part = [_miscounting(keys, -1) for keys in _PARTS]
missing_mean__in_part = [_miscounting(keys, 1) for keys in _PARTS[:3]]


def wrong_sign__in_the_hidden_layer(*case: Any) -> Params:
    return _multiplied(["W1", "b1"], -1, *case)


def wrong_component_reused(*case: Any) -> Params:
    """One key of your result holds the gradient of another parameter. This usually comes from a
    pasted line whose name was left as it was.

    Hint: print the four entries. Are two of them the same?
    """
    return _copying("b1", "b2")(*case)


def _copying(key: str, other: str) -> Callable[..., Params]:
    return lambda *case: (right := backward(*case)) | {key: right[other]}


wrong_component_reused__others = [_copying(*keys) for keys in [("b2", "b1"), ("b1", "W2")]]
