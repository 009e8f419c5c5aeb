"""Times `autograder grade` beside `otter run` on the small assignment, and compares the totals."""

import json
import subprocess
import tempfile
import textwrap
from pathlib import Path

import click

from tests.benchmark.made_up_class import SMALL, small_course
from tests.benchmark.measuring import grade, timed
from tests.notebooks import cells_of, grade_id, save
from tests.running import Graded

TEST_FILE = """\
from otter.test_files import test_case

OK_FORMAT = False
name = {name!r}

@test_case(points={points}, hidden=True)
def test_it(env):
    exec({source!r}, env)
"""


@click.command(help=__doc__)
@click.argument("otter", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.option("--students", type=click.IntRange(min=1), default=20, show_default=True)
def beside_otter(otter, students):
    def run(*arguments):
        path = {"PATH": f"{otter.parent}:/usr/bin:/bin", "HOME": folder}
        subprocess.run([otter, *arguments], cwd=folder, env=path, check=True, capture_output=True)

    with tempfile.TemporaryDirectory() as folder:
        course = small_course(Path(folder), students)
        ours = timed(grade, course, "small", "out")
        scores = Graded(course / "out", "")
        write_tests(course / "tests")
        run("generate")
        theirs = 0
        for path in sorted(course.glob("submitted/*/small/work.ipynb")):
            save(course / "work.ipynb", [cell for cell in cells_of(path) if not is_test(cell)])
            theirs += timed(run, "run", "work.ipynb", "-a", "autograder.zip")
            tests = json.loads((course / "results.json").read_text())["tests"]
            if sum(test.get("score", 0) for test in tests) != scores[path.parts[-3]]["score"]:
                raise click.ClickException(f"The totals of {path.parts[-3]} differ.")
    click.echo(f"{students} submissions: autograder {ours:.2f} s, Otter {theirs:.1f} s")
    click.echo(f"{theirs / ours:.1f} times as fast. All totals agree.")


def is_test(cell):
    return cell["metadata"].get("nbgrader", {}).get("grade")


def write_tests(folder):
    """Otter keeps each test in a file, and runs it after the notebook."""
    folder.mkdir()
    for cell in filter(is_test, SMALL):
        name, points = grade_id(cell), cell["metadata"]["nbgrader"]["points"]
        source = textwrap.dedent("".join(cell["source"]))
        (folder / f"{name}.py").write_text(
            TEST_FILE.format(name=name, points=points, source=source)
        )
