"""Draws a figure in one pass. Jupyter makes two, to trim its margins."""

import io
import sys
from typing import Any

import numpy as np


def quick_png(value: Any) -> bytes | None:
    """None if the value is no figure, or if part of it would be cut off."""
    figures = sys.modules.get("matplotlib.figure")
    if not figures or not isinstance(value, figures.Figure) or not value.axes:
        return None
    if not hasattr(value.canvas, "buffer_rgba"):
        return None
    from PIL import Image

    value.canvas.draw()
    pixels = np.asarray(value.canvas.buffer_rgba())
    border = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    if (border != border[0]).any():
        return None
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "png", compress_level=3)
    return file.getvalue()
