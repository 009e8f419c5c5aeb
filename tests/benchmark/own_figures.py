"""What a notebook's figures cost with no grader: the cells that make them, and one drawing."""

import contextlib
import io
import time
import warnings

from autograder.course.names import parse


def seconds_in_figures(cells):
    """Only from the first answer on, since feedback shows no picture above that."""
    import matplotlib.pyplot as plt

    plt.switch_backend("agg")
    names, seconds, is_shown = {}, 0, False
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        for cell in (cell for cell in cells if cell["cell_type"] == "code"):
            is_shown = is_shown or cell["metadata"].get("nbgrader", {}).get("solution")
            start = time.perf_counter()
            exec(compile(parse("".join(cell["source"])), "cell", "exec"), names)
            for number in plt.get_fignums():
                plt.figure(number).savefig(io.BytesIO(), format="png")
            if is_shown and plt.get_fignums():
                seconds += time.perf_counter() - start
            plt.close("all")
    return seconds
