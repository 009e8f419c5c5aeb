"""How test cells and written answers are scored, and what students learn of hidden ones."""

import pytest

from tests.notebooks import answer, code, graded, markdown, written
from tests.running import Course

HIDDEN = """
# Squares are right.
assert square(2) == 4, "two squared is four"
### BEGIN HIDDEN TESTS
def helper():
    return square(31337)
assert square(31337) == 982007569
### END HIDDEN TESTS
"""
IN_A_LOOP = """
n = 3
for _ in range(2):
    assert square(n) == n * n, n
    ### BEGIN HIDDEN TESTS
    n = 31337
    ### END HIDDEN TESTS
"""
CELLS = [
    answer("square", "def square(n):\n    return n * n\nshare = 2"),
    graded("squares", HIDDEN),
    graded("looped", IN_A_LOOP),
    graded("shared", "share", points=2),
    written("why", "Because.", points=3),
]
RIGHT = "def square(n):\n    return n * n\n"


@pytest.fixture(scope="module")
def graded_class(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course"), CELLS)
    course.hand_in("right")
    course.hand_in("visibly-wrong", square="square = lambda n: 5")
    loud = "def square(n):\n    print(n)\n    assert n < 10, n\n    return n * n"
    course.hand_in("secretly-wrong", [*CELLS, code("%history")], square=loud)
    warns = "import sys\nsquare = lambda n: print('oh', file=sys.stderr) or n * n\nshare = 2"
    course.hand_in("warns", square=warns)
    course.hand_in("silenced", square="get_ipython().showtraceback = lambda *a, **k: None")
    for name, share in {
        "half": "np.float64(0.5)",
        "none": "0",
        "excess": "7",
        "text": "'a'",
    }.items():
        course.hand_in(name, square=f"import numpy as np\n{RIGHT}share = {share}")
    course.hand_in("unwritten", why="YOUR ANSWER HERE")
    course.hand_in("written-below", [*CELLS, markdown("Mine.")], why="YOUR ANSWER HERE")
    return course.grade()


def test_a_check_has_the_fields_of_the_contract(graded_class):
    check = graded_class.checks("right")["squares"]
    expected = {"notebook": "hw", "exercise": "square", "points": 1, "score": 1, "status": "passed"}
    assert check.items() >= (expected | {"message": "", "mistake": None}).items()
    assert check["title"] == "Squares are right."


def test_a_visible_failure_is_shown_with_its_line(graded_class):
    assert graded_class.checks("visibly-wrong")["squares"]["message"] == (
        "AssertionError: two squared is four\n"
        '  in squares, line 2: assert square(2) == 4, "two squared is four"'
    )


def test_a_hidden_failure_is_shown_to_staff_only(graded_class):
    page = graded_class.feedback("secretly-wrong")
    for name in ("squares", "looped"):
        check = graded_class.checks("secretly-wrong")[name]
        assert check["message"] == "A hidden test failed."
        assert "31337" in check["detail"]
    assert "31337" not in page
    assert "982007569" not in page


def test_stderr_costs_nothing_and_silenced_errors_earn_nothing(graded_class):
    assert (graded_class["warns"]["score"], graded_class["silenced"]["score"]) == (4, 0)


@pytest.mark.parametrize(
    ("student", "score", "status"),
    [
        ("half", 0.5, "graded"),
        ("none", 0, "graded"),
        ("excess", 0, "review"),
        ("text", 2, "graded"),
    ],
)
def test_a_test_that_ends_in_a_number_gives_that_many_points(graded_class, student, score, status):
    assert graded_class.checks(student)["shared"]["score"] == score
    assert graded_class[student]["status"] == status


@pytest.mark.parametrize(
    ("student", "score"), [("right", None), ("unwritten", 0), ("written-below", None)]
)
def test_a_written_answer_awaits_a_person_unless_there_is_none(graded_class, student, score):
    assert graded_class.checks(student)["why"]["score"] == score


def test_a_test_that_the_solution_fails_is_never_a_silent_zero(tmp_path):
    course = Course(tmp_path, [answer("x", "x = 1"), graded("needs", "import not_installed")])
    course.hand_in("ann")
    result = course.grade()["ann"]
    assert result["status"] == "review"
    assert "solution fails needs too" in result["message"]
