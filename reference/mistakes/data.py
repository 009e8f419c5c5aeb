"""Mistakes in summing over the rows of X and y, in a loss, a gradient or a descent."""

from typing import Any

import numpy as np

from reference.mistakes.tools import scaled
from reference.types import Function


def missing_mean(solution: Function, **given: Any) -> Any:
    """You sum over the rows but do not divide by their number. Twice the data then gives twice the
    value, and a rate that suited a small table diverges on a large one.

    Hint: count the rows, and find where that count enters. A dot product has already summed.
    """
    return scaled(solution, given, len(given["y"]))


def missing_mean__and_the_two(solution: Function, **given: Any) -> Any:
    return scaled(solution, given, len(given["y"]) / 2)


def mean_taken_twice(solution: Function, **given: Any) -> Any:
    """You divide by the number of rows twice. Twice the data then gives half the value, and
    learning slows down as the table grows.

    Hint: find every division and every mean, in the functions that you call as well.
    """
    return scaled(solution, given, 1 / len(given["y"]))


def missing_brackets_in_divisor(solution: Function, **given: Any) -> Any:
    """You multiply by the number of rows where you meant to divide by it. Python reads a / 2 * m
    from left to right, as (a / 2) * m.

    Hint: put brackets around the whole of each divisor.
    """
    return scaled(solution, given, len(given["y"]) ** 2 / 2)


def divides_by_feature_count(solution: Function, **given: Any) -> Any:
    """You divide by the number of columns instead of the number of rows. The mean is over the
    examples, and each example is a row of X.

    Hint: print the shape of X beside the number that you divide by.
    """
    rows, columns = given["X"].shape
    return scaled(solution, given, rows / columns)


def row_column_broadcast(solution: Function, **given: Any) -> Any:
    """Every prediction is compared with every goal, not only with its own. NumPy turns a column
    minus a flat array into a square table, and raises no error.

    Hint: print the shapes of your predictions, of y and of their difference.
    """
    return solution(**given | _all_pairs(given))


def row_column_broadcast__summed(solution: Function, **given: Any) -> Any:
    return scaled(solution, given | _all_pairs(given), len(given["y"]))


def only_last_sample_counts(solution: Function, **given: Any) -> Any:
    """Only the last row of the data has any effect. What the earlier rows contribute is
    overwritten, or is never added.

    Hint: in your loop over the rows, look at how the total grows and how that line is indented.
    """
    last = {"X": given["X"][-1:], "y": given["y"][-1:]}
    return scaled(solution, given | last, 1 / len(given["y"]))


def only_last_sample_counts__undivided(solution: Function, **given: Any) -> Any:
    return solution(**given | {"X": given["X"][-1:], "y": given["y"][-1:]})


def missing_bias(solution: Function, **given: Any) -> Any:
    """The bias plays no part in your result. Without it, the model's output at an input of 0 can
    never change, and a fitted line must pass through the origin.

    Hint: change only a bias and call your function again. Should the result stay the same?
    """
    return solution(**given | {"X": given["X"] * (np.arange(given["X"].shape[1]) > 0)})


def _all_pairs(given: Any) -> dict[str, Any]:
    rows = len(given["y"])
    return {"X": np.repeat(given["X"], rows, axis=0), "y": np.tile(given["y"], rows)}


def return_inside_loop__of_the_rows(solution: Function, **given: Any) -> Any:
    """Only the first row of the data has any effect. A return that is reached inside a loop ends
    the function on the spot.

    Hint: look at how far your return is indented.
    """
    first = {"X": given["X"][:1], "y": given["y"][:1]}
    return scaled(solution, given | first, 1 / len(given["y"]))


def missing_brackets_in_divisor__of_the_two(solution: Function, **given: Any) -> Any:
    return scaled(solution, given, len(given["y"]) ** 2 / 4)
