"""The public cases that the loss and its gradient share."""

from collections.abc import Iterator

import numpy as np

from reference.mistakes.problems import table
from reference.types import Case


def cases() -> Iterator[Case]:
    """The first has the shape of the notebook's data. On square data, slips of shape go through."""
    yield np.array([-1.0, 2.5]), *table(20, 2)
    yield np.array([2.0, -0.5, 1.5]), *table(7, 3)
    yield np.array([0.5, 3.0, -2.0]), *table(3, 3)
    yield np.array([3.0, -2.0]), *table(7, 2)
