"""The commands that do not depend on the size of a class."""

import json
import statistics
import tempfile
import tomllib
from pathlib import Path

import click

from tests.benchmark.made_up_class import small_course
from tests.benchmark.measuring import grade, timed
from tests.notebooks import cells_of, filled, save
from tests.running import ROOT, autograder

PLOTTING = "05-contours"
COMMANDS = [
    "--help",
    "check source/small/work.ipynb",
    f"check {PLOTTING}.ipynb",
    "release small --out=r",
]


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
        autograder("release", PLOTTING, "--out", course / "r")
        answers = tomllib.loads((ROOT / f"tests/assignments/answers/{PLOTTING}.toml").read_text())
        released = cells_of(course / "r" / PLOTTING / f"{PLOTTING}.ipynb")
        save(course / f"{PLOTTING}.ipynb", filled(released, **answers["right"]))
        for line in COMMANDS:
            runs = (timed(autograder, *line.split(), cwd=course) for _ in range(5))
            click.echo(f"{line}: {statistics.median(runs):.2f} s")
        times = []
        for run in range(5):
            (course / "large.ipynb").write_text(json.dumps(document | {"run": run}, indent=1))
            times.append(timed(grade, course, "small", "out", source="large.ipynb"))
        size = (course / "large.ipynb").stat().st_size / 1e6
        click.echo(f"grade, one notebook of {size:.0f} MB: {statistics.median(times):.2f} s")
