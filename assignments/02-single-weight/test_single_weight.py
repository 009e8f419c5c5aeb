"""The hidden checks of 02-single-weight: the lecture's case in public, then drawn ones."""

import pytest

from reference.compare import MEASURED, assert_agrees, convention
from reference.descents import Descent
from reference.problems import ONE_EXAMPLE, draw_single_weight, signed
from reference.single_weight import error, weight_delta


def check_anywhere(name, solution, student, public, rng, **how):
    with public():
        theirs = getattr(student, name)
        how["factor"] = convention(theirs(0.0, 1.1, 0.8), solution(0.0, 1.1, 0.8))
        assert_agrees(theirs, solution, [(0.5, 2.0, 0.8), (3, -2, 1), (1.5, 0, -1)], **how)
    drawn = [tuple(signed(rng, 0.3, size, 3).tolist()) for size in (1, 3, 3, 10, 10, 100)]
    assert_agrees(theirs, solution, drawn, **how)


@pytest.mark.check("error", points=3)
def test_error_anywhere(student, public, rng):
    """The error is the squared miss, for any weight, input and goal."""
    check_anywhere("error", error, student, public, rng)


@pytest.mark.check("weight_delta", points=3)
def test_delta_anywhere(student, public, rng):
    """The delta is the miss times the input, for inputs of either sign."""
    check_anywhere("weight_delta", weight_delta, student, public, rng, tolerance=MEASURED)


@pytest.fixture
def descent(student, public, rng):
    def call(problem, eta, steps):
        return student.train(problem.start.item(), *problem.data, eta, steps)

    def draw(_, steepness):
        return draw_single_weight(rng, steepness)

    return Descent(call, ONE_EXAMPLE, draw, public, rng, own_gradient=True)


@pytest.mark.check("train", points=4)
def test_follows_the_update_rule(descent):
    """Every step subtracts eta times the delta, for any input and goal."""
    descent.follows_the_rule(1.0, 0.3)


@pytest.mark.check("train", points=2)
def test_small_rate_lowers_the_error(descent):
    """At a rate below 2 / x**2, the error falls and never rises."""
    descent.falls_at_a_small_rate(1.0)


@pytest.mark.check("train", points=2)
def test_large_rate_diverges(descent):
    """At a rate above 2 / x**2, the weight diverges."""
    descent.diverges_at_a_large_rate(3.0)


@pytest.mark.check("train", points=2)
def test_stops_by_count(descent):
    """Training takes exactly the steps asked for, even once the error is gone."""
    descent.takes_every_step(1.0, "steps", converged=True)
