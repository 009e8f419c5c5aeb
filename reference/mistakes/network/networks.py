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
