"""The kinds of value that the course's functions pass around."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Curve = Callable[[float], float]
Loss = Callable[[Array], float]
Gradient = Callable[[Array], Array]
# A network's weights and biases, by name.
Params = dict[str, Any]
Function = Callable[..., Any]
# The arguments of one call.
Case = tuple[Any, ...]
