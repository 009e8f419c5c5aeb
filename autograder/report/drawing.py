"""Lays a Picture out for the SVG template. Matplotlib would take 75 ms for it."""

import math

import msgspec

from autograder.judge.picture import Picture

WIDTH, HEIGHT = 420, 280
# Points further outside the frame than this are pulled in, along the line from its centre.
_FAR = 1e4

Point = tuple[float, float]


class Drawing(msgspec.Struct):
    background: list[list[Point]]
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

    def place(x: float, y: float) -> Point:
        across, up = (x - left) / (right - left) - 0.5, (y - bottom) / (top - bottom) - 0.5
        pull = max(abs(across) / _FAR, abs(up) / _FAR, 1)
        return round((0.5 + across / pull) * WIDTH, 1), round((0.5 - up / pull) * HEIGHT, 1)

    def line(points: list[Point]) -> list[Point]:
        placed = (place(*point) for point in points)
        return [point for point in placed if all(map(math.isfinite, point))]

    return Drawing(
        [line(points) for points in picture.background],
        line(picture.expected),
        line(picture.theirs),
        [(place(x, top)[0], f"{x:g}") for x in _round_numbers(left, right)],
        [(place(left, y)[1], f"{y:g}") for y in _round_numbers(bottom, top)],
    )


def polyline(points: list[Point]) -> str:
    """A loop in the template would escape each of a picture's thousands of numbers."""
    return " ".join([f"{x:.1f},{y:.1f}" for x, y in points])


def _round_numbers(low: float, high: float) -> list[float]:
    decade = 10.0 ** math.floor(math.log10((high - low) / 6))
    step = next(decade * size for size in (1, 2, 5, 10) if (high - low) / (decade * size) <= 6)
    return [count * step for count in range(math.ceil(low / step), math.floor(high / step) + 1)]
