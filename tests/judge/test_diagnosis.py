"""Known mistakes and follow-through marks, in a course that has nothing to do with descent."""

import textwrap

import pytest

from tests.notebooks import answer, cells_of, code, filled, graded
from tests.running import Course

SOLUTIONS = """
def tax(price, rate):
    return price * rate / 100

def bill(prices, rate):
    return sum(price + tax(price, rate) for price in prices)
"""
OF_TAX = '''
def cases():
    return [(200, 100), (50, 100)]

def cases_of_other_rates():
    return [(80, 7), (30, 19)]

def cases_only_for_refund_ignored():
    return [(-40, 7)]

def not_percent(price, rate):
    """A rate is in <b>percent</b>.

    Hint: try `tax(100, 1)`.
    """
    return price * rate

def squared(price, rate):
    """The same as the one above at 100%. Hint: try another rate."""
    return price * rate * rate / 100

def refund_ignored(price, rate):
    """A refund has tax too. Hint: try one."""
    return max(price, 0) * rate / 100
'''
OF_BILL = '''
def cases():
    return [([10, 20], 5), ([7, 1, 30], 19)]

def tax_only(solution, prices, rate):
    """The prices are missing. Hint: add them."""
    return solution(prices, rate) - sum(prices)

def fixed_rate(solution, prices, rate, unknown=19.0):
    """The rate is ignored. Hint: use it."""
    return solution(prices, unknown)

def too_much(prices, rate):
    """This is what a wrong tax leads to. Hint: none."""
    return sum(price + price * rate for price in prices)
'''
CELLS = [
    answer("tax", "from reference.money import tax"),
    graded("tax_test", "# Tax.\nassert tax(200, 7) == 14 and tax(-200, 7) == -14"),
    answer("bill", "from reference.money import bill"),
    graded("bill_test", "assert bill([100, 200], 10) == 330"),
]
CHECKS = """
@pytest.mark.check("bill", points=2)
def test_bill(student, public):
    with public():
        assert student.bill([50], 20) == 60
"""
RIGHT = {
    "tax": "tax = lambda p, r: p * r / 100",
    "bill": "def bill(ps, r): return sum(ps) + tax(sum(ps), r)",
}
WRONG_TAX = {"tax": "def tax(p, r): return r * p"}
# The answers, then the score and the mistake of each exercise.
STUDENTS = {
    "right": ({}, 4, None, None),
    "built-on-it": (WRONG_TAX, 3, "not-percent", None),
    "look-alike": ({"tax": "def tax(p, r): return p * r**2 / 100"}, 3, "squared", None),
    "owned-case": ({"tax": "def tax(p, r): return abs(p) * r / 100"}, 3, "refund-ignored", None),
    "unknown": ({"tax": "def tax(p, r): return p * r / 100 + 1"}, 3, None, None),
    "raises": ({"tax": "def tax(p, r): return q"}, 3, None, None),
    "endless": ({"tax": "def tax(p, r):\n    while True: pass"}, 3, None, None),
    "blank-helper": ({"tax": "def tax(p, r): raise NotImplementedError()"}, 3, None, None),
    "default-argument": (
        WRONG_TAX | {"bill": "def bill(ps, r, t=tax): return sum(ps) + t(sum(ps), r)"},
        *(3, "not-percent", None),
    ),
    "through-a-helper": (
        {"tax": WRONG_TAX["tax"] + "\ndef gross(p, r): return p + tax(p, r)"}
        | {"bill": "def bill(ps, r): return gross(sum(ps), r)"},
        *(3, "not-percent", None),
    ),
    "two-mistakes": (
        WRONG_TAX | {"bill": "def bill(ps, r): return tax(sum(ps), r)"},
        *(0, "not-percent", "tax-only"),
    ),
    "own-number": ({"bill": "def bill(ps, r): return sum(ps) * 1.0725"}, 1, None, "fixed-rate"),
    "peeks": (
        WRONG_TAX | {"bill": "def bill(ps, r): raise ValueError(tax.__code__.co_varnames)"},
        *(0, "not-percent", None),
    ),
}


