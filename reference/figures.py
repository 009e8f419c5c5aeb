"""Checks of a figure's data. Any usual way to draw the same thing passes."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from reference.compare import show
from reference.types import Array, Loss

# Contours are interpolated on the student's grid, which may be coarse.
_LEVEL_TOLERANCE = 0.03
_POINT_TOLERANCE = 1e-3
_REGION_TOLERANCE = 0.15


class Contour(Protocol):
    low: float
    high: float
    points: Array
    region: Array


def assert_are_contours_of(loss: Loss, contours: Sequence[Contour]) -> None:
    """Each line joins points of one height. The heights may be on any scale, such as a log."""
    if len(contours) < 3:
        raise AssertionError(f"The figure should have 3 contours or more, but has {len(contours)}.")
    everywhere = np.vstack([contour.points for contour in contours])
    tolerance = _LEVEL_TOLERANCE * np.ptp(loss(everywhere.T))
    frame = np.array([everywhere.min(axis=0), everywhere.max(axis=0)])
    for contour in contours:
        points = contour.points
        is_band = contour.low != contour.high
        if is_band:  # it has two heights, and is closed along the frame of the plot
            points = points[~np.isclose(points[:, None], frame).any(axis=(1, 2))]
        if not len(points):
            continue
        heights = np.asarray(loss(points.T))
        off = heights - heights.min()
        if is_band:
            off = np.minimum(off, heights.max() - heights)
        if off.max() > tolerance:
            one, other = heights.argmin(), off.argmax()
            raise AssertionError(
                f"A contour should join points of one height, but one joins {show(points[one])}, "
                f"where g is {heights[one]:.4g}, and {show(points[other])}, where it is "
                f"{heights[other]:.4g}."
            )


def assert_region_holds(points: Array, contours: Sequence[Contour]) -> None:
    corners = np.vstack([contour.region for contour in contours])
    low, high = corners.min(axis=0), corners.max(axis=0)
    slack = _REGION_TOLERANCE * (high - low)
    for point in points:
        if np.any(point < low - slack) or np.any(point > high + slack):
            raise AssertionError(
                f"The contours cover the region from {show(low)} to {show(high)}, "
                f"which does not hold the path's point {show(point)}."
            )


def assert_shows_points(points: Array, series: Sequence[Array]) -> None:
    """Each point is a dot, a corner of a line or an end of an arrow."""
    drawn = np.vstack([np.empty((0, 2)), *series])
    for number, point in enumerate(points):
        if not np.any(np.linalg.norm(drawn - point, axis=1) < _POINT_TOLERANCE):
            raise AssertionError(
                f"Point {number} of the path, {show(point)}, is not in the figure."
            )
