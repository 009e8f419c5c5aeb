"""Draws a failed descent beside the expected one, as data for the feedback page."""

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from reference.problems import Quadratic
from reference.types import Array

_POINTS = 13
# Points further from the minimum than this many times the start may leave the picture.
_REACH = 4


@contextlib.contextmanager
def pictured(problem: Quadratic, path: Array, expected: Array, setting: str) -> Iterator[None]:
    """A failure in this block carries the picture, if the problem has one or two parameters."""
    try:
        yield
    except AssertionError as error:
        if len(problem.start) <= 2:
            with np.errstate(all="ignore"):
                vars(error)["picture"] = _picture(problem, path, expected, setting)
        raise


def _picture(problem: Quadratic, path: Array, expected: Array, setting: str) -> dict[str, Any]:
    path, expected = path[:_POINTS], expected[:_POINTS]
    everywhere = np.vstack([problem.minimum, expected, path])
    distances = np.linalg.norm(everywhere - problem.minimum, axis=1)
    near = everywhere[distances <= _REACH * distances[1]]
    margin = 0.12 * np.ptp(near, axis=0).max()
    low, high = near.min(axis=0) - margin, near.max(axis=0) + margin
    scene: dict[str, Any]
    if len(problem.start) == 1:
        curve, path, expected = (
            np.column_stack([points, problem.lowest + problem.excess(points)])
            for points in (np.linspace(low, high, 60), path, expected)
        )
        top = curve[:, 1].max()
        view = [[low[0], problem.lowest - 0.08 * (top - problem.lowest)], [high[0], top]]
        scene = {"xlabel": "parameter", "ylabel": "loss", "view": view, "background": [curve]}
    else:
        contours = _contours(problem, problem.excess(near).max())
        scene = {
            "xlabel": "w0",
            "ylabel": "w1",
            "view": [low, high],
            "background": contours,
            "same_scale": True,
        }
    return scene | {"caption": f"{setting}: the first steps.", "theirs": path, "expected": expected}


def _contours(problem: Quadratic, highest: float) -> list[Array]:
    curvatures, axes = np.linalg.eigh(problem.hessian)
    angles = np.linspace(0, 2 * np.pi, 91)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    outermost = circle * np.sqrt(2 * highest / curvatures) @ axes.T
    return [problem.minimum + share * outermost for share in np.linspace(0.125, 1.5, 12)]
