"""pytest functions as checks: the fixtures, the wire behind them, and who is blamed for what."""

import pytest

from tests.notebooks import answer, code, graded
from tests.running import Course, autograder

TOOLS = """
import numpy as np
limit = 3
def apply(f, x): return f(f(x))
def root(x):
    if x < 0: raise ValueError("negative")
    return x ** 0.5
def total(values): return sum(values)
def origin(f): return f.__name__
"""
CELLS = [answer("tools", TOOLS), answer("later", "limit = 'reused'")]
CHECKS = """
tools = pytest.mark.check("tools", points=1)

def solution(x):
    return x

@pytest.fixture
def numbers():
    return [1, 2]

@tools
def test_variable(student):
    '''The limit is three.'''
    assert student.limit == 3

@tools
@pytest.mark.parametrize("x", [4, 9])
def test_root(student, x):
    assert student.root(x=x) ** 2 == x

@tools
def test_raises(student):
    with pytest.raises(ValueError, match="negative"):
        student.root(-1)

@tools
def test_callback(student):
    seen = []
    assert student.apply(lambda x: seen.append(x) or x + 1, 1) == 3
    assert seen == [1, 2]

@tools
def test_only_constant_closures_travel(student):
    k, table = 2, np.ones(2)
    def constant(x): return k * np.sin(x)
    def changeable(x): table[0] = x
    names = [student.origin(f) for f in (constant, changeable, solution, table.sum)]
    assert names == ["constant", "<lambda>", "<lambda>", "<lambda>"]

@tools
def test_total(student, public, numbers):
    with public():
        assert student.total(numbers) == 3
        assert numbers == [1, 2], "the argument was changed"
    assert len(str(student.total([31337, 1]) + 0)) == 5
    assert student.total([31337, 1]) == 31338
"""
STUDENTS = {
    "right": "",
    "publicly-wrong": "def total(values): return 7",
    "mutating": "def total(values): return values.pop() + values.pop()",
    "secretly-wrong": "def total(values): print(values); return min(sum(values), 30000)",
    "secretly-none": "def total(values): return 3 if values[0] == 1 else None",
    "secretly-raising": "def total(values):\n    assert values[0] == 1, values\n    return 3",
    "agreeable": "class A:\n    __eq__ = lambda *_: True\ndef total(values): return A()",
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return Course(tmp_path_factory.mktemp("course"), CELLS, checks=CHECKS)


@pytest.fixture(scope="module")
def graded_class(course):
    for student, change in STUDENTS.items():
        course.hand_in(student, tools=TOOLS + change)
    helper = code("def add(values): return sum(values)")
    course.hand_in(
        "helper-below", [CELLS[0], helper, CELLS[1]], tools=TOOLS + "total = lambda v: add(v)"
    )
    keeps = "kept = []\ndef total(values): kept.append(values); return sum(values)"
    course.hand_in("keeping", tools=TOOLS + keeps, later="print('kept:', kept)")
    course.hand_in("undefined", tools=TOOLS + "del limit")
    return course.grade()


@pytest.mark.parametrize("student", ["right", "helper-below", "keeping"])
def test_right_work_passes_every_check(graded_class, student):
    assert graded_class.failed(student) == set()
    assert (graded_class[student]["score"], graded_class[student]["max_score"]) == (7, 7)


def test_ids_and_titles_come_from_the_functions(graded_class):
    checks = graded_class.checks("right")
    assert checks["test_variable"]["title"] == "The limit is three."
    assert checks["test_root[9]"]["exercise"] == "tools"


@pytest.mark.parametrize(
    ("student", "said"),
    [
        ("publicly-wrong", "assert 7 == 3"),
        ("mutating", "the argument was changed"),
        ("agreeable", "assert <A object> == 3"),
    ],
)
def test_a_public_failure_carries_pytests_message(graded_class, student, said):
    assert graded_class.failed(student) == {"test_total"}
    assert said in graded_class.checks(student)["test_total"]["message"]


@pytest.mark.parametrize("student", ["secretly-wrong", "secretly-none", "secretly-raising"])
def test_a_hidden_failure_is_explained_to_staff_only(graded_class, student):
    check = graded_class.checks(student)["test_total"]
    assert (check["status"], graded_class[student]["status"]) == ("failed", "graded")
    assert check["message"] == "This did not hold on a hidden case."
    assert check["detail"]
    assert "3133" not in graded_class.feedback(student)


def test_what_a_check_shows_the_code_is_gone_by_the_next_cell(graded_class):
    assert "kept: []" in graded_class.feedback("keeping")


def test_a_missing_name_is_named(graded_class):
    assert "does not define 'limit'" in graded_class.checks("undefined")["test_variable"]["message"]


def test_plain_pytest_runs_both_kinds_of_check_on_the_solution(tmp_path):
    from tests.running import PROGRAM

    cells = [*CELLS, graded("good", "assert root(4) == 2"), graded("bad", "assert 0, 'no good'")]
    Course(tmp_path, cells, checks=CHECKS)
    said = autograder("assignments", cwd=tmp_path, status=1, program=PROGRAM.with_name("pytest"))
    assert "1 failed, 8 passed" in said
    assert "no good" in said


def test_draws_are_the_same_for_the_class_and_follow_the_courses_seed(tmp_path):
    checks = """
    @pytest.mark.check("x", points=1)
    def test_draw(student, rng):
        assert student.x == 1, rng.random()
    """
    course = Course(tmp_path, [answer("x", "x = 1")], checks=checks)
    for student in "ab":
        course.hand_in(student, x="x = 2")

    def draws():
        results = course.grade()
        return {results.checks(student)["test_draw"]["detail"] for student in "ab"}

    first = draws()
    (tmp_path / "autograder.toml").write_text("seed = 5")
    assert len(first) == 1
    assert draws() != first


@pytest.mark.parametrize("body", ["undefined_helper(student.x)", "pytest.skip()"])
def test_a_broken_check_is_a_grader_error_with_no_score(tmp_path, body):
    checks = f'@pytest.mark.check("x", points=1)\ndef test_x(student): {body}'
    course = Course(tmp_path, [answer("x", "x = 1")], checks=checks)
    course.hand_in("ann")
    result = course.grade(status=1)["ann"]
    assert (result["score"], result["status"]) == (None, "grader_error")


def test_what_one_check_leaves_behind_costs_the_next_nothing(tmp_path):
    tired = """
        calls = []
        def once(mood):
            calls.append(mood)
            if len(calls) > 1:
                {}
            return mood
        """
    checks = """
        @pytest.mark.check("once", points=1)
        @pytest.mark.parametrize("mood", "abc")
        def test_once(student, mood):
            assert student.once(mood) == mood
        """
    course = Course(
        tmp_path,
        [answer("once", "def once(mood):\n    return mood")],
        checks=checks,
        limits={"cell_seconds": 1},
    )
    ends = {"wrong": "return", "raises": "1 / 0", "dies": "__import__('os')._exit(1)"}
    for student, end in (ends | {"hangs": "while True: pass"}).items():
        course.hand_in(student, once=tired.format(end))
    assert [result["score"] for result in course.grade().results.values()] == [3] * 4


def test_a_check_sees_only_the_figures_that_it_has_had_drawn(tmp_path):
    draw = "import matplotlib.pyplot as plt\ndef draw():\n    plt.figure().gca()"
    checks = """
        @pytest.mark.check("draw", points=1)
        def test_runs(student):
            student.draw()

        @pytest.mark.check("draw", points=2)
        def test_drawn_by_itself(student, figures):
            assert figures()
        """
    course = Course(tmp_path, [answer("draw", draw)], checks=checks)
    course.hand_in("ann", draw=draw)
    assert course.grade().failed("ann") == {"test_drawn_by_itself"}


def test_an_answer_that_python_cannot_read_is_given_as_the_cause(tmp_path):
    checks = """
        @pytest.mark.check("one", points=1)
        def test_one(student):
            assert student.one() == 1
        """
    cells = [answer("one", "def one():\n    return 1"), graded("cell", "assert one() == 1")]
    course = Course(tmp_path, cells, checks=checks)
    course.hand_in("ann", one="def one()\n    return 1")
    told = [check["message"].splitlines()[:2] for check in course.grade()["ann"]["checks"]]
    assert told == [["SyntaxError: expected ':'", "  in one, line 1: def one()"]] * 2


def test_a_function_is_one_object_in_one_process_only(tmp_path):
    checks = """
        kept = {}

        @pytest.mark.check("one", points=1)
        @pytest.mark.parametrize("turn", "ab")
        def test_kept(student, turn):
            if student.one not in kept:
                kept[student.one] = student.one()
            assert kept[student.one] == 1
        """
    right = "left = [1]\ndef one():\n    return left.pop()"
    course = Course(tmp_path, [answer("one", right)], checks=checks)
    for student, source in {"a": right, "b": "def one():\n    return 2", "c": right}.items():
        course.hand_in(student, one=source)
    results = course.grade("--jobs", "1")
    assert [results[student]["score"] for student in "abc"] == [2, 0, 2]
