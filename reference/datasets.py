"""The data and the starting weights that the notebooks hand out."""

import numpy as np

from reference.types import Array, Params


def noisy_line() -> tuple[Array, Array]:
    """Twenty points near the line 1 + 2x. The first column of X is the bias column."""
    x = np.linspace(0, 2, 20)
    noise = np.random.RandomState(6).normal(0, 0.5, 20)
    return np.column_stack([np.ones(20), x]), 1 + 2 * x + noise


def xor() -> tuple[Array, Array]:
    """The goal is 1 where exactly one of the two inputs is."""
    return np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]), np.array([0.0, 1, 1, 0])


def random_params(inputs: int, hidden: int, seed: int) -> Params:
    """Weights and biases to start from. The same seed gives the same ones."""
    draw = np.random.RandomState(seed).uniform
    return {
        "W1": draw(-1, 1, (inputs, hidden)),
        "b1": draw(-1, 1, hidden),
        "W2": draw(-1, 1, hidden),
        "b2": draw(-1, 1),
    }
