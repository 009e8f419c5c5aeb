"""Solutions of 08-neural-network. Students get each signature and docstring."""

from typing import Any

import numpy as np

from reference.types import Array, Params


def forward(params: Params, X: Array) -> Any:
    """Return the network's prediction for each row of X, as an array of shape (m,)."""
    return np.tanh(X @ params["W1"] + params["b1"]) @ params["W2"] + params["b2"]


def backward(params: Params, X: Array, y: Array) -> Params:
    """Return the gradient of the mean squared residual: a dict with the keys of params.

    Each entry has the shape of its parameter. No argument may be changed.
    """
    hidden = np.tanh(X @ params["W1"] + params["b1"])
    d_output = 2 * (hidden @ params["W2"] + params["b2"] - y) / len(y)
    d_raw = np.outer(d_output, params["W2"]) * (1 - hidden**2)
    return {
        "W1": X.T @ d_raw,
        "b1": d_raw.sum(axis=0),
        "W2": hidden.T @ d_output,
        "b2": d_output.sum(),
    }


def train(params: Params, X: Array, y: Array, eta: float, steps: int) -> Params:
    """Return the parameters after exactly steps updates, as a dict with the same keys.

    Each update moves all four at once. params and its arrays must not be changed.
    """
    for _ in range(steps):
        gradients = backward(params, X, y)
        params = {name: value - eta * gradients[name] for name, value in params.items()}
    return params
