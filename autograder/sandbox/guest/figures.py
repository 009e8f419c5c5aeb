"""Reads the data out of Matplotlib figures, so that checks need not look at pixels."""

import itertools
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np


def describe_figures(displayed: list[Any]) -> list[dict[str, Any]]:
    """The axes of each figure that was shown or is still open. Both are then forgotten."""
    pyplot = sys.modules.get("matplotlib.pyplot")
    if pyplot is None:
        return []
    candidates = displayed + [pyplot.figure(number) for number in pyplot.get_fignums()]
    figures = dict.fromkeys(item for item in candidates if isinstance(item, pyplot.Figure))
    described = [_describe(axes) for figure in figures for axes in figure.axes]
    displayed.clear()
    pyplot.close("all")
    return described


def _describe(axes: Any) -> dict[str, Any]:
    return {
        "title": axes.get_title(),
        "xlabel": axes.get_xlabel(),
        "ylabel": axes.get_ylabel(),
        "series": [np.asarray(points, float).reshape(-1, 2) for points in _series(axes)],
        "contours": list(_contours(axes)),
    }


def _series(axes: Any) -> Iterator[Any]:
    """The points of each line, set of dots and arrow."""
    from matplotlib.collections import LineCollection, PathCollection
    from matplotlib.patches import FancyArrow, FancyArrowPatch
    from matplotlib.quiver import Quiver
    from matplotlib.text import Annotation

    for line in axes.lines:
        yield line.get_xydata()
    for artist in [*axes.collections, *axes.patches, *axes.texts]:
        item: Any = artist  # arrows keep their ends in private attributes only
        match artist:
            case Quiver():
                yield item.XY
                yield item.XY + np.column_stack([item.U, item.V])
            case PathCollection():
                yield item.get_offsets()
            case LineCollection():
                yield from item.get_segments()
            case FancyArrow():
                yield [(item._x, item._y), (item._x + item._dx, item._y + item._dy)]
            case FancyArrowPatch() if item._posA_posB:
                yield item._posA_posB
            case Annotation() if item.arrow_patch:
                yield [item.xyann, item.xy]


def _contours(axes: Any) -> Iterator[dict[str, Any]]:
    from matplotlib.contour import ContourSet

    for contours in axes.collections:
        if not isinstance(contours, ContourSet):
            continue
        levels = [float(level) for level in contours.levels]
        region = np.column_stack([contours.sticky_edges.x, contours.sticky_edges.y])
        if contours.filled:
            below = [-np.inf] * (contours.extend in ("min", "both"))
            above = [np.inf] * (contours.extend in ("max", "both"))
            bounds = list(itertools.pairwise(below + levels + above))
        else:
            bounds = [(level, level) for level in levels]
        for (low, high), path in zip(bounds, contours.get_paths(), strict=False):
            points = np.asarray(path.vertices)
            if path.codes is not None:
                points = points[path.codes != path.CLOSEPOLY]
            if len(points):
                yield {"low": low, "high": high, "points": points, "region": region}
