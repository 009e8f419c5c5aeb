"""Times a submission of each shipped assignment on one core, right and wrong, with feedback."""

import ast
import os
import re
import shutil
import tempfile
import time
import tomllib
from itertools import pairwise, takewhile
from pathlib import Path
from statistics import median

import click
import numpy as np

from autograder.course.notebook import ILLUSTRATION_TAG
from tests.benchmark.measuring import grade
from tests.notebooks import cells_of, filled, grade_id, save
from tests.running import ROOT, autograder

SIZE = 20
DRAWING = re.compile(r"\b(plt|plot_descent)\b")
# This answer is itself a figure, so it cannot be taken out. Its tests have it made this often.
FIGURES_FOR_TESTS = {"05-contours": 4}


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
def each_assignment(names):
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    click.echo("| Assignment | Right | Wrong | Right, less its figures | Wrong, less its figures |")
    click.echo("|---|---|---|---|---|")
    for path in sorted(ROOT.glob("tests/assignments/answers/*.toml")):
        if names and path.stem not in names:
            continue
        answers = tomllib.loads(path.read_text())
        with tempfile.TemporaryDirectory() as folder:
            for part in ("reference", f"assignments/{path.stem}"):
                shutil.copytree(ROOT / part, Path(folder, part))
            times = right_and_wrong(Path(folder), path.stem, answers)
            notebook = next(Path(folder).glob("assignments/*/*.ipynb"))
            save(notebook, list(map(without_drawing, cells_of(notebook))))
            bare = right_and_wrong(Path(folder), path.stem, answers)
        count = FIGURES_FOR_TESTS.get(path.stem, 0)
        plotting = count * seconds_to_plot(answers) if count else 0
        times += [it - plotting for it in bare]
        click.echo(f"| {path.stem} | " + " | ".join(f"{1000 * it:.0f} ms" for it in times) + " |")


def without_drawing(cell):
    """An illustration keeps what it works out and prints before it begins to draw."""
    if ILLUSTRATION_TAG not in cell["metadata"].get("tags", ()):
        return cell
    statements = map(ast.unparse, ast.parse("".join(cell["source"])).body)
    return cell | {"source": "\n".join(takewhile(lambda it: not DRAWING.search(it), statements))}


def right_and_wrong(course, name, answers):
    """The medians. They take turns, and each is timed from the page before to its own."""
    with tempfile.TemporaryDirectory() as folder:
        autograder("release", name, "--out", folder, cwd=course)
        right = filled(cells_of(next(Path(folder).glob("*/*.ipynb"))), **answers["right"])
        notebooks, listed = [right], answers["listed"]
        for entry in (listed[number * len(listed) // SIZE] for number in range(SIZE)):
            notebooks += [right, filled(right, **{entry["exercise"]: entry["source"]})]
        for number, cells in enumerate(notebooks):
            # No two students type the same, so nothing may be remembered from one to the next.
            theirs = (cell for cell in cells if grade_id(cell) in answers["right"])
            typed = {grade_id(it): f"{''.join(it['source'])}\n# {number}" for it in theirs}
            save(Path(folder, "submitted", f"{number:03}.ipynb"), filled(cells, **typed))
        grade(folder, course / "assignments" / name, "out", "--no-record")
        written = [path.stat().st_mtime for path in sorted(Path(folder).glob("out/feedback/*"))]
    assert written == sorted(written)
    each = [now - before for before, now in pairwise(written)]
    return [median(each[::2]), median(each[1::2])]


def seconds_to_plot(answers):
    """The least that the right `plot_descent` takes here, with no grader and no drawing."""
    import matplotlib.pyplot as plt

    plt.switch_backend("agg")
    names, times = {"np": np, "plt": plt}, []
    exec(answers["right"]["plot_descent"], names)
    for _ in range(5):
        start = time.perf_counter()
        names["plot_descent"](lambda w: w[0] ** 2 + w[1] ** 2, np.array([[-3, 3], [1, 2]]))
        plt.close("all")
        times.append(time.perf_counter() - start)
    return min(times)
