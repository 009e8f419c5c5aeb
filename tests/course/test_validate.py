"""`validate` passes a sound assignment, and names what is wrong with any other."""

import pytest

from tests.notebooks import answer, code, graded, locked, save
from tests.running import Course

ANSWER, TEST = answer("x", "x = 1"), graded("t", "assert x == 1")
FAULTY_CELLS = {
    "t: AssertionError": [answer("x", "x = 2"), TEST],
    "free gives it 1": [ANSWER, TEST, graded("free", "pass")],
    "ZeroDivisionError": [ANSWER, TEST, locked("setup", "1 / 0")],
    "repeats the grade_id 't'": [ANSWER, TEST, TEST],
    "needs a grade_id": [ANSWER, graded("", "pass")],
    "set its points": [ANSWER, graded("t", "pass", points=-1)],
    "add END SOLUTION": [answer("x", "### BEGIN SOLUTION\nx = 1"), TEST],
    "add BEGIN HIDDEN TESTS": [ANSWER, graded("t", "### begin hidden tests\n### END HIDDEN TESTS")],
    "make it a cell of the kind 'answer'": [code("### BEGIN SOLUTION\n### END SOLUTION"), TEST],
    "AUTOTEST": [ANSWER, graded("t", "### AUTOTEST x")],
    "cannot be read": [answer("x", "from reference.nowhere import x"), TEST],
    "leave only such imports": [answer("x", "from reference.a import b\nx = 1"), TEST],
}
FAULTY_CHECKS = {
    "Mark test_x": "def test_x(student): pass",
    "use the grade_id": '@pytest.mark.check("y", points=1)\ndef test_x(student): pass',
    "SyntaxError": "def test_x(:",
    "No module named 'nowhere'": "import nowhere",
}


@pytest.mark.parametrize("said", FAULTY_CELLS)
def test_a_faulty_notebook_fails(tmp_path, said):
    assert said in Course(tmp_path, FAULTY_CELLS[said]).run("validate", status=1)


@pytest.mark.parametrize("said", FAULTY_CHECKS)
def test_a_faulty_check_file_fails(tmp_path, said):
    course = Course(tmp_path, [ANSWER, TEST], checks=FAULTY_CHECKS[said])
    assert said in course.run("validate", "hw", status=1)


def test_a_known_mistake_that_keeps_its_points_fails(tmp_path):
    cells = [
        answer("double", "from reference.sums import double"),
        graded("t", "assert double(2) == 4"),
    ]
    course = Course(tmp_path, cells)
    (tmp_path / "reference/mistakes/sums").mkdir(parents=True)
    (tmp_path / "reference/sums.py").write_text("def double(n): return 2 * n")
    wrong = "def adds_one(n): return n + 1\ndef squares_it(n): return n * n"
    (tmp_path / "reference/mistakes/sums/double.py").write_text(wrong)
    said = course.run("validate", status=1)
    assert "squares-it in double keeps all its points" in said
    assert "adds-one" not in said


def test_what_would_be_graded_wrongly_is_refused(tmp_path):
    course = Course(tmp_path, [ANSWER, TEST], limits={"cell_secs": 1})
    assert "cell_secs" in course.run("validate", status=1)
    save(course.notebook, [ANSWER, TEST], kernelspec={"language": "R"})
    assert "written in R" in course.run("validate", status=1)
    (tmp_path / "nbgrader_config.py").write_text("c.ClearHiddenTests.begin_test_delimeter = 'X'")
    assert "own region markers" in course.run("validate", status=1)
