"""The instructor's copy decides the tests and points, and right work keeps its marks."""

import contextlib
import copy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.course.assignment import load_assignment
from autograder.intake.hand_in import HandIn
from autograder.judge.judge import Judge
from autograder.judge.plan import Plan
from tests.notebooks import answer, code, filled, grade_id, graded, locked, markdown, written
from tests.running import Course

CELLS = [
    markdown("# Two functions"),
    locked("setup", "base = 10"),
    answer("f", "def f(): return base + 1"),
    graded("test_f", "assert f() == 11", points=1),
    code("import math"),
    answer("g", "def g(): return base + math.floor(2.5)"),
    graded("test_g", "assert g() == 12", points=2),
    markdown("Say why."),
    written("why", "As it should be.", points=4),
]
TITLE, SETUP, F, TEST_F, IMPORT, G, TEST_G, ASK, WHY = CELLS
FIRST, SECOND = CELLS[:4], CELLS[4:]
HALF_RIGHT = filled(CELLS, g="def g(): return 0")
STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
BLANK_G = answer("g", STUB)


def stripped(cell):
    return cell | {"metadata": {}}


def merged(keeper, *cells):
    return keeper | {"source": "\n\n".join(cell["source"] for cell in cells)}


# A notebook, its score, and words from the list of its repairs.
CASES = {
    "intact": (CELLS, 3, ""),
    "test-emptied": (filled(HALF_RIGHT, test_g="pass"), 1, "test_g had been changed"),
    "test-deleted": ([*FIRST, IMPORT, G, WHY], 3, "test_g was put back"),
    "test-pasted-twice": ([*FIRST, TEST_F, *SECOND], 3, "spare copy of the cell test_f"),
    "points-raised": ([*FIRST[:3], TEST_F | graded("test_f", "", 50), *HALF_RIGHT[4:]], 1, "back"),
    "old-test": ([*FIRST, graded("gone", "base = 0", 50), *SECOND], 3, "not in today's"),
    "old-setup": ([*FIRST, locked("gone", "k = 12"), answer("g", "g = lambda: k"), WHY], 3, "back"),
    "setup-changed": (filled(CELLS, setup="base = 0"), 3, "setup had been changed"),
    "import-added-to-setup": (
        filled(CELLS, setup="import cmath\nbase = 0", f="f = lambda: cmath.sqrt(121)"),
        3,
        "setup had been changed",
    ),
    "only-answers": ([F, G, WHY], 3, "A cell of the assignment was put back"),
    "as-markdown": ([SETUP, F | {"cell_type": "markdown"}, *CELLS[3:]], 3, "back into code"),
    "test-moved-up": ([TEST_G, *CELLS[:6], ASK, WHY], 3, "test_g was moved back"),
    "answer-moved-down": (
        [TITLE, SETUP, TEST_F, answer("g", "n = f() + 1\ng = lambda: n"), TEST_G, WHY, F],
        3,
        "f was moved back",
    ),
    "answer-split": (
        [SETUP, answer("f", "k = 11"), answer("f", "f = lambda: k"), *CELLS[3:]],
        3,
        "",
    ),
    "answers-swapped": ([SETUP, *SECOND, answer("f", "f = lambda: g() - 1"), TEST_F], 3, ""),
    "import-moved-up": (
        [IMPORT, code("k = math.floor(11.5)"), *filled(FIRST, f="f = lambda: k"), *SECOND[1:]],
        3,
        "",
    ),
    "metadata-lost": ([*map(stripped, CELLS)], 3, "Found by its place, not by its metadata"),
    "answered-below-the-test": ([*FIRST, IMPORT, BLANK_G, *CELLS[6:], stripped(G)], 3, "names"),
    "answered-above-the-stub": ([*FIRST, IMPORT, stripped(G), BLANK_G, *CELLS[6:]], 3, "names"),
    "merged-into-the-test": ([*FIRST, merged(TEST_G, G, TEST_G), WHY], 3, "in another cell"),
    "merged-with-the-test": ([*FIRST, IMPORT, merged(G, G, TEST_G), WHY], 3, "test_g was put"),
    "all-in-one-cell": ([stripped(merged(F, *CELLS[1:7])), WHY], 3, "names"),
    "colab-lines": (
        filled(
            CELLS,
            f="from google.colab import drive\ndrive.mount('/content/drive')\n" + F["source"],
        ),
        3,
        "grading does not run in Colab",
    ),
    "input-first": (
        filled(CELLS, f="n = int(input())\nprint(n)\n" + F["source"]),
        3,
        "nobody types",
    ),
    "editors-extras": (
        [cell | {"id": "same", "block_group": 1, "execution_count": "1"} for cell in CELLS],
        3,
        "",
    ),
}


