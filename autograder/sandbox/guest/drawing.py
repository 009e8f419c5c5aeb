"""Draws a figure in one pass, with room to spare, and trims it. Jupyter makes two passes."""

import io
import os
import sys
from typing import Any

import numpy as np

_SPARE_INCHES = 0.4
_MARGIN_PIXELS = 10


def quick_png(value: Any) -> bytes | None:
    """None if the value is no figure, or if part of it would be cut off."""
    figures = sys.modules.get("matplotlib.figure")
    if not figures or not isinstance(value, figures.Figure) or not value.axes:
        return None
    if not hasattr(value.canvas, "buffer_rgba"):
        return None
    from PIL import Image

    value.canvas.print_figure(
        os.devnull,
        format="raw",
        dpi=value.dpi,
        facecolor=value.get_facecolor(),
        bbox_inches=value.bbox_inches.padded(_SPARE_INCHES),
    )
    pixels = np.asarray(value.canvas.buffer_rgba())
    colours = pixels.view(np.uint32)[..., 0]
    ink = colours != colours[0, 0]
    rows, columns = _trimmed(ink.any(axis=1)), _trimmed(ink.any(axis=0))
    if not rows or not columns or _has_strays(value):
        return None
    file = io.BytesIO()
    Image.fromarray(pixels[rows, columns]).save(file, "png", compress_level=3)
    return file.getvalue()


def _trimmed(has_ink: Any) -> slice | None:
    """None if there is no ink, or if it comes near an edge and so may go on beyond it."""
    places = np.flatnonzero(has_ink)
    if not len(places):
        return None
    start, stop = places[0] - _MARGIN_PIXELS, places[-1] + 1 + _MARGIN_PIXELS
    return slice(start, stop) if start >= 0 and stop <= len(has_ink) else None


def _has_strays(figure: Any) -> bool:
    """Whether a legend or a text may lie wholly beyond the room that was drawn."""
    legends = [*figure.legends, *filter(None, (axes.get_legend() for axes in figure.axes))]
    texts = [*figure.texts, *(text for axes in figure.axes for text in axes.texts)]
    boxes = [it.get_bbox_to_anchor() for it in legends] + [it.get_window_extent() for it in texts]
    return not all(map(figure.bbox.overlaps, boxes))
