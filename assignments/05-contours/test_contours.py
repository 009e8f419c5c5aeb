"""The hidden checks of 05-contours. Each tries the notebook's case in public, then drawn ones."""

import dataclasses

import numpy as np
import pytest

from reference import contours as solution
from reference.compare import as_path, assert_close, assert_same_steps, assert_step_count, show
from reference.figures import assert_are_contours_of, assert_shows_points
from reference.problems import VALLEY, draw_quadratic, draw_ripples, quadratic, ripples
from reference.properties import (
    assert_diverges,
    assert_loss_never_rises,
    assert_stops_by_gradient_norm,
    eps_that_stops_at,
    setting,
    steps_to_diverge,
)

# Small enough not to end a short run. A run with no cap still ends, and loses only that point.
SMALL_EPS = 1e-9


def check_gradient(student, g, w, h, name):
    expected = solution.numeric_gradient(g, w, h)
    what = f"For {name}, the result at w = {show(w)} with h = {h:.3g}"
    assert_close(student.numeric_gradient(g, w.copy(), h), expected, what)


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


def path_of(student, problem, eta, eps, max_iter):
    result = student.gradient_descent(problem.gradient, problem.start.copy(), eta, eps, max_iter)
    return as_path(result, problem.start)


def drawn(rng, *ranges):
    """A bowl for each range of rates, which are given as shares of its 2/L."""
    for dimensions, (low, high) in zip((2, 5, 3, 1), ranges, strict=False):
        problem = draw_quadratic(rng, dimensions)
        yield problem, rng.uniform(low, high) * problem.critical_rate


@pytest.mark.check("gradient_descent", points=3)
def test_follows_the_update_rule(student, public, rng):
    """Every update moves all parameters at once against the gradient, in any dimension."""

    def check(problem, eta):
        path = path_of(student, problem, eta, SMALL_EPS, 25)
        assert_same_steps(path, problem.exact_path(eta, 25), setting(problem, eta))

    with public():
        check(VALLEY, 0.05)
        check(VALLEY, 0.18)
    for case in drawn(rng, (0.6, 0.95), (0.1, 0.4), (0.01, 0.05), (0.1, 0.4)):
        check(*case)


@pytest.mark.check("gradient_descent", points=2)
def test_small_rate_lowers_the_loss(student, public, rng):
    """At a small rate, the loss falls and never rises."""

    def check(problem, eta):
        assert_loss_never_rises(path_of(student, problem, eta, SMALL_EPS, 60), problem, eta)

    with public():
        check(VALLEY, 0.05)
    for case in drawn(rng, (0.55, 0.95), (0.05, 0.45)):
        check(*case)


@pytest.mark.check("gradient_descent", points=2)
def test_large_rate_diverges(student, public, rng):
    """At a large rate, the path diverges."""

    def check(problem, eta):
        steps = steps_to_diverge(problem, eta)
        assert_diverges(path_of(student, problem, eta, SMALL_EPS, steps), problem, eta)

    with public():
        check(VALLEY, 0.3)
    for case in drawn(rng, (1.1, 1.2), (1.5, 3)):
        check(*case)


@pytest.mark.check("gradient_descent", points=2)
def test_stops_by_gradient_norm(student, public, rng):
    """The run ends at the first point where the gradient's norm is below eps."""

    def check(problem, eta, eps):
        assert_stops_by_gradient_norm(path_of(student, problem, eta, eps, 200), problem, eta, eps)

    with public():
        check(VALLEY, 0.05, 0.1)
        check(VALLEY, 0.05, 30)
    # Slow runs tell the Euclidean norm from others; the last stops where it starts.
    cases = drawn(rng, (0.03, 0.06), (0.03, 0.06), (0.1, 0.2), (0.1, 0.2))
    for (problem, eta), steps in zip(cases, [*rng.integers(8, 25, 3), 0], strict=True):
        check(problem, eta, eps_that_stops_at(steps, problem, eta))


@pytest.mark.check("gradient_descent", points=1)
def test_makes_at_most_max_iter_updates(student, public, rng):
    """A run that has not converged ends after max_iter updates."""

    def check(problem, eta, max_iter):
        path = path_of(student, problem, eta, SMALL_EPS, max_iter)
        assert_step_count(path, max_iter, f"{setting(problem, eta)} and max_iter = {max_iter}")

    with public():
        for max_iter in (5, 1, 0):
            check(VALLEY, 0.05, max_iter)
    for case in drawn(rng, (0.02, 0.05), (0.02, 0.05)):
        check(*case, int(rng.integers(5, 60)))


@pytest.mark.check("plot_descent", points=3)
def test_figure_shows_contours_and_path(student, figures, public, rng):
    """The figure has the contours of g, every point of the path, and a label on each axis."""

    def check(problem, eta):
        path = problem.exact_path(eta, 6)
        student.plot_descent(problem.loss, path.copy())
        # A colour bar is axes too.
        axes = max(figures(), key=lambda axes: len(axes.contours), default=None)
        assert axes, "plot_descent drew no figure."
        assert_are_contours_of(problem.loss, axes.contours)
        assert_shows_points(path, axes.series)
        assert axes.xlabel.strip(), "The horizontal axis has no label."
        assert axes.ylabel.strip(), "The vertical axis has no label."

    with public():
        check(VALLEY, 0.18)
    # In the notebook's own region, so that a fixed grid is not punished.
    moved = dataclasses.replace(draw_quadratic(rng, 2), minimum=VALLEY.minimum, start=VALLEY.start)
    check(moved, rng.uniform(0.2, 0.45) * moved.critical_rate)
