"""The hidden checks of 08-neural-network: XOR in public, then drawn networks and data."""

import copy
import functools
import itertools

import numpy as np
import pytest

from reference.compare import as_numbers, assert_agrees, assert_close, convention
from reference.datasets import random_params, xor
from reference.network import backward, forward, train

PUBLIC = ("random_params(2, 3, seed=0) on XOR", random_params(2, 3, seed=0), *xor())
# Rows, inputs and hidden units. Where two of them are equal, a missing transpose raises no error.
SHAPES = [(5, 3, 4), (3, 3, 3), (1, 2, 5), (6, 1, 2), (4, 2, 1)]


# A class shares its seeds, and starting a generator from one takes longer than a gradient.
drawn_params = functools.lru_cache(random_params)


def drawn(rng):
    for rows, inputs, hidden in SHAPES:
        params = drawn_params(inputs, hidden, rng.integers(2**31))
        name = f"a drawn network with {inputs} inputs and {hidden} hidden units, on {rows} rows"
        yield name, params, rng.uniform(-1.5, 1.5, (rows, inputs)), rng.uniform(-4, 4, rows)


def entry(result, key):
    if not isinstance(result, dict) or key not in result:
        pytest.fail(f"The result should be a dict with the key {key!r}, but is {result!r:.100}")
    return result[key]


def common_factor(result, expected):
    """Half the squared error is a convention only if most entries follow it."""
    present = result.keys() & expected.keys() if isinstance(result, dict) else ()
    factors = [convention(result[key], expected[key]) for key in present if result[key] is not None]
    return next((factor for factor in factors if factors.count(factor) > 2), 1)


@pytest.mark.check("forward", points=3)
def test_forward_on_any_network(student, public, rng):
    """The prediction is right for any number of rows, inputs and hidden units."""

    def check(name, params, X, _):
        assert_agrees(student.forward, forward, [(params, X)], what=f"For {name}, the prediction")

    with public():
        check(*PUBLIC)
    for case in drawn(rng):
        check(*case)


def check_gradient(key, student, public, rng):
    def check(name, *case):
        what = f"For {name}, the gradient of {key}"
        got = as_numbers(entry(student.backward(*copy.deepcopy(case)), key), what)
        assert_close(got / factor, backward(*case)[key], what, tolerance=5e-4)

    with public():
        factor = common_factor(student.backward(*copy.deepcopy(PUBLIC[1:])), backward(*PUBLIC[1:]))
        check(*PUBLIC)
    for case in drawn(rng):
        check(*case)


@pytest.mark.check("backward", points=2)
def test_gradient_of_b2(student, public, rng):
    """The gradient of the output bias b2 is right."""
    check_gradient("b2", student, public, rng)


@pytest.mark.check("backward", points=2)
def test_gradient_of_W2(student, public, rng):
    """The gradient of the output weights W2 is right."""
    check_gradient("W2", student, public, rng)


@pytest.mark.check("backward", points=3)
def test_gradient_of_b1(student, public, rng):
    """The gradient of the hidden biases b1 is right."""
    check_gradient("b1", student, public, rng)


@pytest.mark.check("backward", points=3)
def test_gradient_of_W1(student, public, rng):
    """The gradient of the hidden weights W1 is right."""
    check_gradient("W1", student, public, rng)


@pytest.fixture
def trained(student):
    """The student's final parameters, at the rate that makes up for a factor of two."""

    def result_of(params, X, y, eta, steps):
        result = student.train(*copy.deepcopy((params, X, y)), eta, steps)
        return {key: as_numbers(entry(result, key), key) for key in params}

    @functools.cache
    def factor():
        _, params, X, y = PUBLIC
        result = result_of(params, X, y, 1.0, 1)
        moved = {k: v - result[k] for k, v in params.items() if result[k].shape == np.shape(v)}
        return common_factor(moved, backward(params, X, y))

    return lambda params, X, y, eta, steps: result_of(params, X, y, eta / factor(), steps)


def check_updates(trained, name, params, X, y, eta, steps):
    got = trained(params, X, y, eta, steps)
    for key, expected in train(params, X, y, eta, steps).items():
        what = f"For {name}, after {steps} step(s) at eta = {eta:.3g}, {key}"
        assert_close(got[key], expected, what)


@pytest.mark.check("train", points=4)
def test_follows_the_update_rule(trained, public, rng):
    """Each of the steps asked for moves all four parameters at once against their gradients."""
    with public():
        for eta, steps in [(0.2, 1), (0.2, 2), (0.1, 5), (1.5, 1), (0.2, 0)]:
            check_updates(trained, *PUBLIC, eta, steps)
    for case, steps in zip(drawn(rng), (3, 120, 2, 6, 4), strict=True):
        check_updates(trained, *case, rng.uniform(0.05, 0.15) / max(steps / 5, 1), steps)
    _, params, X, _ = next(drawn(rng))
    nearly_right = forward(params, X) + rng.choice([-0.004, 0.008], len(X))
    check_updates(trained, "a network that has nearly converged", params, X, nearly_right, 0.05, 60)


def loss_on_xor(params):
    X, y = xor()
    return float(np.mean((forward(params, X) - y) ** 2))


@functools.cache
def start_that_learns(seed):
    starts = (random_params(2, 6, seed + attempt) for attempt in itertools.count())
    return next(start for start in starts if loss_on_xor(train(start, *xor(), 0.15, 150)) < 0.001)


@pytest.mark.check("train", points=2)
def test_learns_xor(trained, public, rng):
    """From a start on which descent can, 150 steps at rate 0.15 learn XOR."""

    def check(start):
        result = trained(start, *xor(), 0.15, 150)
        if any(result[key].shape != np.shape(start[key]) for key in start):
            pytest.fail("Training should leave the shape of each parameter as it was.")
        if not (loss := loss_on_xor(result)) < 0.02:
            pytest.fail(f"After training, the loss on XOR should be below 0.02, not {loss:.3g}.")

    with public():
        check(start_that_learns(0))
    check(start_that_learns(int(rng.integers(2**30))))
