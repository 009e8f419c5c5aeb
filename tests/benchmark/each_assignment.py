"""Times a submission of each shipped assignment on one core, right and wrong, with feedback."""

import os
import tempfile
import tomllib
from pathlib import Path

import click

from tests.benchmark.measuring import grade, timed
from tests.notebooks import cells_of, filled, save, without_experiments
from tests.running import ROOT, autograder

SIZE = 20


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
def each_assignment(names):
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    click.echo("| Assignment | Right | Wrong | Right, with the notebook's experiments |")
    for path in sorted(ROOT.glob("tests/assignments/answers/*.toml")):
        if names and path.stem not in names:
            continue
        answers = tomllib.loads(path.read_text())
        with tempfile.TemporaryDirectory() as folder:
            autograder("release", path.stem, "--out", folder)
            whole = filled(cells_of(next(Path(folder).glob("*/*.ipynb"))), **answers["right"])
        bare = without_experiments(whole)
        listed = answers["listed"]
        spread = (listed[number * len(listed) // SIZE] for number in range(SIZE))
        wrong = [filled(bare, **{entry["exercise"]: entry["source"]}) for entry in spread]
        start_up = _seconds(path.stem, [bare])
        times = [
            1000 * (_seconds(path.stem, [bare, *notebooks]) - start_up) / len(notebooks)
            for notebooks in ([bare] * SIZE, wrong, [whole] * 4)
        ]
        click.echo(f"| {path.stem} | " + " | ".join(f"{it:.0f} ms" for it in times) + " |")


def _seconds(name, notebooks):
    with tempfile.TemporaryDirectory() as folder:
        for number, cells in enumerate(notebooks):
            save(Path(folder, "submitted", f"{number}.ipynb"), cells)
        return timed(grade, folder, ROOT / "assignments" / name, "out", "--no-record")
