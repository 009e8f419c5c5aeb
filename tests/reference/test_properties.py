"""The three properties hold for right descent, and say where wrong descent breaks them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference.compare import as_path
from reference.contours import gradient_descent
from reference.problems import PARABOLA, VALLEY
from reference.properties import (
    assert_diverges,
    assert_loss_never_rises,
    assert_stops_by_gradient_norm,
    eps_that_stops_at,
    steps_to_diverge,
)
from tests.reference.strategies import bowls, large_shares, small_shares


def on_parabola(*points):
    return as_path(points, 5)


@given(bowls(), small_shares, st.sampled_from([np.float64, np.float32]))
def test_loss_never_rises_at_a_small_rate_even_long_after_convergence(problem, share, precision):
    eta = share * problem.critical_rate
    path = gradient_descent(problem.gradient, problem.start, eta, 0, 400)
    assert_loss_never_rises(path.astype(precision).astype(float), problem, eta)


@given(bowls(), large_shares)
def test_path_diverges_at_a_large_rate_without_nearing_overflow(problem, share):
    eta = share * problem.critical_rate
    path = gradient_descent(problem.gradient, problem.start, eta, 0, steps_to_diverge(problem, eta))
    assert_diverges(path, problem, eta)
    assert np.abs(path).max() < 1e30


@given(bowls(), st.floats(0.02, 0.2), st.integers(0, 25))
def test_run_stops_at_the_chosen_step_and_one_off_either_way_fails(problem, share, steps):
    eta = share * problem.critical_rate
    eps = eps_that_stops_at(steps, problem, eta)
    path = gradient_descent(problem.gradient, problem.start, eta, eps, 200)
    assert len(path) == steps + 1
    assert_stops_by_gradient_norm(path, problem, eta, eps)
    for wrong in {max(steps - 1, 0), steps + 1} - {steps}:
        with pytest.raises(AssertionError, match=f"step {wrong}"):
            assert_stops_by_gradient_norm(problem.exact_path(eta, wrong), problem, eta, eps)


@given(bowls(), large_shares, st.floats(0.1, 1e9))
def test_no_clipped_run_diverges(problem, share, longest):
    eta = share * problem.critical_rate

    def clipped(w):
        gradient = problem.gradient(w)
        return gradient * min(1, longest / np.linalg.norm(gradient))

    path = gradient_descent(clipped, problem.start, eta, 0, steps_to_diverge(problem, eta))
    with pytest.raises(AssertionError, match="should diverge, but at step"):
        assert_diverges(path, problem, eta)


@pytest.mark.parametrize(
    ("points", "said"),
    [
        ((5, 3, 4), "at step 2 it goes from 5 to 10"),
        ((5, 3, np.nan), "at step 2 it goes from 5 to nan"),
        ((5, 5, 5), "at step 2, the last, it is still 17"),
        ((5,), "at step 0, the last, it is still 17"),
    ],
)
def test_a_loss_that_does_not_fall_is_reported_with_its_step(points, said):
    with pytest.raises(AssertionError, match=said):
        assert_loss_never_rises(on_parabola(*points), PARABOLA, 0.2)


@pytest.mark.parametrize(
    ("points", "said"),
    [
        ((5, -7, 9), "at step 2 its distance .* goes from 8 to 8"),
        ((5, np.inf), "at step 1 its distance .* goes from 4 to inf"),
        ((5, -7, 17), "at step 2, the last, it is only 16 from"),
    ],
)
def test_a_path_that_does_not_diverge_is_reported_with_its_step(points, said):
    with pytest.raises(AssertionError, match=said):
        assert_diverges(on_parabola(*points), PARABOLA, 1.5)


def test_a_late_stop_is_reported_with_both_steps():
    with pytest.raises(AssertionError, match=r"should end at step 41, .* goes on to step 50"):
        assert_stops_by_gradient_norm(VALLEY.exact_path(0.05, 50), VALLEY, 0.05, 0.1)


def test_a_rate_on_the_wrong_side_of_two_over_l_is_the_callers_fault():
    with pytest.raises(ValueError, match="not a small rate"):
        assert_loss_never_rises(on_parabola(5, 3), PARABOLA, 1.1)
    with pytest.raises(ValueError, match="not a large rate"):
        assert_diverges(on_parabola(5, 3), PARABOLA, 0.9)
