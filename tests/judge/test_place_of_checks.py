"""A pytest check scores the notebook as it stands at the check's place, whenever it is run."""

import random

import pytest

from tests.notebooks import answer, code, graded
from tests.running import Course

FIRST = "factor = 2\nxs = [1, 2]\ndef double(x): return factor * x\n"
CELLS = [answer("first", FIRST), answer("second", "def triple(x): return 3 * x")]
CHECKS = """
@pytest.mark.check("first", points=1)
def test_double(student, public):
    with public():
        assert student.double(2) == 4, "Twice 2 is 4."
    assert student.double(31337) == 62674

@pytest.mark.check("first", points=2)
def test_xs(student, public):
    with public():
        assert student.xs == [1, 2], "xs should be [1, 2]."

@pytest.mark.check("second", points=4)
def test_triple(student):
    assert student.triple(31337) == 94011
"""
# What is added to the first answer, a cell at the end, and the check that this loses.
CASES = {
    "mended-later": ("def double(x): return 0", "def double(x): return 2 * x", "test_double"),
    "defined-later": ("del double", "def double(x): return 2 * x", "test_double"),
    "global-set-later": ("factor = 5", "factor = 2", "test_double"),
    "helper-later": ("double = lambda x: add(x, x)", "from operator import add", "test_double"),
    "star-later": ("double = lambda x: add(x, x)", "from operator import *", "test_double"),
    "grown-later": ("xs = [1]", "xs.append(2)", "test_xs"),
    "grown-by-a-call": ("xs = [1]\ndef grow(): xs.append(2)", "grow()", "test_xs"),
    "grown-by-an-alias": ("xs = [1]\nys = xs", "ys += [2]", "test_xs"),
    "grown-by-a-twin": ("ys = [1]\nxs = ys", "list.append(ys, 2)", "test_xs"),
    "mended-after-a-chain": (
        "a0 = 5\n" + "".join(f"a{n + 1} = a{n}\n" for n in range(3000)) + "factor = a3000",
        "factor = 2",
        "test_double",
    ),
    "mended-after-much-code": ("factor = 5", "factor = 2\n#" + "-" * 100_000, "test_double"),
    "spoilt-later": ("", "double = xs = None", None),
    "spoilt-unseen": ("", "globals().update(factor=0, xs=[])", None),
    "library-spoilt": (
        "import math\ndouble = lambda x: math.fabs(2 * x)",
        "math.fabs = None",
        None,
    ),
    "dies-later": ("", "import os; os._exit(1)", None),
}


def hand_in(course, student, added, later, cells=CELLS):
    course.hand_in(student, [*cells, code(later)], first=FIRST + added)


@pytest.fixture(scope="module")
def graded_class(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course"), CELLS, checks=CHECKS)
    for student, (added, later, _) in CASES.items():
        hand_in(course, student, added, later)
    return course.grade()


@pytest.mark.parametrize("student", CASES)
def test_a_later_cell_neither_gains_nor_costs_a_point(graded_class, student):
    lost = CASES[student][2]
    assert graded_class.failed(student) == {lost} - {None}
    if lost:
        assert not graded_class.checks(student)[lost]["hidden"]


def test_any_mix_of_cells_scores_as_if_each_check_ran_in_turn(tmp_path):
    """A hidden test cell makes the scoring a run of its own, with each check at its place."""
    hidden = graded("hidden", "### BEGIN HIDDEN TESTS\npass\n### END HIDDEN TESTS", points=0)
    lines = [line for case in CASES.values() for line in case[:2] if len(line) < 99]
    lines.remove(CASES["spoilt-unseen"][1])
    verdicts = []
    for name, cells in {"at-the-end": CELLS, "in-turn": [*CELLS, hidden]}.items():
        course, rng = Course(tmp_path / name, cells, checks=CHECKS), random.Random(3)
        for number in range(60):
            added, later = ("\n".join(rng.sample(lines, rng.randint(0, 3))) for _ in range(2))
            hand_in(course, f"s{number}", added, later, cells)
        results = course.grade()
        verdicts.append({student: results.failed(student) for student in results.results})
    assert verdicts[0] == verdicts[1]
    assert len(set(map(frozenset, verdicts[0].values()))) > 3


def test_what_only_shows_something_costs_no_time_and_raises_no_doubt(tmp_path):
    slow = code("import time; time.sleep(30)") | {"metadata": {"tags": ["illustration"]}}
    refused = slow | {"source": "import absent"}
    cells = [CELLS[0], refused, slow, CELLS[1], graded("cell", "assert triple(1) == 3")]
    limits = {"total_seconds": 1, "cell_seconds": 5}
    course = Course(tmp_path, cells, checks=CHECKS, limits=limits)
    course.hand_in("ann", first=FIRST + "xs = []")
    graded_class = course.grade()
    assert (graded_class["ann"]["score"], graded_class["ann"]["status"]) == (6, "graded")
