"""The hidden checks of 07-momentum: the notebook's ravine in public, then drawn problems."""

import dataclasses
import functools

import numpy as np
import pytest

from reference.compare import as_path, assert_same_steps, assert_step_count, convention
from reference.descents import assert_follows
from reference.momentum import momentum_descent, noisy_descent
from reference.problems import RAVINE, VALLEY, draw_quadratic, signed
from reference.properties import setting

TILTED = dataclasses.replace(VALLEY, name="the tilted valley of assignment 5")


@pytest.fixture
def roll(student):
    """The student's path. A weight of 1 - beta on the gradient is charged by the visible test."""

    def path_of(grad, start, eta, beta, steps):
        return as_path(student.momentum_descent(grad, start.copy(), eta, beta, steps), start)

    @functools.cache
    def power():
        first = np.diff(path_of(RAVINE.gradient, RAVINE.start, 0.02, 0.75, 3)[:2], axis=0)
        return {0.25: 1, 4: -1, 1: 0}[convention(first, [0.16, -0.5], (0.25, 4))]

    def path(grad, start, eta, beta, steps):
        return path_of(grad, start, eta / (1 - beta) ** power(), beta, steps)

    return path


def check_rule(roll, problem, eta, beta):
    case = (problem.gradient, problem.start, eta, beta, 30)
    assert_follows(roll(*case), momentum_descent(*case), problem, eta, f" and beta = {beta:.3g}")


@pytest.mark.check("momentum_descent", points=5)
def test_follows_the_momentum_rule(roll, public, rng):
    """Every step updates the velocity and then moves by it, in any dimension."""
    with public():
        check_rule(roll, RAVINE, 0.02, 0.8)
        check_rule(roll, TILTED, 0.05, 0.5)
    # The last rate diverges, and the one before it is above 1.
    for dimensions, steepness, share in [(2, 1, 0.1), (5, 1, 0.7), (1, 0.01, 0.3), (3, 1, 2.2)]:
        problem = draw_quadratic(rng, dimensions, steepness)
        check_rule(roll, problem, share * problem.critical_rate, rng.uniform(0.3, 0.95))


@pytest.mark.check("momentum_descent", points=1)
def test_no_momentum_is_plain_descent(roll, public, rng):
    """With beta = 0 it is plain gradient descent."""
    with public():
        check_rule(roll, RAVINE, 0.05, 0)
    problem = draw_quadratic(rng, 3)
    check_rule(roll, problem, rng.uniform(0.1, 0.4) * problem.critical_rate, 0)


@pytest.mark.check("momentum_descent", points=2)
def test_coasts_over_flat_ground(roll, public, rng):
    """Where the gradient is 0, it coasts on, and each step is beta times the one before."""

    def check(push, eta, beta):
        def ramp(w):
            return np.where(np.asarray(w, dtype=float) < 0, -push, 0.0)

        start = np.full(2, -0.5 * eta * push)
        steps = eta * push * np.append(0, beta ** np.arange(8))
        case = f"Off a ramp of slope {-push:.3g} with eta = {eta:.3g} and beta = {beta:.3g}"
        expected = start + np.cumsum(steps)[:, None]
        path = roll(ramp, start, eta, beta, 8)
        assert_same_steps(path, expected, case)

    with public():
        check(10.0, 0.1, 0.5)
    check(rng.uniform(5, 20), rng.uniform(0.1, 0.5), rng.uniform(0.6, 0.95))


@pytest.mark.check("momentum_descent", points=2)
def test_stops_by_count(roll, public, rng):
    """The run takes exactly the steps asked for, even once it has come to rest."""

    def check(problem, eta, steps):
        path = roll(problem.gradient, problem.start, eta, 0.3, steps)
        assert_step_count(path, steps, f"{setting(problem, eta)} and steps = {steps}")

    with public():
        for steps in (3, 1, 0):
            check(RAVINE, 0.02, steps)
    problem = draw_quadratic(rng, 2)
    check(problem, 0.5 * problem.critical_rate, int(rng.integers(110, 220)))


def kicked(student, grad, start, eta, kicks):
    path = as_path(student.noisy_descent(grad, start.copy(), eta, kicks.copy()), start)
    return path, noisy_descent(grad, start, eta, kicks)


@pytest.mark.check("noisy_descent", points=3)
def test_kick_follows_each_update(student, public, rng):
    """Each step is a plain update and then its own kick, in any dimension."""

    def check(problem, eta, kicks):
        paths = kicked(student, problem.gradient, problem.start, eta, kicks)
        assert_follows(*paths, problem, eta, f" and {len(kicks)} kicks")

    with public():
        check(RAVINE, 0.05, np.array([[1, 0.5], [0, -1], [2, 0], [-1, 1], [0.5, 0.5]]))
        check(TILTED, 0.05, np.array([[0.5, 0], [0, -0.5], [0.25, 0.25]]))
    for dimensions, steepness, share in [(2, 1, 0.2), (4, 1, 0.8), (1, 0.01, 0.3), (3, 1, 1.6)]:
        problem = draw_quadratic(rng, dimensions, steepness)
        check(problem, share * problem.critical_rate, rng.normal(0, 2, (30, dimensions)))


@pytest.mark.check("noisy_descent", points=2)
def test_a_kick_frees_it_from_a_saddle(student, public, rng):
    """It rests on a saddle until the first kick, and then rolls off."""

    def check(steepness, eta, kick, rest):
        def saddle(w):
            return (steepness * np.ravel(w) * [1, -1]).reshape(np.shape(w))

        # The first kick shows a missing start for what it is.
        kicks = np.vstack(
            [[1, 0], [eta * steepness - 1, 0], np.zeros((rest, 2)), kick, np.zeros((8, 2))]
        )
        path, expected = kicked(student, saddle, np.zeros(2), eta, kicks)
        case = f"On a saddle at (0, 0), with eta = {eta:.3g} and a kick at step {rest + 3}"
        assert_same_steps(path, expected, case)
        assert len(path) > rest + 4, f"{case}, the run ends before it has rolled off."

    with public():
        check(2.0, 0.1, [0, 0.1], 3)
    check(rng.uniform(1, 3), rng.uniform(0.05, 0.1), signed(rng, 0.05, 0.2, 2), rng.integers(2, 7))


@pytest.mark.check("noisy_descent", points=1)
def test_one_step_for_each_kick(student, public, rng):
    """There are as many steps as kicks."""

    def check(problem, eta, kicks):
        path, _ = kicked(student, problem.gradient, problem.start, eta, kicks)
        assert_step_count(path, len(kicks), f"{setting(problem, eta)} and {len(kicks)} kick(s)")

    with public():
        for count in (3, 1, 0):
            check(RAVINE, 0.02, np.full((count, 2), 0.25))
    problem = draw_quadratic(rng, 3)
    check(problem, 0.5 * problem.critical_rate, np.zeros((rng.integers(110, 220), 3)))
