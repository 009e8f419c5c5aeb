"""The pages, in a real browser."""

import pytest

from tests.notebooks import answer, code, graded, written
from tests.running import Course, autograder

CELLS = [answer("x", "x = 1"), graded("t", "assert x == 1, x"), written("why", "Because.", 2)]
SCRIPT = "<script>document.title = 'ran'</script><img src=x onerror=\"document.title = 'ran'\">"
FORMULAS = (
    r"$\text{<script>document.title = 'ran'</script>} \href{javascript:1}{x}$ $\def\a{\a\a}\a$ $x^$"
)
NAME = "<b>Zoë & #1?"
ONE_PIXEL = "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7"


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course"), CELLS)
    shows = """
    from IPython.display import HTML, SVG, Markdown
    print(x, 'long' * 100)
    display(HTML(x), Markdown(x), SVG('<svg xmlns="http://www.w3.org/2000/svg"><script>1</script></svg>'))
    import matplotlib.pyplot as plt
    plt.plot([1, 2]);
    """
    text = f"**Bold** $a*b*c$ {FORMULAS} {SCRIPT} [a](javascript:1)"
    text += " ![](attachment:p.gif) ![](lost.png)"
    pasted = written("why", text, 2) | {"attachments": {"p.gif": {"image/gif": ONE_PIXEL}}}
    course.hand_in(NAME, [*CELLS[:2], code(shows), pasted], x=f"x = {SCRIPT!r}")
    course.hand_in("right")
    (course.submitted / "broken.ipynb").touch()
    return course.grade().out


@pytest.fixture(scope="module")
def page(browser):
    # The policy is a second guard. Without it, the escaping has to hold alone.
    return browser.new_page(viewport={"width": 380, "height": 700}, bypass_csp=True, offline=True)


def test_the_class_page_leads_to_each_students_feedback(out, page):
    page.goto((out / "index.html").as_uri())
    assert "broken.ipynb is empty" in page.inner_text("main")
    assert page.locator("script").count() == 0
    page.get_by_role("link", name=NAME).click()
    assert page.title() == f"hw: feedback for {NAME}"
    assert page.inner_text(".score") == "0 of 3"


def test_feedback_shows_the_students_text_and_runs_none_of_it(out, page):
    page.goto((out / "feedback" / f"{NAME}.html").as_uri())
    assert page.title() != "ran"
    assert page.locator("script, [onerror], [href], img[src]:not([src^='data:'])").count() == 0
    assert SCRIPT in page.inner_text(".answer")
    assert page.inner_text(".answer strong") == "Bold"
    assert page.locator(".answer math").first.locator("mi").all_text_contents() == ["a", "b", "c"]
    assert page.locator(".answer code").all_inner_texts() == [r"\def\a{\a\a}\a", "x^"]
    pictures = page.locator("img[src^='data:image/png'], img[src^='data:image/gif']").all()
    assert [picture.evaluate("image => image.naturalWidth > 0") for picture in pictures] == [
        True
    ] * 2
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    out = tmp_path_factory.mktemp("demo")
    autograder("demo", "--out", out)
    return out


def test_the_class_page_leads_from_a_mistake_to_its_picture(demo, page):
    page.goto((demo / "index.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    assert page.get_by_role("row", name="100%").inner_text().split() == ["100%", "1"]
    commonest = page.locator("details").first
    assert "Wrong sign in gradient_descent: 2 students" in commonest.inner_text()
    commonest.get_by_role("link").first.click()

    exercise = page.get_by_role("region", name="gradient_descent")
    assert exercise.get_by_role("heading", level=3).inner_text() == "Wrong sign"
    picture = exercise.get_by_role("img", name="Your path: (-3, 3), then (-4, 2.5)")
    start, theirs, expected = (
        picture.locator(f".{line} circle").nth(step).bounding_box()
        for line, step in [("theirs", 0), ("theirs", 1), ("expected", 1)]
    )
    assert theirs["x"] < start["x"] < expected["x"]
    assert theirs["y"] > start["y"] > expected["y"]
    exercise.get_by_text("The task", exact=True).click()
    assert exercise.locator("math[display=block]").is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_a_traceback_holds_the_students_lines_only(demo, page):
    page.goto((demo / "feedback/typing-error.html").as_uri())
    assert page.locator("pre.error").first.inner_text().split("\n") == [
        "NameError: name 'paths' is not defined",
        "  in gradient_descent, line 8: paths.append(w)",
    ]
