"""The hidden checks of 01-slope. Each tries the lecture's case in public, then drawn ones."""

import pytest

from reference.compare import MEASURED, assert_agrees, convention
from reference.descents import Descent
from reference.problems import PARABOLA, draw_quadratic
from reference.slope import slope, step


@pytest.mark.check("slope", points=3)
def test_slope_anywhere(student, public, rng):
    """The slope is right all along the curve."""
    with public():
        how = {"factor": convention(student.slope(5), 8), "tolerance": MEASURED}
        assert_agrees(student.slope, slope, [(1,), (2.5,), (-0.5,)], **how)
    points = [*rng.uniform(-3, 3, 3), *rng.uniform(-500, 500, 4)]
    assert_agrees(student.slope, slope, [(float(x),) for x in points], **how)


@pytest.mark.check("step", points=3)
def test_step_anywhere(student, public, rng):
    """A step goes against the gradient, by eta times its size."""
    with public():
        cases = [(-5, -12, 0.1), (2.0, 3.0, 0.5), (7.0, 0.0, 0.3), (0.5, 0.01, 3.0)]
        assert_agrees(student.step, step, cases)
    cases = [
        (rng.uniform(-20, 20), sign * 10 ** rng.uniform(size, size + 2), rng.uniform(0.03, 3))
        for sign in (1, -1)
        for size in (-1, 1, 5)
    ]
    assert_agrees(student.step, step, cases)


@pytest.fixture
def descent(student, public, rng):
    def call(problem, eta, steps):
        return student.descend(problem.slope, problem.start.item(), eta, steps)

    return Descent(call, PARABOLA, lambda _, steep: draw_quadratic(rng, 1, steep), public, rng)


@pytest.mark.check("descend", points=4)
def test_follows_the_update_rule(descent):
    """Every step follows the update rule, on any parabola."""
    descent.follows_the_rule(0.2, 0.9)


@pytest.mark.check("descend", points=2)
def test_small_rate_lowers_the_loss(descent):
    """At a small rate, the loss falls and never rises."""
    descent.falls_at_a_small_rate(0.2)


@pytest.mark.check("descend", points=2)
def test_large_rate_diverges(descent):
    """At a large rate, the path diverges."""
    descent.diverges_at_a_large_rate(1.5)


@pytest.mark.check("descend", points=2)
def test_stops_by_count(descent):
    """The run takes exactly the steps asked for, even once it has converged."""
    descent.takes_every_step(0.4, "steps", converged=True)
