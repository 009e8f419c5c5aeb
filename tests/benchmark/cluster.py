"""A Dask cluster on this machine's own cores, beside a local run."""

import resource
import tempfile
import time
from pathlib import Path

import click
import psutil

from tests.benchmark.made_up_class import small_course
from tests.benchmark.measuring import grade, megabytes, start_grading, timed
from tests.clusters import Cluster
from tests.notebooks import answer, graded
from tests.running import Course

CELLS = [answer("x", "x = 1"), graded("one", "assert x == 1")]


@click.command(help=__doc__)
@click.option("--students", default=20_000, show_default=True, help="In the largest class.")
def cluster(students):
    with tempfile.TemporaryDirectory() as folder, Cluster(Path(folder, "cluster")) as dask:
        there = ("--no-record", "--scheduler", dask.address)
        for _ in range(2):
            dask.add_worker("--no-nanny")
        small = small_course(Path(folder, "small"), 600)
        local = timed(grade, small, "small", "local", "--no-record", "--jobs=2")
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        remote = timed(grade, small, "small", "remote", *there)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        assert len({(small / it / "results.jsonl").read_bytes() for it in ("local", "remote")}) == 1
        click.echo(f"600 small: {local:.1f} s here, {remote:.1f} s there, {local / remote:.0%}")
        click.echo(f"The client's CPU for each: {(sum(after[:2]) - sum(before[:2])) / 0.6:.1f} ms")

        _large_class(Course(Path(folder, "large"), CELLS), students, there, dask)


@click.command()
def cluster_waiting():
    """Times 8 workers and 1 on 64 submissions that each wait for 9 s."""
    with tempfile.TemporaryDirectory() as folder:
        course, seconds = Course(Path(folder, "course"), CELLS), {}
        for number in range(64):
            course.hand_in(number, x="import time; time.sleep(9); x = 1")
        for workers in (8, 1):
            with Cluster(Path(folder, str(workers))) as dask:
                for _ in range(workers):
                    dask.add_worker("--no-nanny")
                there = ("--no-record", "--scheduler", dask.address)
                seconds[workers] = timed(grade, course.root, "hw", f"out{workers}", *there)
            click.echo(f"{workers} worker(s): {seconds[workers]:.1f} s")
        click.echo(f"{seconds[1] / seconds[8]:.2f} times as fast")


def _large_class(course, students, options, dask):
    for number in range(students):
        course.hand_in(number, x=f"x = {number % 2}")
    start, samples = time.monotonic(), []
    run = start_grading(course.root, "hw", "out", *options)
    others = [psutil.Process(process.pid) for process in dask.processes]
    while run.poll() is None:
        samples.append((megabytes([run]), megabytes(others)))
        time.sleep(1)
    assert run.returncode == 0
    early, late = samples[len(samples) // 10], map(max, zip(*samples, strict=True))
    click.echo(f"{students} in {time.monotonic() - start:.0f} s. MB after a tenth, and at most:")
    for name, first, most in zip(("client", "scheduler and workers"), early, late, strict=True):
        click.echo(f"  {name}: {first:.0f}, {most:.0f}")