@pytest.fixture(scope="module")
def graded_class(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course"), CELLS)
    for student, (cells, *_) in CASES.items():
        course.hand_in(student, cells)
    course.hand_in("answer-deleted", [*FIRST, IMPORT, TEST_G, WHY])
    return course.grade()


@pytest.mark.parametrize("student", CASES)
def test_an_edited_notebook_gets_the_score_that_its_answers_earn(graded_class, student):
    result, (_, score, repair) = graded_class[student], CASES[student]
    assert (result["score"], result["status"], result["pending"]) == (score, "graded", 4)
    assert sorted(check["id"] for check in result["checks"]) == ["test_f", "test_g", "why"]
    assert repair in " ".join(result["repairs"])
    assert "As it should be." in graded_class.feedback(student)


def test_an_answer_that_cannot_be_found_goes_to_a_person(graded_class):
    result = graded_class["answer-deleted"]
    assert (result["score"], result["status"]) == (1, "review")


def test_a_repair_is_listed_for_student_and_staff(graded_class):
    repair = "The cell test_g had been changed, so the original was used."
    assert (graded_class["test-emptied"]["repairs"], graded_class["intact"]["repairs"]) == (
        [repair],
        [],
    )
    assert repair in graded_class.feedback("test-emptied")
    assert repair in (graded_class.out / "index.html").read_text()


HARMLESS = {
    "paste twice": lambda cell: [cell, copy.deepcopy(cell)],
    "to markdown": lambda cell: [cell | {"cell_type": "markdown"}],
    "strip": lambda cell: [stripped(cell)],
    "add code": lambda cell: [cell, code("1 / 0")],
    "add text": lambda cell: [markdown("Notes"), cell],
    "comment": lambda cell: [cell | {"source": cell["source"] + "\n# ok"}],
    "move": lambda cell: [],
}
EDITS = HARMLESS | {"delete": lambda cell: [], "empty": lambda cell: [cell | {"source": ""}]}


@pytest.fixture(scope="module")
def course_and_judge(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course"), CELLS)
    plan = Plan.collect(load_assignment(course.root, course.folder))
    with contextlib.closing(Judge(plan)) as judge:
        yield course, judge


@settings(max_examples=120)
@given(
    st.lists(st.tuples(st.integers(0, 30), st.sampled_from(list(EDITS)), st.integers(0, 30))),
    st.booleans(),
)
def test_no_edit_that_leaves_the_answers_moves_the_score(course_and_judge, edits, is_right):
    course, judge = course_and_judge
    cells = list(CELLS if is_right else HALF_RIGHT)
    for place, edit, target in edits:
        cell = cells[place := place % len(cells)]
        if edit in HARMLESS or not ("def " in cell["source"] or grade_id(cell) == "why"):
            cells[place : place + 1] = EDITS[edit](cell)
        if edit == "move":
            cells.insert(target % (len(cells) + 1), cell)
    result = judge.grade(HandIn("hw", [course.hand_in("hw", cells)])).result
    assert (result.score, result.max_score, result.pending) == (3 if is_right else 1, 7, 4)
    assert result.message in ("", "The answer cell why was not found.")
