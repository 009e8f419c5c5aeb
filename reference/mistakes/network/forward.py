from typing import Any

import numpy as np

from reference.datasets import xor
from reference.mistakes.anywhere import nothing_returned
from reference.mistakes.network.networks import EXAMPLE, networks
from reference.mistakes.tools import using_globals
from reference.types import Array, Case, Function, Params

global_instead_of_argument = using_globals(X=xor()[0])
global_instead_of_argument__params = using_globals(params=EXAMPLE)


def cases() -> list[Case]:
    return [(params, X) for params, X, _ in networks()]


def missing_bias(solution: Function, params: Params, X: Array) -> Any:
    """A bias plays no part in your prediction. Without the biases, the output at an input of 0 can
    never change.

    Hint: change only b1, then only b2, and call your function again.
    """
    return solution(params | {"b1": 0, "b2": 0}, X)


def missing_bias__hidden(solution: Function, params: Params, X: Array) -> Any:
    return solution(params | {"b1": 0}, X)


def missing_bias__output(solution: Function, params: Params, X: Array) -> Any:
    return solution(params | {"b2": 0}, X)


def wrong_activation(params: Params, X: Array) -> Any:
    """Your hidden layer is not passed through tanh. With no activation the whole network is one
    straight line, and with another one it is a different network.

    Hint: print your hidden values. They should lie between -1 and 1, and some should be negative.
    """
    return _activated(lambda raw: raw, params, X)


def wrong_activation__sigmoid(params: Params, X: Array) -> Any:
    return _activated(lambda raw: 1 / (1 + np.exp(-raw)), params, X)


def wrong_activation__relu(params: Params, X: Array) -> Any:
    return _activated(lambda raw: np.maximum(raw, 0), params, X)


def bias_after_activation(params: Params, X: Array) -> Any:
    """You add the hidden bias after tanh instead of before it. There it only shifts the output,
    and cannot move the place where a unit switches.

    Hint: look at where the brackets of tanh close.
    """
    return _activated(lambda raw: np.tanh(raw - params["b1"]) + params["b1"], params, X)


def output_squashed(solution: Function, params: Params, X: Array) -> Any:
    """You pass the output through an activation too. This network's output is linear, so that it
    can reach any goal.

    Hint: how many times should tanh appear?
    """
    return np.tanh(solution(params, X))


def output_squashed__sigmoid(solution: Function, params: Params, X: Array) -> Any:
    return 1 / (1 + np.exp(-solution(params, X)))


def _activated(activation: Function, params: Params, X: Array) -> Any:
    return activation(X @ params["W1"] + params["b1"]) @ params["W2"] + params["b2"]


def wrong_component_reused(solution: Function, params: Params, X: Array) -> Any:
    """Both of your layers use the same bias. This usually comes from a pasted line whose key was
    left as it was.

    Hint: each of the four keys should appear once.
    """
    return solution(params | {"b1": params["b2"]}, X)


def return_inside_loop(solution: Function, params: Params, X: Array) -> Any:
    """Only the first row, or the first hidden unit, is worked out. A return that is reached inside
    a loop ends the function on the spot.

    Hint: look at how far your return is indented.
    """
    return solution(params, X[:1])


def return_inside_loop__among_zeros(solution: Function, params: Params, X: Array) -> Any:
    return solution(params, X) * np.eye(len(X))[0]


def return_inside_loop__of_the_units(solution: Function, params: Params, X: Array) -> Any:
    return solution(params | {"W2": params["W2"] * np.eye(len(params["W2"]))[0]}, X)


def only_last_sample_counts(solution: Function, params: Params, X: Array) -> Any:
    """Only the last row, or the last hidden unit, has any effect. What the earlier ones contribute
    is overwritten, or is never kept.

    Hint: in your loop, look at how the result grows and how that line is indented.
    """
    return solution(params, X[-1:])


def only_last_sample_counts__among_zeros(solution: Function, params: Params, X: Array) -> Any:
    return solution(params, X) * np.eye(len(X))[-1]


def only_last_sample_counts__of_the_units(solution: Function, params: Params, X: Array) -> Any:
    return solution(params | {"W2": params["W2"] * np.eye(len(params["W2"]))[-1]}, X)


def accumulator_not_reset(solution: Function, params: Params, X: Array) -> Any:
    """Your first prediction is right, but each later one still holds the earlier ones. The sum for
    a row does not start afresh.

    Hint: look for a running total, and at what happens to it between one row and the next.
    """
    return np.cumsum(solution(params, X))


def accumulator_not_reset__but_the_bias(solution: Function, params: Params, X: Array) -> Any:
    return np.cumsum(solution(params, X) - params["b2"]) + params["b2"]


def gradient_not_summed(params: Params, X: Array) -> Any:
    """Your prediction still has an entry for each hidden unit. The output is one number for each
    row, so what the units contribute must be added up.

    Hint: print its shape. `*` multiplies entry by entry, while `@` also sums.
    """
    return np.tanh(X @ params["W1"] + params["b1"]) * params["W2"] + params["b2"]
