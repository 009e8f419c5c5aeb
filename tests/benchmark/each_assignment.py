"""Times a submission of each shipped assignment on one core, right and wrong, with feedback."""

import os
import tempfile
import tomllib
from pathlib import Path

import click

from tests.benchmark.measuring import grade, timed
from tests.benchmark.own_figures import seconds_in_figures
from tests.notebooks import cells_of, filled, save
from tests.running import ROOT, autograder

SIZE = 20


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
def each_assignment(names):
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    click.echo("| Assignment | Its own figures | Right, beyond those | Wrong, beyond those |")
    click.echo("|---|---|---|---|")
    for path in sorted(ROOT.glob("tests/assignments/answers/*.toml")):
        if names and path.stem not in names:
            continue
        answers = tomllib.loads(path.read_text())
        with tempfile.TemporaryDirectory() as folder:
            autograder("release", path.stem, "--out", folder)
            right = filled(cells_of(next(Path(folder).glob("*/*.ipynb"))), **answers["right"])
        listed = answers["listed"]
        spread = (listed[number * len(listed) // SIZE] for number in range(SIZE))
        wrong = [filled(right, **{entry["exercise"]: entry["source"]}) for entry in spread]
        start_up, figures = _seconds(path.stem, [right]), seconds_in_figures(right)
        times = [figures] + [
            (_seconds(path.stem, [right, *notebooks]) - start_up) / SIZE - figures
            for notebooks in ([right] * SIZE, wrong)
        ]
        click.echo(f"| {path.stem} | " + " | ".join(f"{1000 * it:.0f} ms" for it in times) + " |")


def _seconds(name, notebooks):
    with tempfile.TemporaryDirectory() as folder:
        for number, cells in enumerate(notebooks):
            save(Path(folder, "submitted", f"{number}.ipynb"), cells)
        return timed(grade, folder, ROOT / "assignments" / name, "out", "--no-record")
