"""What a notebook's figures cost with no grader: the time in Matplotlib, to make and draw each."""

import contextlib
import io
import signal
import time
import traceback
import warnings

from autograder.course.names import parse

SAMPLE_SECONDS = 0.001


def seconds_in_figures(cells):
    """Only from the first answer on, since feedback shows no picture above that."""
    import matplotlib.pyplot as plt

    plt.switch_backend("agg")
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    first = [cell["metadata"].get("nbgrader", {}).get("solution") for cell in code].index(True)
    names, samples = {}, []

    def run(part):
        for cell in part:
            exec(compile(parse("".join(cell["source"])), "cell", "exec"), names)
            for number in plt.get_fignums():
                plt.figure(number).savefig(io.BytesIO(), format="png")
            plt.close("all")

    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        run(code[:first])
        with _sampling(samples):
            run(code[first:])
    return sum(samples)


@contextlib.contextmanager
def _sampling(samples):
    last = time.process_time()

    def sample(_, frame):
        nonlocal last
        modules = (it.f_globals.get("__name__", "") for it, _ in traceback.walk_stack(frame))
        seconds = time.process_time() - last
        if any(name.startswith("matplotlib") for name in modules):
            samples.append(seconds)
        last = time.process_time()

    signal.signal(signal.SIGPROF, sample)
    signal.setitimer(signal.ITIMER_PROF, SAMPLE_SECONDS, SAMPLE_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
