"""The hidden checks of 03-learning-rate: the lecture's case in public, then drawn ones."""

import pytest

from reference.compare import as_numbers, as_path, show
from reference.descents import Descent
from reference.learning_rate import regime
from reference.problems import LECTURE_CURVE, draw_quadratic
from reference.properties import assert_stops_by_step_length, eps_that_stops_at, setting

# Small enough not to end a short run. A run with no cap still ends, and loses only those points.
FINE = 1e-9


@pytest.fixture
def descent(student, public, rng):
    def call(problem, eta, max_iter, precision=FINE):
        return student.descend_until(problem.slope, problem.start.item(), eta, precision, max_iter)

    return Descent(call, LECTURE_CURVE, lambda _, steep: draw_quadratic(rng, 1, steep), public, rng)


@pytest.mark.check("descend_until", points=4)
def test_follows_the_update_rule(descent):
    """Every step follows the update rule, on any parabola."""
    descent.follows_the_rule(0.1, 0.9)


@pytest.mark.check("descend_until", points=3)
def test_small_rate_lowers_the_loss(descent):
    """At a small rate, the loss falls and never rises."""
    descent.falls_at_a_small_rate(0.1)


@pytest.mark.check("descend_until", points=3)
def test_large_rate_diverges(descent):
    """At a large rate, the path diverges."""
    descent.diverges_at_a_large_rate(1.5)


@pytest.mark.check("descend_until", points=2)
def test_stops_by_step_length(descent, public, rng):
    """The run ends with the first step that is shorter than the precision."""

    def check(problem, eta, precision):
        path = as_path(descent.call(problem, eta, 200, precision), problem.start)
        assert_stops_by_step_length(path, problem, eta, precision)

    with public():
        for eta, precision in [(0.1, 0.01), (6 / 7, 0.01), (0.1, 1)]:  # 6/7 leads from 3 to -3
            check(LECTURE_CURVE, eta, precision)
    for problem, eta in descent.drawn([(0.03, 0.06), (0.05, 0.1), (0.05, 0.1), (0.9, 0.95)]):
        check(problem, eta, eta * eps_that_stops_at(rng.integers(5, 20), problem, eta))


@pytest.mark.check("descend_until", points=2)
def test_makes_at_most_max_iter_updates(descent):
    """A run whose steps stay long ends after max_iter updates."""
    descent.takes_every_step(0.1, "max_iter", converged=False)


@pytest.mark.check("regime", points=3)
def test_regime_of_any_rate(student, public, rng):
    """The regime follows from the rate and the curvature together."""

    def check(eta, curvature):
        got, expected = student.regime(eta, curvature), regime(eta, curvature)
        if str(got).strip().lower() != expected:  # the visible test charges for the spelling
            pytest.fail(f"regime({eta:.4g}, {curvature:.4g}) should be {expected!r}, not {got!r}.")

    with public():
        for case in [(0.1, 8), (0.15, 8), (0.3, 8), (3, 0.25), (7, 0.25)]:
            check(*case)
    for r in (0.02, 0.5, 0.998, 1.002, 1.5, 1.997, 2.003, 3.5, 50):
        curvature = 10 ** rng.uniform(-2, 2)
        check(r / curvature, curvature)


def check_rate(student, problem, eta, expected):
    got = student.backtrack(problem.curve, problem.slope, problem.start.item(), eta)
    got = as_numbers(got, "The rate")
    if got.shape or got != pytest.approx(expected, rel=1e-4, abs=0):
        pytest.fail(f"{setting(problem, eta)}, the rate should be {expected:.6g}, not {show(got)}.")


@pytest.mark.check("backtrack", points=4)
def test_first_rate_that_helps(student, public, rng):
    """It halves the rate until the step lowers f, and no further."""
    with public():
        for eta, expected in [(0.3, 0.3), (1.2, 0.6), (6, 0.75)]:
            check_rate(student, LECTURE_CURVE, eta, expected)
    # On a parabola, a step lowers f exactly when its rate is below 2/L.
    for halvings in (0, 1, 2, 3, 5, 8):
        problem = draw_quadratic(rng, 1, steepness=10.0 ** (halvings % 3 - 2))
        expected = rng.uniform(0.55, 0.95) * problem.critical_rate
        check_rate(student, problem, expected * 2**halvings, expected)


@pytest.mark.check("backtrack", points=2)
def test_gives_up_after_thirty_rates(student, public, rng):
    """The thirtieth rate is still tried, and after it the result is 0."""

    def check(problem, rate):
        check_rate(student, problem, rate * 2**29, rate)
        check_rate(student, problem, rate * 2**30, 0)

    with public():
        check(LECTURE_CURVE, 0.75)
    problem = draw_quadratic(rng, 1)
    check(problem, rng.uniform(0.55, 0.95) * problem.critical_rate)
