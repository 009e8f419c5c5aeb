"""Lays a Picture out for the SVG template. Matplotlib would take 75 ms for it."""

import functools
import math
from collections.abc import Iterable

import msgspec

from autograder.judge.picture import Picture

WIDTH, HEIGHT = 420, 280
# Points further outside the frame than this are pulled in, along the line from its centre.
_FAR = 1e4

Point = tuple[float, float]
# The lower left and the upper right corner.
Frame = tuple[Point, Point]


class Drawing(msgspec.Struct):
    # Each as `polyline` writes it.
    background: list[str]
    expected: list[Point]
    theirs: list[Point]
    # A place along the axis, and its label.
    xticks: list[tuple[float, str]]
    yticks: list[tuple[float, str]]
    width: int = WIDTH
    height: int = HEIGHT


def lay_out(picture: Picture) -> Drawing:
    (left, bottom), (right, top) = picture.view
    if picture.same_scale:
        scale = max((right - left) / WIDTH, (top - bottom) / HEIGHT)
        x, y = (left + right) / 2, (bottom + top) / 2
        left, right = x - scale * WIDTH / 2, x + scale * WIDTH / 2
        bottom, top = y - scale * HEIGHT / 2, y + scale * HEIGHT / 2

    frame = (left, bottom), (right, top)
    return Drawing(
        [_background(frame, tuple(points)) for points in picture.background],
        _line(frame, picture.expected),
        _line(frame, picture.theirs),
        [(_place(frame, x, top)[0], f"{x:g}") for x in _round_numbers(left, right)],
        [(_place(frame, left, y)[1], f"{y:g}") for y in _round_numbers(bottom, top)],
    )


def polyline(points: list[Point]) -> str:
    """A loop in the template would escape each of a picture's thousands of numbers."""
    return " ".join([f"{x:.1f},{y:.1f}" for x, y in points])


@functools.lru_cache(256)
def _background(frame: Frame, points: tuple[Point, ...]) -> str:
    """It is most of a picture, and much the same for the whole class."""
    return polyline(_line(frame, points))


def _line(frame: Frame, points: Iterable[Point]) -> list[Point]:
    placed = (_place(frame, *point) for point in points)
    return [point for point in placed if all(map(math.isfinite, point))]


def _place(frame: Frame, x: float, y: float) -> Point:
    (left, bottom), (right, top) = frame
    across, up = (x - left) / (right - left) - 0.5, (y - bottom) / (top - bottom) - 0.5
    pull = max(abs(across) / _FAR, abs(up) / _FAR, 1)
    return round((0.5 + across / pull) * WIDTH, 1), round((0.5 - up / pull) * HEIGHT, 1)


def _round_numbers(low: float, high: float) -> list[float]:
    decade = 10.0 ** math.floor(math.log10((high - low) / 6))
    step = next(decade * size for size in (1, 2, 5, 10) if (high - low) / (decade * size) <= 6)
    return [count * step for count in range(math.ceil(low / step), math.floor(high / step) + 1)]
