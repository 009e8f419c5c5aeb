"""01-slope, graded on answers written as students write them."""

import pytest

from tests.notebooks import cells_of, filled, save
from tests.running import grade

LOOP = """
def descend(df, x0, eta, steps):
    path = [x0]
    while len(path) <= steps:
        path.append(step(path[-1], df(path[-1]), eta))
    return path
"""
RIGHT = {
    "slope": "slope = lambda x: 2 * x - 2",
    "step": "def step(x, gradient, eta):\n    return x + eta * -gradient",
    "descend": LOOP,
}
STYLES = {
    "plain": {},
    "measured": {"slope": "def slope(x):\n    return (f(x + 1e-5) - f(x - 1e-5)) / 2e-5"},
    "arrays": {"slope": "def slope(x):\n    return np.array([2 * x - 2], dtype=np.float32)[0]"},
    "recursion": {
        "descend": """
        def descend(df, x0, eta, steps):
            return [x0] + (descend(df, x0 - eta * df(x0), eta, steps - 1) if steps else [])
        """
    },
}
MISTAKES = {
    "memorised": (
        {"slope": "slope = lambda x: {5: 8, -5: -12}.get(x, 0)"},
        {"test_slope_anywhere"},
    ),
    "no-start": ({"descend": LOOP.replace("return path", "return path[1:]")}, {"descend_visible"}),
    "stops-early": (
        {"descend": LOOP.replace("<= steps", "<= steps and abs(df(path[-1])) > 1e-9")},
        {"test_stops_by_count"},
    ),
}


@pytest.fixture(scope="module")
def graded(released, tmp_path_factory):
    root = tmp_path_factory.mktemp("class")
    blank = cells_of(released["01-slope"])
    for student, answers in (STYLES | {name: case[0] for name, case in MISTAKES.items()}).items():
        save(root / "in" / f"{student}.ipynb", filled(blank, **RIGHT | answers))
    return grade("01-slope", root / "in", root / "out")


@pytest.mark.parametrize("student", STYLES)
def test_a_right_style_gets_full_marks(graded, student):
    assert (graded[student]["score"], graded[student]["max_score"]) == (18, 20)


@pytest.mark.parametrize("student", MISTAKES)
def test_a_mistake_fails_what_it_breaks_and_nothing_else(graded, student):
    assert graded.failed(student) == MISTAKES[student][1]
