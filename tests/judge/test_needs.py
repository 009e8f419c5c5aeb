"""Test cells give the verdict outside the student's process that they would give inside it."""

import pytest

from tests.judge.needs import HELPER, NEEDS, SETUP
from tests.notebooks import answer, graded, locked
from tests.running import Course

# One student makes the first mistake of every exercise, the next one the second, and so on.
ROUNDS = range(max(len(need.wrong) for need in NEEDS.values()))


@pytest.fixture(scope="module")
def graded_class(tmp_path_factory):
    cells = [locked("setup", SETUP)]
    for name, need in NEEDS.items():
        cells += [answer(f"do_{name}", need.solution), graded(name, need.test)]
    course = Course(tmp_path_factory.mktemp("course"), cells)
    (course.folder / "helper.py").write_text(HELPER)
    course.hand_in("solution")
    course.hand_in("right", **{f"do_{name}": need.right for name, need in NEEDS.items()})
    for n in ROUNDS:
        wrong = {f"do_{name}": it.wrong[n] for name, it in NEEDS.items() if n < len(it.wrong)}
        course.hand_in(f"wrong-{n}", **wrong)
    return course.grade()


@pytest.mark.parametrize("name", NEEDS)
def test_right_work_passes_and_wrong_work_fails(graded_class, name):
    for student in ("solution", "right"):
        check = graded_class.checks(student)[name]
        assert check["status"] == "passed", check["detail"]
        assert check["forgeable"] != NEEDS[name].is_outside
    for n in ROUNDS:
        assert (name in graded_class.failed(f"wrong-{n}")) == (n < len(NEEDS[name].wrong)), n


def test_validate_says_which_cells_stay_inside_and_why(tmp_path):
    need = NEEDS["deletes_from_a_library"]
    cells = [locked("setup", "import numpy as np"), answer("do", need.solution)]
    cells += [graded("alone", need.test), graded("fits", "assert fit(np.eye(1), [2]) == 2")]
    said = Course(tmp_path, cells).run("validate", "--seeds", 0)
    assert "1 of 2 test cells run outside" in said
    assert "alone in hw stays inside, and so can be forged: it replaces np.linalg.lstsq." in said
