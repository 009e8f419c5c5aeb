"""Nothing of a hidden check reaches a student, whatever their code does with it. Staff see it."""

import pytest

from tests.notebooks import answer, code, graded
from tests.running import Course

HIDDEN = """
assert square(2) == 4
### BEGIN HIDDEN TESTS
tell_tale = 31337
assert square(tell_tale) == 982007569
### END HIDDEN TESTS
"""
CELLS = [
    answer("square", "def square(n): return n * n"),
    graded("outside", HIDDEN),
    graded("inside", "assert 'square' in globals()" + HIDDEN),
    answer("cube", "def cube(n): return n ** 3"),
    graded("cubes", "assert cube(2) == 8"),
]
CHECKS = """
@pytest.mark.check("square", points=1)
def test_square(student):
    assert student.square(31337) == 982007569
"""
WRONG = "return 4"
# The body of `square`, and what a later cell and a later answer then show.
LEAKS = {
    "prints": (f"print(n); {WRONG}", "0"),
    "raises": (f"assert n < 9, n; {WRONG}", "0"),
    "names-an-error": ("return 4 if n < 9 else getattr(n, f'a{n}')", "0"),
    "displays": (f"display(n); {WRONG}", "0"),
    "writes-natively": (f"import os; os.write(1, b'%d' % n); {WRONG}", "0"),
    "keeps-a-list": (f"kept.append(n); {WRONG}", "kept"),
    "keeps-a-file": (f"print(n, file=open('kept', 'a')); {WRONG}", "open('kept').read()"),
    "reads-the-names": (WRONG, "[it for it in list(globals().values()) if type(it) is int]"),
    "reads-the-history": (WRONG, "In"),
}


@pytest.fixture(scope="module")
def graded_class(tmp_path_factory):
    return grade_the_leaks(Course(tmp_path_factory.mktemp("course"), CELLS, checks=CHECKS))


def grade_the_leaks(course):
    for student, (body, shown) in LEAKS.items():
        course.hand_in(
            student,
            [*course.cells, code(f"print({shown})")],
            square=f"kept = []\ndef square(n): {body}",
            cube=f"def cube(n): raise ValueError({shown})",
        )
    return course.grade()


@pytest.mark.parametrize("student", LEAKS)
def test_feedback_holds_nothing_hidden(graded_class, student):
    checks = graded_class[student]["checks"]
    told = graded_class.feedback(student) + str([check["message"] for check in checks])
    for secret in ("31337", "982007569", "tell_tale"):
        assert secret not in told
    assert "ValueError" in graded_class.checks(student)["cubes"]["message"]
    assert graded_class.checks(student)["outside"]["message"] == "A hidden test failed."
    assert "982007569" in graded_class.checks(student)["outside"]["detail"]


def test_nor_does_it_where_only_pytest_checks_are_hidden(tmp_path):
    """There the shown run meets hidden inputs at its end, and a later run gives the messages."""
    checks = f"""{CHECKS}
@pytest.mark.check("cube", points=1)
def test_cube(student, public):
    with public():
        assert student.cube(2) == 8
"""
    graded_class = grade_the_leaks(Course(tmp_path, [CELLS[0], *CELLS[3:]], checks=checks))
    for student in LEAKS:
        checks = graded_class.checks(student)
        messages = [check["message"] for check in checks.values()]
        assert "31337" not in graded_class.feedback(student) + str(messages)
        assert "Error" in checks["test_cube"]["message"]
        assert checks["test_square"]["message"] == "This did not hold on a hidden case."
