"""Grades a large class, a tenth of it runaways, with 1 worker, with 8, and killed and resumed."""

import contextlib
import tempfile
import time
from pathlib import Path

import click
import psutil

from tests.benchmark.made_up_class import small_course
from tests.benchmark.measuring import grade, megabytes, start_grading
from tests.notebooks import cells_of, filled, save

LIMITS = "[limits]\ncell_seconds = 0.3\nmemory_mb = 150\nprocesses = 5\ndisk_mb = 5"
# Each also ends by itself, should a limit fail.
RUNAWAYS = [
    "for _ in range(10**8): pass",
    "for _ in range(10**7): print('x' * 100)",
    "import os; os._exit(1)",
    "import ctypes; ctypes.string_at(0)",
    "kept = np.empty(10**8)",
    "open('large', 'w').write('x' * 10**7)",
    "import subprocess as s; [it.wait() for it in [s.Popen(['sleep', '9']) for _ in range(8)]]",
]


@click.command(help=__doc__)
@click.option("--students", type=click.IntRange(min=50), default=2000, show_default=True)
def hostile_class(students):
    with tempfile.TemporaryDirectory() as folder:
        course = Path(folder)
        _write(course, students)
        for jobs in ("1", "8"):
            start = time.perf_counter()
            run = start_grading(course, "small", jobs, "--jobs", jobs)
            early, late = (_peak_until(run, course / jobs, n) for n in (students // 10, students))
            run.wait()
            click.echo(
                f"{jobs} worker(s): {time.perf_counter() - start:.0f} s; without the submissions' "
                f"own, {early:.0f} MB after a tenth and {late:.0f} MB at the end"
            )
        for quarter in (1, 2, 3):
            run = start_grading(course, "small", "killed")
            _peak_until(run, course / "killed", quarter * students // 4)
            run.kill()
            run.wait()
        grade(course, "small", "killed")
        results = {(course / out / "results.jsonl").read_bytes() for out in ("1", "8", "killed")}
        left = [
            it.info["cmdline"]
            for it in psutil.process_iter(["cmdline", "cwd"])
            if "/autograder-" in str(it.info["cwd"]) or it.info["cwd"] == folder
        ]
        if len(results) > 1 or left:
            raise click.ClickException(f"{len(results)} versions of the results; left: {left}")
        click.echo("All three results.jsonl are the same, byte for byte, and no process is left.")


def _write(course, students):
    small_course(course, students)
    (course / "autograder.toml").write_text(LIMITS)
    for number, path in enumerate(sorted(course.glob("submitted/*/small/*.ipynb"))[::10]):
        body = RUNAWAYS[number % len(RUNAWAYS)]
        save(path, filled(cells_of(path), gradient=f"def gradient(w, A, b):\n    {body}"))


def _peak_until(run, out, pages):
    peak = 0
    while run.poll() is None and len(list(out.glob("feedback/*"))) < pages:
        ours, level = [run], [run]
        with contextlib.suppress(psutil.Error):
            for _ in ("workers", "warm processes", "their outlets"):
                ours += (level := [child for it in level for child in it.children()])
        peak = max(peak, megabytes(ours))
        time.sleep(0.5)
    return peak
