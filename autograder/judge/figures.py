"""A student's figure, as data for a check."""

from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]


class Contour(msgspec.Struct):
    """Points on one contour line (`low == high`), or on the edge of one filled band."""

    low: float
    high: float
    points: Points
    # The lower left and the upper right corner of the grid that it was drawn from.
    region: Points


class Axes(msgspec.Struct):
    title: str
    xlabel: str
    ylabel: str
    # An (n, 2) array for each line, set of dots and arrow.
    series: list[Points]
    contours: list[Contour]


def as_axes(described: object) -> list[Axes]:
    def as_points(_: type, value: Any) -> Points:
        return np.asarray(value, float).reshape(-1, 2)

    return msgspec.convert(described, list[Axes], dec_hook=as_points)