def money_course(root, of_tax=OF_TAX):
    course = Course(root, CELLS, checks=CHECKS, limits={"cell_seconds": 0.3})
    (root / "reference/mistakes/money").mkdir(parents=True)
    files = {"money": SOLUTIONS, "mistakes/money/tax": of_tax, "mistakes/money/bill": OF_BILL}
    for name, source in files.items():
        (root / f"reference/{name}.py").write_text(textwrap.dedent(source))
    return course


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = money_course(tmp_path_factory.mktemp("course"))
    course.run("release", "hw", "--out", "release")
    blank = cells_of(course.root / "release/hw/hw.ipynb")
    for student, (answers, *_) in STUDENTS.items():
        course.hand_in(student, filled(blank, **RIGHT | answers))
    extended = code("".join(blank[0]["source"]) + "\nhundred = 100")
    course.hand_in(
        "extends-hints",
        [extended, *blank[1:]],
        **RIGHT | {"tax": "tax = lambda p, r: p * r / hundred"},
    )
    return course


@pytest.fixture(scope="module")
def results(course):
    return course.grade()


@pytest.mark.parametrize("student", STUDENTS)
def test_each_mistake_is_named_and_charged_where_it_was_made(results, student):
    checks = results.checks(student)
    found = (
        results[student]["score"],
        checks["tax_test"]["mistake"],
        checks["test_bill"]["mistake"],
    )
    assert found == STUDENTS[student][1:]
    assert (results[student]["status"], results[student]["repairs"]) == ("graded", [])


def test_the_feedback_explains_the_mistake_and_the_marks_that_were_kept(results):
    page = results.feedback("built-on-it")
    assert "A rate is in &lt;b&gt;percent" in page
    assert "try <code>tax(100, 1)</code>" in page
    assert "own tax in the place of yours." in page
    assert "hint_for" not in page


def test_the_second_try_shows_nothing_of_the_solution(results):
    assert results.checks("peeks")["test_bill"]["message"].startswith("ValueError: ('p', 'r')")
    assert "&#39;price&#39;" not in results.feedback("peeks")


def test_code_added_to_the_generated_cell_still_runs(results):
    assert results["extends-hints"]["score"] == 4


def test_the_class_page_and_the_terminal_name_the_mistakes(course, results, tmp_path):
    assert "Not percent</strong> in tax: 5 students" in (results.out / "index.html").read_text()
    said = course.run("grade", "hw", "submitted/look-alike.ipynb", "--out", tmp_path)
    assert "squared: The same as the one above at 100%.\n  Hint: try another rate." in said


def test_the_released_tests_give_the_hint_and_blame_no_later_answer(course):
    said = course.run("check", "submitted/built-on-it.ipynb", status=1)
    assert "tax has a known mistake, not-percent" in said
    assert "too-much" not in said
    assert "2 of 2" in course.run("check", "submitted/right.ipynb")


def test_the_course_validates(course):
    assert "all 6 known mistakes lose points" in course.run("validate")


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("max(price, 0)", "max(price, -300)", "refund_ignored in tax keeps all its points"),
        ("rate * rate / 100", "rate * 1.0", "squared in tax is not recognised"),
        ("Hint: try one.", "", "give refund-ignored a docstring"),
        ("def cases():", "def _cases():", "needs a function cases()"),
        ("def cases():", "def cases(:", "Mend the module reference.mistakes.money.tax"),
    ],
)
def test_a_faulty_catalogue_fails_validation(tmp_path, old, new, said):
    course = money_course(tmp_path, OF_TAX.replace(old, new))
    assert said in course.run("validate", "--seeds", "0", status=1)


@pytest.mark.parametrize(("attached", "status"), [("too_many", 0), ("'too-many'", 1)])
def test_a_check_can_name_a_mistake_itself(tmp_path, attached, status):
    checks = f"""
        def too_many():
            "You count one too many. Hint: count again."

        @pytest.mark.check("count", points=1)
        def test_count(student, public):
            with public():
                if student.count != 3:
                    error = AssertionError("There are 3.")
                    error.mistake = {attached}
                    raise error
        """
    course = Course(tmp_path, [answer("count", "count = 3")], checks=checks)
    course.hand_in("ann", count="count = 4")
    result = course.grade(status=status)["ann"]
    if status:
        assert "Mend the mistake that a check attached" in result["message"]
    else:
        check = result["checks"][0]
        assert (check["mistake"], check["hint"]) == ("too-many", "count again.")
