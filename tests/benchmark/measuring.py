"""What the benchmarks share: starting `grade`, and reading the clock and the memory."""

import compileall
import contextlib
import subprocess
import time
from pathlib import Path

import psutil

import autograder
from tests.running import PROGRAM


def compile_package():
    """pip compiles what it installs, but not a checkout."""
    compileall.compile_dir(Path(autograder.__file__).parent, quiet=1)


def start_grading(course, name, out, *options, source="submitted"):
    command = [PROGRAM, "grade", name, source, "--out", out, *options]
    return psutil.Popen(command, cwd=course, stdout=subprocess.DEVNULL)


def grade(course, name, out, *options, **how):
    assert start_grading(course, name, out, *options, **how).wait() == 0


def timed(action, *arguments, **how):
    start = time.perf_counter()
    action(*arguments, **how)
    return time.perf_counter() - start


def megabytes(processes):
    total = 0
    for process in processes:
        with contextlib.suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total / 2**20


def peak_memory(process):
    """The whole tree's share of memory, sampled. This slows the run, so it is not a timed one."""
    peak = 0
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            peak = max(peak, megabytes([process, *process.children(recursive=True)]))
        time.sleep(0.02)
    return peak
