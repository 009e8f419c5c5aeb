"""What a notebook's figures cost with no grader: the cells that make them, and one drawing."""

import contextlib
import io
import time
import warnings
from unittest import mock

from autograder.course.names import parse

# Where the answer is itself a figure, the checks have it made, though not drawn, this often.
FOR_CHECKS = {
    "05-contours": "for _ in range(5): plot_descent(g, as_numbers(run)[:7]); plt.close('all')"
}


def seconds_in_figures(assignment, cells):
    """Only from the first answer on, since feedback shows no picture above that."""
    import matplotlib.pyplot as plt

    plt.switch_backend("agg")
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    first = [cell["metadata"].get("nbgrader", {}).get("solution") for cell in code].index(True)
    sources = ["".join(cell["source"]) for cell in code] + [FOR_CHECKS.get(assignment, "")]
    names, seconds = {}, 0
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        for index, source in enumerate(sources):
            with mock.patch.object(plt, "figure", wraps=plt.figure) as figure:
                start = time.perf_counter()
                exec(compile(parse(source), "cell", "exec"), names)
                for number in plt.get_fignums():
                    plt.figure(number).savefig(io.BytesIO(), format="png")
                if index >= first and figure.called:
                    seconds += time.perf_counter() - start
            plt.close("all")
    return seconds
