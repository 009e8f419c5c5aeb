"""What a notebook's figures cost with no grader: the time in Matplotlib, to make and draw each."""

import contextlib
import io
import signal
import statistics
import time
import traceback
import warnings

from IPython.core.inputtransformer2 import TransformerManager

RUNS = 3
SAMPLE_SECONDS = 0.001


def seconds_in_figures(cells):
    """The first run does the imports and fills the caches, and is not counted."""
    sources = [
        TransformerManager().transform_cell("".join(cell["source"]))
        for cell in cells
        if cell["cell_type"] == "code"
    ]
    plain = [
        "\n".join(line for line in source.splitlines() if "get_ipython()" not in line)
        for source in sources
    ]
    return statistics.median([_sampled(plain) for _ in range(1 + RUNS)][1:])


def _sampled(sources):
    import matplotlib.pyplot as plt

    plt.switch_backend("agg")
    inside, last = 0, time.process_time()

    def sample(_, frame):
        nonlocal inside, last
        before, last = last, time.process_time()
        modules = (it.f_globals.get("__name__", "") for it, _ in traceback.walk_stack(frame))
        inside += (last - before) * any(name.startswith("matplotlib") for name in modules)
        last = time.process_time()

    names = {}
    signal.signal(signal.SIGPROF, sample)
    signal.setitimer(signal.ITIMER_PROF, SAMPLE_SECONDS, SAMPLE_SECONDS)
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        for source in sources:
            exec(source, names)
            for number in plt.get_fignums():
                plt.figure(number).savefig(io.BytesIO(), format="png")
            plt.close("all")
    signal.setitimer(signal.ITIMER_PROF, 0)
    return inside
