"""The hidden checks of 05-contours. Each tries the notebook's case in public, then drawn ones."""

import dataclasses
import re

import numpy as np
import pytest

from reference.compare import as_path, assert_agrees, convention, show
from reference.contours import numeric_gradient
from reference.descents import Descent
from reference.figures import assert_are_contours_of, assert_region_holds, assert_shows_points
from reference.mistakes.figures import IN_THE_CONTOURS, IN_THE_PATH, naming
from reference.problems import VALLEY, draw_quadratic, draw_ripples, quadratic, ripples
from reference.properties import assert_stops_by_gradient_norm, eps_that_stops_at

# Small enough not to end a short run. A run with no cap still ends, and loses only that point.
SMALL_EPS = 1e-9
OTHER_VALLEY = quadratic("another valley", [[5, -3], [-3, 8]], [1, 2], 1, [-3, 3])


def check_gradient(student, g, w, h, name):
    theirs = student.numeric_gradient
    factor = convention(theirs(VALLEY.loss, VALLEY.start.copy(), 0.05), [-20, -10])
    what = f"For {name}, the result at w = {show(w)} with h = {h:.3g}"
    assert_agrees(theirs, numeric_gradient, [(g, w, h)], what=what, factor=factor)


@pytest.mark.check("numeric_gradient", points=2)
def test_central_differences(student, public, rng):
    """The differences are central, and use the step h."""
    with public():
        g = ripples([1, 2])
        check_gradient(student, g, np.array([0.5, 1.0]), 0.5, "g(w) = sin(w0 + 2 w1)")
    for _ in range(3):
        w, h = rng.uniform(-2, 2, 2), rng.uniform(0.1, 0.6)
        check_gradient(student, draw_ripples(rng, 2), w, h, "drawn ripples")


@pytest.mark.check("numeric_gradient", points=1)
def test_gradient_in_any_dimension(student, public, rng):
    """The gradient has a number for each parameter, however many there are."""
    with public():
        ball = quadratic("g(w) = w0**2 + w1**2 + w2**2", 2 * np.eye(3), [0, 0, 0], 0, [1, 2, 3])
        check_gradient(student, ball.loss, ball.start, 0.05, ball.name)
    for dimensions in (1, 4, 7):
        problem = draw_quadratic(rng, dimensions)
        check_gradient(student, problem.loss, problem.start, 0.05, problem.name)


@pytest.mark.check("numeric_gradient", points=1)
def test_gradient_at_whole_numbers(student, public, rng):
    """A point of integers gives the same gradient as one of floats."""
    with public():
        check_gradient(student, VALLEY.loss, np.array([-3, 3]), 0.05, VALLEY.name)
    problem = draw_quadratic(rng, 2)
    check_gradient(student, problem.loss, rng.integers(4, 8, 2), 0.05, problem.name)


@pytest.fixture
def descent(student, public, rng):
    def call(problem, eta, max_iter, eps=SMALL_EPS):
        return student.gradient_descent(problem.gradient, problem.start.copy(), eta, eps, max_iter)

    def draw(number, steepness):
        return draw_quadratic(rng, (2, 5, 3, 1)[number], steepness)

    return Descent(call, VALLEY, draw, public, rng)


@pytest.mark.check("gradient_descent", points=3)
def test_follows_the_update_rule(descent):
    """Every update moves all parameters at once against the gradient, in any dimension."""
    descent.follows_the_rule(0.05, 0.18)


@pytest.mark.check("gradient_descent", points=2)
def test_small_rate_lowers_the_loss(descent):
    """At a small rate, the loss falls and never rises."""
    descent.falls_at_a_small_rate(0.05)


@pytest.mark.check("gradient_descent", points=2)
def test_large_rate_diverges(descent):
    """At a large rate, the path diverges."""
    descent.diverges_at_a_large_rate(0.3)


@pytest.mark.check("gradient_descent", points=2)
def test_stops_by_gradient_norm(descent, public, rng):
    """The run ends at the first point where the gradient's norm is below eps."""

    def check(problem, eta, eps):
        path = as_path(descent.call(problem, eta, 200, eps), problem.start)
        assert_stops_by_gradient_norm(path, problem, eta, eps)

    with public():
        check(VALLEY, 0.05, 0.1)
        check(VALLEY, 0.05, 30)
    # Slow runs tell the Euclidean norm from others; the last stops where it starts.
    cases = descent.drawn([(0.03, 0.06), (0.03, 0.06), (0.1, 0.2), (0.1, 0.2)])
    for (problem, eta), steps in zip(cases, [*rng.integers(8, 25, 3), 0], strict=True):
        check(problem, eta, eps_that_stops_at(steps, problem, eta))


@pytest.mark.check("gradient_descent", points=1)
def test_makes_at_most_max_iter_updates(descent):
    """A run that has not converged ends after max_iter updates."""
    descent.takes_every_step(0.05, "max_iter", converged=False)


@pytest.fixture
def drawn_axes(student, figures):
    def draw(problem, eta):
        path = problem.exact_path(eta, 6)
        student.plot_descent(problem.loss, path.copy())
        # A colour bar is axes too.
        axes = max(figures(), key=lambda it: (len(it.contours), len(it.series)), default=None)
        if not axes:
            pytest.fail("plot_descent drew no figure.")
        return path, axes

    return draw


_last_drawn = {}


@pytest.fixture
def public_axes(student, drawn_axes):
    """One figure serves the checks that share a process, for which the function is the same."""

    def draw():
        if _last_drawn.get("by") is not student.plot_descent:
            _last_drawn.update(figure=drawn_axes(OTHER_VALLEY, 0.18), by=student.plot_descent)
        return _last_drawn["figure"]

    return draw


def moved(rng):
    """A bowl and a rate in the notebook's own region, so that a fixed grid is not punished."""
    bowl = dataclasses.replace(draw_quadratic(rng, 2), minimum=VALLEY.minimum, start=VALLEY.start)
    return bowl, rng.uniform(0.2, 0.45) * bowl.critical_rate


@pytest.mark.check("plot_descent", points=2)
def test_figure_shows_the_contours(drawn_axes, public_axes, public, rng):
    """The figure has the contours of the g that is passed in, around the path."""
    with public():
        path, axes = public_axes()
        with naming(IN_THE_CONTOURS, path, axes):
            assert_are_contours_of(OTHER_VALLEY.loss, axes.contours)
        assert_region_holds(path, axes.contours)
    bowl, eta = moved(rng)
    assert_are_contours_of(bowl.loss, drawn_axes(bowl, eta)[1].contours)


@pytest.mark.check("plot_descent", points=1)
def test_figure_shows_the_path(drawn_axes, public_axes, public, rng):
    """Every point of the path is in the figure."""
    with public():
        path, axes = public_axes()
        with naming(IN_THE_PATH, path, axes):
            assert_shows_points(path, axes.series)
    path, axes = drawn_axes(*moved(rng))
    assert_shows_points(path, axes.series)


@pytest.mark.check("plot_descent", points=1)
def test_figure_has_labels(public_axes, public):
    """Each axis has its label."""
    with public():
        _, axes = public_axes()
        if not (axes.xlabel.strip() and axes.ylabel.strip()):
            pytest.fail("Give each axis a label.")
        if [re.findall(r"\d", label) for label in (axes.xlabel, axes.ylabel)] == [["1"], ["0"]]:
            pytest.fail("The two labels are the wrong way round.")
