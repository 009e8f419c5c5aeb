"""The solutions, against the lectures' numbers, closed forms and SciPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, signal

from reference.contours import gradient_descent, numeric_gradient
from reference.problems import PARABOLA, VALLEY, draw_quadratic, ripples
from reference.slope import descend, slope, step
from tests.reference.strategies import bowls, small_shares


def test_slope_has_the_lectures_numbers():
    assert (slope(5), slope(-5)) == (8, -12)
    assert step(5, 8, 0.4) == pytest.approx(1.8)
    assert descend(slope, 5, 0.2, 2) == pytest.approx([5, 3.4, 2.44])


def test_descent_has_the_numbers_of_the_lecture_on_x_squared_plus_x_plus_one():
    path = descend(lambda x: 2 * x + 1, 3, 0.1, 41)
    assert path[:3] == pytest.approx([3, 2.3, 1.74])
    assert path[-1] == pytest.approx(-0.4996278, abs=1e-7)
    assert len(gradient_descent(lambda w: 2 * w + 1, np.array([3]), 0.1, 1e-4, 500)) == 50 + 1


def test_rates_of_a_tenth_and_nine_tenths_take_equally_long():
    slow, jumping = (np.array(descend(slope, 5, eta, 30)) - 1 for eta in (0.1, 0.9))
    assert np.allclose(np.abs(jumping), slow)
    assert np.all(jumping[1:] * jumping[:-1] < 0)


@given(st.floats(-100, 100))
def test_slope_is_the_derivative_that_scipy_measures(x):
    measured = optimize.approx_fprime([x], PARABOLA.loss, 1e-6).item()
    assert slope(x) == pytest.approx(measured, abs=1e-4)


@given(bowls(), small_shares, st.integers(0, 80))
def test_path_equals_its_closed_form(problem, share, steps):
    eta = share * problem.critical_rate
    path = gradient_descent(problem.gradient, problem.start, eta, 0, steps)
    assert np.allclose(path, problem.exact_path(eta, steps))


@given(bowls(dimensions=st.just(1)), small_shares)
def test_descend_is_gradient_descent_in_one_dimension(problem, share):
    eta = share * problem.critical_rate
    path = descend(problem.slope, problem.start.item(), eta, 20)
    assert np.allclose(path, problem.exact_path(eta, 20).ravel())


@given(bowls(), small_shares)
def test_path_equals_scipys_simulation_of_the_linear_system(problem, share):
    eta, identity = share * problem.critical_rate, np.eye(len(problem.start))
    push = eta * (problem.hessian @ problem.minimum)[:, None]
    system = (identity - eta * problem.hessian, push, identity, np.zeros_like(push), 1)
    _, simulated, _ = signal.dlsim(system, np.ones(31), x0=problem.start)
    assert np.allclose(gradient_descent(problem.gradient, problem.start, eta, 0, 30), simulated)


@given(bowls())
def test_descent_ends_where_scipy_finds_the_minimum(problem):
    path = gradient_descent(problem.gradient, problem.start, problem.critical_rate / 2, 1e-8, 1000)
    found = optimize.minimize(problem.loss, problem.start, method="BFGS")
    assert np.allclose(path[-1], found.x, atol=1e-4)
    assert np.allclose(path[-1], problem.minimum)
    assert found.fun == pytest.approx(problem.lowest)


@given(st.lists(st.floats(-2, 2), min_size=2, max_size=6))
def test_numeric_gradient_matches_scipys_derivative_of_the_rosenbrock_function(point):
    w = np.array(point)
    assert np.allclose(numeric_gradient(optimize.rosen, w, 1e-5), optimize.rosen_der(w), atol=1e-4)


@given(st.floats(0.01, 1))
def test_central_difference_of_a_sine_has_its_known_error(h):
    measured = numeric_gradient(ripples([2]), np.array([0.3]), h)
    assert measured == pytest.approx([np.cos(0.6) * np.sin(2 * h) / h])


def test_integer_points_work_and_are_left_alone():
    start = np.array([-3, 3])
    assert np.allclose(numeric_gradient(VALLEY.loss, start, 0.1), [-20, -10])
    assert np.allclose(gradient_descent(VALLEY.gradient, start, 0.05, 0, 1), [[-3, 3], [-2, 3.5]])
    assert start.tolist() == [-3, 3]


def test_drawn_starts_lie_on_both_sides_of_the_minimum():
    problems = [draw_quadratic(np.random.default_rng(seed), 1) for seed in range(20)]
    assert {np.sign(p.start - p.minimum).item() for p in problems} == {-1, 1}
