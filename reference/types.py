"""The kinds of value that the course's functions pass around."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Curve = Callable[[float], float]
Loss = Callable[[Array], float]
Gradient = Callable[[Array], Array]
