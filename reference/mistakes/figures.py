"""Mistakes in the figure of 05-contours. Each holds of a figure that was drawn with it."""

import contextlib
from collections.abc import Iterator
from typing import Any

from reference.figures import assert_are_contours_of, assert_shows_points
from reference.problems import VALLEY
from reference.types import Array, Function


@contextlib.contextmanager
def naming(mistakes: list[Function], path: Array, axes: Any) -> Iterator[None]:
    """A failure in this block carries the first of the mistakes that the figure shows."""
    try:
        yield
    except AssertionError as error:
        for mistake in mistakes:
            with contextlib.suppress(AssertionError):
                mistake(path, axes)
                vars(error).setdefault("mistake", mistake)
        raise


def global_instead_of_argument(path: Array, axes: Any) -> None:
    """Your contours are those of the notebook's own g, not of the one that is passed in. Every
    other problem's path is then drawn on the wrong ground.

    Hint: a helper does not see the parameters of the function that calls it. Which g does it use?
    """
    assert_are_contours_of(VALLEY.loss, axes.contours)


def wrong_component_reused(path: Array, axes: Any) -> None:
    """Your path uses one coordinate for both axes, so it lies on the diagonal. This usually comes
    from a pasted line whose index was left as it was.

    Hint: read the indices aloud where you take the coordinates out of the path.
    """
    try:
        assert_shows_points(path[:, [0, 0]], axes.series)
    except AssertionError:
        assert_shows_points(path[:, [1, 1]], axes.series)


def start_not_drawn(path: Array, axes: Any) -> None:
    """Your figure shows every point of the path but the first. The start belongs to the path too.

    Hint: look at where your slice, or your loop, begins.
    """
    assert_shows_points(path[1:], axes.series)


def end_not_drawn(path: Array, axes: Any) -> None:
    """Your figure shows every point of the path but the last. A path has one more point than it
    has steps.

    Hint: look at where your slice, or your loop, ends.
    """
    assert_shows_points(path[:-1], axes.series)


def return_inside_loop(path: Array, axes: Any) -> None:
    """Your figure shows only how the path begins. A return that is reached inside a loop ends the
    function on the spot.

    Hint: look at how far your return, or your plt.show(), is indented.
    """
    assert_shows_points(path[:1], axes.series)
    if sum(map(len, axes.series)) > 2:
        raise AssertionError


IN_THE_CONTOURS: list[Function] = [global_instead_of_argument]
IN_THE_PATH: list[Function] = [
    wrong_component_reused,
    start_not_drawn,
    end_not_drawn,
    return_inside_loop,
]
