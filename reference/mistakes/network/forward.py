from typing import Any

import numpy as np

from reference.datasets import xor
from reference.mistakes.anywhere import nothing_returned
from reference.mistakes.network.networks import networks
from reference.mistakes.tools import using_globals
from reference.types import Array, Case, Function, Params

global_instead_of_argument = using_globals(X=xor()[0])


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
