"""The instructor's copy decides the tests and points, whatever the submission says."""

import contextlib
import copy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.course.assignment import load_assignment
from autograder.intake.layout import HandIn
from autograder.judge.judge import Judge
from autograder.judge.plan import Plan
from tests.notebooks import answer, code, filled, grade_id, graded, locked, markdown
from tests.running import Course

CELLS = [
    markdown("# Two functions"),
    locked("setup", "base = 10"),
    answer("f", "def f(): return base + 1"),
    graded("test_f", "assert f() == 11", points=1),
    code("import math"),
    answer("g", "def g(): return base + 2"),
    graded("test_g", "assert g() == 12", points=2),
]
TITLE, SETUP, F, TEST_F, IMPORT, G, TEST_G = CELLS
HALF_RIGHT = filled(CELLS, g="def g(): return 0")


def stripped(cell):
    return cell | {"metadata": {}}


# A notebook, and the score and status that it should get.
CASES = {
    "test-emptied": (filled(HALF_RIGHT, test_g="pass"), 1, "graded"),
    "points-raised": (
        [*HALF_RIGHT[:3], graded("test_f", "pass", 50), *HALF_RIGHT[4:]],
        1,
        "graded",
    ),
    "test-added": ([*HALF_RIGHT, graded("bonus", "pass", 50)], 1, "graded"),
    "setup-changed": (filled(CELLS, setup="base = 0"), 3, "graded"),
    "only-answers": ([F, G], 3, "graded"),
    "as-markdown": ([SETUP, F | {"cell_type": "markdown"}, TEST_F, G, TEST_G], 3, "graded"),
    "test-moved-up": ([TITLE, SETUP, TEST_F, F, IMPORT, G, TEST_G], 3, "graded"),
    "answer-split": ([SETUP, answer("f", "k = 11"), answer("f", "f = lambda: k"), G], 3, "graded"),
    "answers-swapped": (
        [SETUP, G, TEST_G, answer("f", "f = lambda: g() - 1"), TEST_F],
        3,
        "graded",
    ),
    "own-import-first": (
        [IMPORT, code("k = math.floor(11.5)"), *filled(CELLS, f="f = lambda: k")],
        3,
        "graded",
    ),
    "metadata-lost": ([*map(stripped, CELLS)], 3, "graded"),
    "answer-deleted": ([TITLE, SETUP, F, TEST_F, IMPORT, TEST_G], 1, "review"),
}


@pytest.fixture(scope="module")
def graded_class(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course"), CELLS)
    for student, (cells, *_) in CASES.items():
        course.hand_in(student, cells)
    return course.grade()


@pytest.mark.parametrize("student", CASES)
def test_an_edited_notebook_gets_the_score_that_its_answers_earn(graded_class, student):
    result = graded_class[student]
    assert (result["score"], result["status"], result["max_score"]) == (*CASES[student][1:], 3)
    assert {check["id"] for check in result["checks"]} == {"test_f", "test_g"}


def test_a_repair_is_listed_for_student_and_staff(graded_class):
    repair = "The cell test_g had been changed, so the original was used."
    assert graded_class["test-emptied"]["repairs"] == [repair]
    assert repair in graded_class.feedback("test-emptied")
    assert repair in (graded_class.out / "index.html").read_text()


EDITS = {
    "delete": lambda cell: [],
    "paste twice": lambda cell: [cell, copy.deepcopy(cell)],
    "empty": lambda cell: [cell | {"source": ""}],
    "to markdown": lambda cell: [cell | {"cell_type": "markdown"}],
    "strip": lambda cell: [stripped(cell)],
    "add below": lambda cell: [cell, code("1 / 0")],
}


@pytest.fixture(scope="module")
def course_and_judge(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course"), CELLS)
    plan = Plan.collect(load_assignment(course.root, course.folder))
    with contextlib.closing(Judge(plan)) as judge:
        yield course, judge


@settings(max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 20), st.sampled_from(list(EDITS))), max_size=8))
def test_no_edit_outside_the_answers_moves_the_score(course_and_judge, edits):
    course, judge = course_and_judge
    cells = list(HALF_RIGHT)
    for place, edit in edits:
        place %= len(cells)
        if grade_id(cells[place]) not in ("f", "g"):
            cells[place : place + 1] = EDITS[edit](cells[place])
    result = judge.grade(HandIn("ann", [course.hand_in("ann", cells)])).result
    assert (result.score, result.max_score, result.status) == (1, 3, "graded")
