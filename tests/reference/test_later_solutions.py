"""The solutions of assignments 2 to 8, against the lectures, closed forms and SciPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, signal

from reference import learning_rate, local_minima, momentum, network, regression, single_weight
from reference.datasets import random_params
from reference.problems import LECTURE_CURVE, draw_quadratic, draw_regression, tilted_well

generators = st.integers(0, 2**32).map(np.random.default_rng)


def test_the_lectures_numbers():
    assert single_weight.error(0, 1.1, 0.8) == pytest.approx(0.64)
    assert single_weight.train(0, 1.1, 0.8, 1, 3) == pytest.approx([0, 0.88, 0.6952, 0.734008])
    path = learning_rate.descend_until(LECTURE_CURVE.slope, 3, 0.1, 0.0001, 500)
    assert (len(path), path[-1]) == (42, pytest.approx(-0.49962781616118024))
    path = learning_rate.descend_until(local_minima.well_slope, 1, 0.02, 0.001, 300)
    assert (len(path), path[-1]) == (17, pytest.approx(1.4123561169514727))


@given(generators)
def test_the_regime_is_what_the_path_does(rng):
    problem = draw_quadratic(rng, 1)
    eta = rng.uniform(0, 1.5) * problem.critical_rate
    before, after = (problem.exact_path(eta, 1) - problem.minimum).ravel()
    seen = "monotone" if before * after > 0 else "oscillating"
    seen = "diverging" if abs(after) > abs(before) else seen
    assert learning_rate.regime(eta, problem.hessian.item()) == seen


@given(st.floats(0.2, 1.5), st.sampled_from([1, -1]))
def test_best_of_finds_the_global_minimum(tilt, side):
    f, df = tilted_well(side * tilt)
    lowest = optimize.brute(f, [(-2, 2)])
    assert local_minima.best_of(f, df, [-1, 1], 0.02, 200) == pytest.approx(lowest[0], abs=1e-3)


@given(generators)
def test_regression_agrees_with_scipy_and_the_closed_form(rng):
    problem = draw_regression(rng, 9, 3)
    (X, y), w = problem.data, problem.start
    measured = optimize.approx_fprime(w, regression.mse, 1e-7, X, y)
    assert regression.mse_gradient(w, X, y) == pytest.approx(measured, abs=1e-4)
    assert regression.closed_form(X, y) == pytest.approx(optimize.lsq_linear(X, y).x)
    path = problem.exact_path(0.01, 5)
    assert regression.batch_descent(X, y, w, 0.01, 5) == pytest.approx(path)
    order = np.tile(rng.permutation(9), 5)
    assert regression.stochastic_descent(X, y, w, 0.01, order, 9) == pytest.approx(path)


@given(generators, st.floats(0, 0.95))
def test_momentum_on_a_steady_slope_is_a_linear_filter(rng, beta):
    slope = rng.normal(size=2)
    path = momentum.momentum_descent(lambda _: slope, np.zeros(2), 0.1, beta, 12)
    velocities = signal.lfilter([1], [1, -beta], np.tile(slope, (12, 1)), axis=0)
    assert np.diff(path, axis=0) == pytest.approx(-0.1 * velocities)


@given(generators, st.sampled_from(["W1", "b1", "W2", "b2"]))
def test_backpropagation_agrees_with_finite_differences(rng, key):
    params, X, y = (
        random_params(3, 4, rng.integers(99)),
        rng.normal(size=(5, 3)),
        rng.normal(size=5),
    )

    def loss(flat):
        changed = params | {key: flat.reshape(np.shape(params[key]))}
        return np.mean((network.forward(changed, X) - y) ** 2)

    measured = optimize.approx_fprime(np.ravel(params[key]), loss, 1e-7)
    assert np.ravel(network.backward(params, X, y)[key]) == pytest.approx(measured, abs=1e-4)
