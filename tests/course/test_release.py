"""What students get, and what they do not."""

import shutil
from importlib.resources import files

import pytest

from tests.nbgrader_oracle import nbgrader
from tests.notebooks import answer, cells_of, code, filled, graded, markdown, save, written
from tests.running import Course, autograder

SOLUTION = '''
import math
from collections.abc import Sequence

from reference.constants import HALF as half

UNUSED = "SECRET"


def _square(x: float) -> float:
    return x * x


def area(sides: Sequence[float], scale: float = 1) -> float:
    """Return the area."""
    return _square(scale) * half * math.prod(sides)  # SECRET
'''
PICTURE = {"image/png": "SECRET"}
CELLS = [
    code("SECRET = 1") | {"metadata": {"tags": ["instructor-only"]}},
    answer("area", "from reference.shapes import area"),
    graded(
        "t", "assert area([2, 3]) == 3\n### BEGIN HIDDEN TESTS\n'SECRET';\n### END HIDDEN TESTS"
    ),
    answer("unmarked", "y = 'SECRET'")
    | {"outputs": [{"output_type": "stream", "name": "stdout", "text": "SECRET"}]},
    written("why", "SECRET ![](attachment:a.png)") | {"attachments": {"a.png": PICTURE}},
    markdown(
        "Draw it. ![](attachment:b.png)\n=== BEGIN MARK SCHEME ===\n![](attachment:a.png)\n"
        "=== END MARK SCHEME ===",
        grade_id="task",
        task=True,
        locked=True,
        points=1,
    )
    | {"attachments": {"a.png": PICTURE, "b.png": {"image/png": "KEPT"}}},
]
CHECKS = (
    '@pytest.mark.check("area", points=1)\ndef test_area(student): assert student.area([4], 2) == 8'
)


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path, CELLS, checks=CHECKS, limits={"cell_seconds": 7})
    (tmp_path / "reference").mkdir()
    (tmp_path / "reference/shapes.py").write_text(SOLUTION)
    (tmp_path / "reference/constants.py").write_text("ONE = 1\nHALF = ONE / 2")
    (course.folder / "data.csv").write_text("1,2")
    (course.folder / "conftest.py").write_text("# SECRET")
    save(course.folder / ".ipynb_checkpoints/hw-checkpoint.ipynb", CELLS)
    save(course.folder / "old/hw.ipynb", CELLS)
    return course


def test_release_holds_stubs_and_data_and_no_secret(course):
    course.run("release", "hw", "--out", "release")
    target = course.root / "release/hw"
    assert sorted(path.name for path in target.iterdir()) == ["data.csv", "hw.ipynb"]
    assert "SECRET" not in (target / "hw.ipynb").read_text()
    assert "KEPT" in (target / "hw.ipynb").read_text()
    assert "".join(cells_of(target / "hw.ipynb")[0]["source"]) == (
        'def area(sides, scale=1):\n    """Return the area."""\n'
        "    # YOUR CODE HERE\n    raise NotImplementedError()"
    )
    said = course.run("grade", target, "release", "--out", "out", status=2)
    assert "is the students' copy" in said


def test_a_solution_brings_along_what_it_uses(course):
    assert "earns all 2 automatic points" in course.run("validate")


def test_release_overwrites_a_release_but_never_work_or_sources(course):
    for _ in range(2):
        course.run("release", "hw", "--out", "release")
    notebook = course.root / "release/hw/hw.ipynb"
    save(notebook, filled(cells_of(notebook), area="mine"))
    assert "holds someone's work" in course.run("release", "hw", "--out", "release", status=2)
    assert "mine" in notebook.read_text()
    assert "sources" in course.run("release", "hw", "--out", "assignments", status=2)
    assert cells_of(course.notebook) == CELLS


def test_release_equals_nbgraders(tmp_path):
    shutil.copytree(
        files("nbgrader") / "docs/source/user_guide/source/ps1", tmp_path / "source/ps1"
    )
    hidden = "assert 1\n### BEGIN HIDDEN TESTS\nassert 2\n### END HIDDEN TESTS\nassert 3"
    save(tmp_path / "source/ps1/problem3.ipynb", [graded("t", hidden), answer("a", "x = 1")])
    nbgrader(tmp_path, "generate_assignment", "ps1")
    autograder("release", "ps1", "--out", "ours", cwd=tmp_path)
    theirs = sorted((tmp_path / "release/ps1").iterdir())
    assert [path.name for path in theirs] == sorted(
        p.name for p in (tmp_path / "ours/ps1").iterdir()
    )
    for path in theirs[1:]:
        assert cells_of(tmp_path / "ours/ps1" / path.name) == cells_of(path)
