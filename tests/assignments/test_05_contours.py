"""05-contours, graded on answers written as students write them."""

import pytest

from tests.notebooks import cells_of, filled, save, without_experiments
from tests.running import grade

GRADIENT = """
def numeric_gradient(g, w, h):
    slopes = []
    for i in range(len(w)):
        up, down = np.array(w, dtype=float), np.array(w, dtype=float)
        up[i] += h
        down[i] -= h
        slopes.append((g(up) - g(down)) / (2 * h))
    return slopes
"""
DESCENT = """
def gradient_descent(grad, w0, eta, eps, max_iter):
    w = np.array(w0, dtype=float)
    path = [w]
    for _ in range(max_iter):
        if np.linalg.norm(grad(w)) < eps:
            break
        w = w - eta * grad(w)
        path.append(w)
    return path
"""
PLOT = """
def plot_descent(g, path):
    X, Y = np.meshgrid(np.linspace(-5, 7, 30), np.linspace(-4, 8, 30))
    Z = g([X, Y])
    plt.contour(X, Y, Z)
    plt.plot(path[:, 0], path[:, 1])
    plt.xlabel("w0")
    plt.ylabel("w1")
"""
RIGHT = {"numeric_gradient": GRADIENT, "gradient_descent": DESCENT, "plot_descent": PLOT}
LINE = "plt.plot(path[:, 0], path[:, 1])"
ARROWS = "for a, b in zip(path, path[1:]): "

# Each is the right answer with one piece of text replaced.
STYLES = {
    "plain": ("", ""),
    "tuples": ("return path", "return tuple(tuple(w) for w in path)"),
    "generator": ("return path", "yield from path"),
    "float32": ("w - eta * grad(w)", "(w - eta * grad(w)).astype(np.float32)"),
    "columns": ("np.array(w0, dtype=float)", "np.array(w0, dtype=float).reshape(-1, 1)"),
    "matrix": ("return path", "return np.matrix(np.array(path))"),
    "chatty": ("path.append(w)", "path.append(w); print(w, file=__import__('sys').stderr)"),
    "filled": ("plt.contour(X, Y, Z)", "plt.colorbar(plt.contourf(X, Y, Z, 20))"),
    "log-levels": ("plt.contour(X, Y, Z)", "plt.clabel(plt.contour(X, Y, np.log(Z)))"),
    "dots": (LINE, "plt.scatter(*path.T)"),
    "quiver": (LINE, "plt.quiver(*path[:-1].T, *np.diff(path, axis=0).T, angles='xy')"),
    "arrows": (LINE, ARROWS + "plt.arrow(*a, *(b - a))"),
    "annotations": (LINE, ARROWS + "plt.annotate('', b, a, arrowprops={'arrowstyle': '->'})"),
    "shown": ('plt.ylabel("w1")', 'plt.ylabel("w1"); plt.show(); plt.close()'),
}
STOPPING = {"gradient_descent_stops", "test_stops_by_gradient_norm"}
FIGURE = {"test_figure_shows_the_contours"}
MISTAKES = {
    "clipped-step": (
        "eta * grad(w)",
        "np.clip(eta * grad(w), -50, 50)",
        {"test_large_rate_diverges"},
    ),
    "step-rule": ("norm(grad(w))", "norm(eta * grad(w))", STOPPING),
    "squared-norm": ("norm(grad(w))", "norm(grad(w)) ** 2", STOPPING),
    "largest-entry": ("np.linalg.norm(grad(w))", "abs(grad(w)).max()", STOPPING),
    "no-start": ("path = [w]", "path = []", {"gradient_descent_visible", "gradient_descent_stops"}),
    "fixed-h": ("    slopes = []", "    slopes, h = [], 1e-5", {"test_central_differences"}),
    "integers": ("np.array(w, dtype=float)", "w.copy()", {"test_gradient_at_whole_numbers"}),
    "transposed": ("plt.contour(X, Y, Z)", "plt.contour(X, Y, Z.T)", FIGURE),
    "transposed-filled": ("plt.contour(X, Y, Z)", "plt.contourf(X, Y, Z.T)", FIGURE),
    "no-grid": ("plt.contour(X, Y, Z)", "plt.contour(Z)", FIGURE),
    "elsewhere": ("np.linspace(-5, 7, 30)", "np.linspace(0, 4, 30)", FIGURE),
    "swapped-path": (LINE, "plt.plot(path[:, 1], path[:, 0])", {"test_figure_shows_the_path"}),
}
WRONG_SIGN = ("w - eta", "w + eta")


@pytest.fixture(scope="module")
def graded(released, tmp_path_factory):
    root = tmp_path_factory.mktemp("class")
    blank = cells_of(released["05-contours"])
    bare = without_experiments(blank)
    save(root / "in" / "blank.ipynb", blank)
    for student, (old, new, *_) in (STYLES | MISTAKES | {"wrong-sign": WRONG_SIGN}).items():
        answers = {name: source.replace(old, new) for name, source in RIGHT.items()}
        assert (answers == RIGHT) == (student == "plain")
        save(
            root / "in" / f"{student}.ipynb",
            filled(blank if student == "plain" else bare, **answers),
        )
    return grade("05-contours", root / "in", root / "out")


@pytest.mark.parametrize("student", STYLES)
def test_a_right_style_gets_full_marks(graded, student):
    assert graded.failed(student) == set()
    assert (graded[student]["score"], graded[student]["status"]) == (21, "graded")


def test_the_blank_gets_zero(graded):
    assert [graded["blank"][key] for key in ("score", "max_score", "pending")] == [0, 24, 0]


@pytest.mark.parametrize("student", MISTAKES)
def test_a_mistake_fails_what_it_breaks_and_nothing_else(graded, student):
    assert graded.failed(student) == MISTAKES[student][2]


def test_a_wrong_sign_is_told_that_the_loss_rises(graded):
    check = graded.checks("wrong-sign")["test_small_rate_lowers_the_loss"]
    assert (check["score"], check["exercise"]) == (0, "gradient_descent")
    assert "the loss should fall, but at step 1 it goes from 36 to 66.75" in check["message"]


def test_the_students_figure_is_in_the_feedback(graded):
    assert graded.feedback("plain").count("data:image/png;base64,") == 1
