"""Times a submission of each shipped assignment on one core, right and wrong, with feedback."""

import os
import tempfile
import tomllib
from itertools import pairwise
from pathlib import Path
from statistics import median

import click

from tests.benchmark.measuring import grade
from tests.benchmark.own_figures import seconds_in_figures
from tests.notebooks import cells_of, filled, save
from tests.running import ROOT, autograder

SIZE = 20
FIGURE_RUNS = 2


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
        seconds_in_figures(path.stem, right)  # for the imports
        drawing = [seconds_in_figures(path.stem, right) for _ in range(FIGURE_RUNS)]
        each = _seconds_for_each(path.stem, [right, *(it for one in wrong for it in (right, one))])
        figures = median(
            drawing + [seconds_in_figures(path.stem, right) for _ in range(FIGURE_RUNS)]
        )
        times = [figures, median(each[::2]) - figures, median(each[1::2]) - figures]
        click.echo(f"| {path.stem} | " + " | ".join(f"{1000 * it:.0f} ms" for it in times) + " |")


def _seconds_for_each(name, notebooks):
    """For all but the first: the time from the page before to its own."""
    with tempfile.TemporaryDirectory() as folder:
        for number, cells in enumerate(notebooks):
            save(Path(folder, "submitted", f"{number:03}.ipynb"), cells)
        grade(folder, ROOT / "assignments" / name, "out", "--no-record")
        written = [path.stat().st_mtime for path in sorted(Path(folder).glob("out/feedback/*"))]
    assert written == sorted(written)
    return [now - before for before, now in pairwise(written)]
