"""How commands fare as classes and files grow."""

import json
import statistics
import tempfile
import time
import zipfile
from pathlib import Path

import click

from tests.benchmark.made_up_class import small_course
from tests.benchmark.measuring import grade, megabytes, start_grading, timed
from tests.running import autograder


@click.command()
@click.argument("sizes", nargs=-1, type=int)
def class_sizes(sizes):
    """Times the commands on the small assignment, and what a zipped download adds."""
    click.echo("| Students | grade | Its own memory | Unchanged | From a zip | export | backup |")
    for size in sizes or (1, 30, 300, 3000):
        with tempfile.TemporaryDirectory() as folder:
            course = small_course(Path(folder), size)
            peaks = []
            first = timed(_watch, start_grading(course, "small", "out"), peaks)
            again = timed(grade, course, "small", "out")
            with zipfile.ZipFile(course / "class.zip", "w", zipfile.ZIP_DEFLATED) as archive:
                for path in course.glob("submitted/*/*/*"):
                    archive.write(path, path.relative_to(course))
            zipped = timed(grade, course, "small", "out", source="class.zip")
            rest = [timed(autograder, *it, cwd=course) for it in (["export"], ["backup", "b.zip"])]
            cells = [f"{first:.1f} s", f"{max(peaks):.0f} MB"]
            cells += [f"{seconds:.2f} s" for seconds in (again, zipped, *rest)]
            click.echo(f"| {size} | {' | '.join(cells)} |")


@click.command()
def single_commands():
    """Times `--help`, `check`, `release`, and `grade` on a notebook of 50 MB."""
    with tempfile.TemporaryDirectory() as folder:
        course = small_course(Path(folder), 1)
        document = json.loads((course / "source/small/work.ipynb").read_bytes())
        lines = [f"step {step}: loss 0.123456789\n" for step in range(750_000)]
        document["cells"][3]["outputs"] = [
            {"output_type": "stream", "name": "stdout", "text": lines},
            {"output_type": "display_data", "data": {"image/png": "A" * 20_000_000}},
        ]
        grade(course, "small", "out")
        commands = {
            "--help": [],
            "check": ["source/small/work.ipynb"],
            "release": ["small", "--out=r"],
        }
        for name, rest in commands.items():
            median = statistics.median(timed(autograder, name, *rest, cwd=course) for _ in range(5))
            click.echo(f"{name}: {median:.2f} s")
        times = []
        for run in range(5):
            (course / "large.ipynb").write_text(json.dumps(document | {"run": run}, indent=1))
            times.append(timed(grade, course, "small", "out", source="large.ipynb"))
        size = (course / "large.ipynb").stat().st_size / 1e6
        click.echo(f"grade, one notebook of {size:.0f} MB: {statistics.median(times):.2f} s")


def _watch(run, peaks):
    while run.poll() is None:
        peaks.append(megabytes([run]))
        time.sleep(0.1)


COMMANDS = (class_sizes, single_commands)
