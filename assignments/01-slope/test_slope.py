"""The hidden checks of 01-slope. Each tries the lecture's case in public, then drawn ones."""

import pytest

from reference import slope as solution
from reference.compare import as_path, assert_close, assert_same_steps, assert_step_count
from reference.problems import PARABOLA, draw_quadratic
from reference.properties import (
    assert_diverges,
    assert_loss_never_rises,
    setting,
    steps_to_diverge,
)


def path_of(student, problem, eta, steps):
    return as_path(student.descend(problem.slope, problem.start.item(), eta, steps), problem.start)


def drawn(rng, *ranges):
    """A parabola for each range of rates, which are given as shares of its 2/L."""
    for low, high in ranges:
        problem = draw_quadratic(rng, 1)
        yield problem, rng.uniform(low, high) * problem.critical_rate


@pytest.mark.check("slope", points=2)
def test_slope_anywhere(student, public, rng):
    """The slope is right all along the curve."""
    with public():
        for x in (1, 2.5, -0.5):
            assert_close(student.slope(x), solution.slope(x), f"slope({x})")
    for x in rng.uniform(-50, 50, 6).tolist():
        assert_close(student.slope(x), solution.slope(x), f"slope({x})")


@pytest.mark.check("step", points=2)
def test_step_anywhere(student, public, rng):
    """A step goes against the gradient, by eta times its size."""
    with public():
        for case in ((-5, -12, 0.1), (2.0, 3.0, 0.5), (7.0, 0.0, 0.3)):
            assert_close(student.step(*case), solution.step(*case), f"step{case}")
    for sign in (1, -1) * 3:
        case = (rng.uniform(-20, 20), sign * 10 ** rng.uniform(0, 4), 10 ** rng.uniform(-1.5, 0.5))
        assert_close(student.step(*case), solution.step(*case), f"step{case}")


@pytest.mark.check("descend", points=4)
def test_follows_the_update_rule(student, public, rng):
    """Every step follows the update rule, on any parabola."""

    def check(problem, eta):
        path = path_of(student, problem, eta, 25)
        assert_same_steps(path, problem.exact_path(eta, 25), setting(problem, eta))

    with public():
        check(PARABOLA, 0.2)
        check(PARABOLA, 0.9)
    for case in drawn(rng, (0.01, 0.05), (0.1, 0.4), (0.6, 0.95)):
        check(*case)


@pytest.mark.check("descend", points=2)
def test_small_rate_lowers_the_loss(student, public, rng):
    """At a small rate, the loss falls and never rises."""

    def check(problem, eta):
        assert_loss_never_rises(path_of(student, problem, eta, 60), problem, eta)

    with public():
        check(PARABOLA, 0.2)
    for case in drawn(rng, (0.05, 0.45), (0.55, 0.95)):
        check(*case)


@pytest.mark.check("descend", points=2)
def test_large_rate_diverges(student, public, rng):
    """At a large rate, the path diverges."""

    def check(problem, eta):
        steps = steps_to_diverge(problem, eta)
        assert_diverges(path_of(student, problem, eta, steps), problem, eta)

    with public():
        check(PARABOLA, 1.5)
    for case in drawn(rng, (1.1, 1.2), (1.5, 3)):
        check(*case)


@pytest.mark.check("descend", points=2)
def test_stops_by_count(student, public, rng):
    """The run takes exactly the steps asked for, even once it has converged."""

    def check(problem, eta, steps):
        path = path_of(student, problem, eta, steps)
        assert_step_count(path, steps, f"{setting(problem, eta)} and steps = {steps}")

    with public():
        for steps in (3, 1, 0, 80):
            check(PARABOLA, 0.4, steps)
    for case in drawn(rng, (0.1, 0.4), (0.4, 0.6)):
        check(*case, int(rng.integers(5, 150)))
