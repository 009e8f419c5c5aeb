"""`validate` passes a sound assignment, and names what is wrong with any other."""

from xml.etree import ElementTree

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


def test_mutants_of_a_plain_nbgrader_answer_are_graded_and_survivors_shown(tmp_path):
    solution = """
    %time limit = 10
    def steps_to(n):
        ### BEGIN SOLUTION
        count = 0
        while count < n:
            count += 1
        return count if n >= 0 else 2 * (n - 1)
        ### END SOLUTION
    """
    cells = [
        answer("first", solution),
        answer("second", "pass"),
        graded("t", "assert steps_to(3) == 3"),
    ]
    course = Course(tmp_path, cells)
    said = course.run("validate", "--junit", "reports/out.xml")
    assert "+    return count if n >= 0 else 2 * (n + 1)" in said
    assert "+    return count if n >= 0 else 2 / (n - 1)" in said
    assert "count -= 1" not in said  # it never ends
    assert "limit = 11" not in said
    suite = ElementTree.parse(tmp_path / "reports/out.xml").find("testsuite")
    assert (suite.get("name"), suite.get("failures")) == ("hw", "0")
    assert "(n + 1)" in suite.findtext("testcase/system-out")


@pytest.mark.parametrize("kind", ["cell", "pytest"])
def test_a_check_that_holds_only_on_lucky_seeds_fails(tmp_path, kind):
    if kind == "cell":
        lucky = graded("lucky", "import random\nassert x == 1 and random.random() > 0.8")
        course = Course(tmp_path, [ANSWER, lucky])
    else:
        checks = """
        @pytest.mark.check("x", points=1)
        def test_lucky(student, rng): assert student.x == 1 and rng.random() < 0.9
        """
        course = Course(tmp_path, [ANSWER], checks=checks)
    course.run("validate", "--seeds", "0")
    assert "lucky, seed" in course.run("validate", "--seeds", "60", "--junit", "out.xml", status=1)
    assert "lucky, seed" in ElementTree.parse(tmp_path / "out.xml").findtext(".//failure")


def test_a_release_that_leaks_fails(tmp_path):
    body = "x = sum(n * n for n in range(2))"
    hidden = graded("h", "assert x\n### begin hidden tests\nassert x < 2\n### end hidden tests")
    course = Course(tmp_path, [answer("x", body), TEST, hidden])
    (course.folder / "answers.py").write_text(f"# mine\n{body.replace(' * ', '*')}  # done")
    said = course.run("validate", status=1)
    assert "answers.py holds the solution of x" in said
    assert "hw.ipynb holds '### begin hidden tests'" in said


def test_what_would_be_graded_wrongly_is_refused(tmp_path):
    course = Course(tmp_path, [ANSWER, TEST], limits={"cell_secs": 1})
    assert "cell_secs" in course.run("validate", status=1)
    save(course.notebook, [ANSWER, TEST], kernelspec={"language": "R"})
    assert "written in R" in course.run("validate", status=1)
