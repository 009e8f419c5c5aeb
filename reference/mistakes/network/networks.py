"""The networks and data of the public cases."""

from collections.abc import Iterator

import numpy as np

from reference.datasets import random_params
from reference.types import Case


def networks() -> Iterator[Case]:
    """The first has the shape of XOR. On a square one, slips of shape go through."""
    for seed, (rows, inputs, hidden) in enumerate([(4, 2, 3), (7, 3, 4), (3, 3, 3)]):
        draw = np.random.RandomState(seed).uniform
        yield random_params(inputs, hidden, seed), draw(-1, 2, (rows, inputs)), draw(-3, 3, rows)


# What the notebook's `example()` gives.
EXAMPLE = {
    "W1": np.array([[0.5, -1.0], [1.0, 0.25]]),
    "b1": np.array([-0.5, 0.25]),
    "W2": np.array([1.5, -0.5]),
    "b2": 0.25,
}
