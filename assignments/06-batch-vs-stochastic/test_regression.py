"""The hidden checks of 06-batch-vs-stochastic: the notebook's data in public, then drawn data."""

import functools

import numpy as np
import pytest

from reference.compare import MEASURED, as_path, assert_agrees, assert_step_count, convention, show
from reference.descents import Descent, assert_follows
from reference.problems import LINE, draw_regression, regression, signed
from reference.properties import setting
from reference.regression import closed_form, mse, mse_gradient, stochastic_descent

# Rows and columns. Square data hides a mix-up of the two, and one row is a stochastic batch.
SHAPES = [(7, 2), (5, 3), (12, 4), (3, 3), (1, 2), (6, 1)]


def check_on_any_data(name, solution, student, public, rng, **how):
    with public():
        theirs, case = getattr(student, name), (LINE.start, *LINE.data)
        how["factor"] = convention(theirs(*case), solution(*case))
        for w in (LINE.start, LINE.start.astype(int)):
            what = f"On {LINE.name} at w = {show(w)}, of {w.dtype}, the result"
            assert_agrees(theirs, solution, [(w, *LINE.data)], what=what, **how)
    for rows, columns in SHAPES:
        problem = draw_regression(rng, rows, columns)
        case = (rng.uniform(-4, 4, columns), *problem.data)
        assert_agrees(theirs, solution, [case], what=f"On {problem.name}, the result", **how)


@pytest.mark.check("mse", points=3)
def test_mse_on_any_data(student, public, rng):
    """The loss is the mean squared residual, for any number of rows and columns."""
    check_on_any_data("mse", mse, student, public, rng)


@pytest.mark.check("mse_gradient", points=6)
def test_gradient_on_any_data(student, public, rng):
    """The gradient is that of the loss, for any number of rows and columns."""
    check_on_any_data("mse_gradient", mse_gradient, student, public, rng, tolerance=MEASURED)


def arguments(problem):
    return [array.copy() for array in (*problem.data, problem.start)]


@pytest.fixture
def descent(student, public, rng):
    def call(problem, eta, epochs):
        return student.batch_descent(*arguments(problem), eta, epochs)

    def draw(number, _):  # the bias column keeps the curvature above 2
        return draw_regression(rng, *SHAPES[number])

    return Descent(call, LINE, draw, public, rng, own_gradient=True)


@pytest.mark.check("batch_descent", points=4)
def test_follows_the_update_rule(descent):
    """Every epoch moves all weights at once against the gradient on all rows."""
    descent.follows_the_rule(0.1, 0.4)


@pytest.mark.check("batch_descent", points=2)
def test_small_rate_lowers_the_loss(descent):
    """At a small rate, the loss falls and never rises."""
    descent.falls_at_a_small_rate(0.1)


@pytest.mark.check("batch_descent", points=2)
def test_large_rate_diverges(descent):
    """At a large rate, the path diverges."""
    descent.diverges_at_a_large_rate(0.8)


@pytest.mark.check("batch_descent", points=2)
def test_stops_by_count(descent, rng):
    """The run takes exactly the epochs asked for, even once it has converged."""
    descent.takes_every_step(0.3, "epochs", converged=True)
    X = LINE.data[0]
    best = signed(rng, 1, 3, 2)
    exact = regression("goals that a line meets exactly", X, X @ best, best + 0.001)
    assert_step_count(descent.path(exact, 0.3, 150), 150, setting(exact, 0.3))


@pytest.fixture
def stochastic(student):
    """Checks one run, and returns its path."""

    def path_of(problem, eta, order, size):
        result = student.stochastic_descent(*arguments(problem), eta, order.copy(), size)
        return as_path(result, problem.start)

    @functools.cache
    def factor():
        case = (0.1, np.arange(20), 5)
        steps = path_of(LINE, *case), stochastic_descent(*arguments(LINE), *case)
        return convention(*(np.diff(path[:2], axis=0) for path in steps))

    def check(problem, eta, order, size):
        path = path_of(problem, eta / factor(), order, size)
        expected = stochastic_descent(*arguments(problem), eta, order, size)
        assert_follows(path, expected, problem, eta, f", order {show(order)} and batches of {size}")
        return path

    return check


def safe_rate(rng, problem):
    """Small enough for any single row, so that no batch blows rounding up."""
    return rng.uniform(0.2, 0.5) / np.max(np.sum(problem.data[0] ** 2, axis=1))


@pytest.mark.check("stochastic_descent", points=4)
def test_one_update_for_each_batch(stochastic, public, rng):
    """Each update uses the gradient on its own rows, taken in the given order."""
    with public():
        for size in (4, 1):
            stochastic(LINE, 0.1, np.arange(20) * 7 % 20, size)
    for columns, size in [(2, 1), (4, 2), (3, 3)]:
        problem = draw_regression(rng, 12, columns)
        stochastic(problem, safe_rate(rng, problem), rng.permutation(12), size)


@pytest.mark.check("stochastic_descent", points=3)
def test_any_order_of_rows(stochastic, public, rng):
    """The order may repeat rows, leave some out, and be longer or shorter than the data."""
    with public():
        stochastic(LINE, 0.1, np.array([19, 19, 3, 0, 3, 12, 7, 19]), 2)
    for rows, length in [(7, 30), (25, 12)]:
        problem = draw_regression(rng, rows, 3)
        path = stochastic(problem, safe_rate(rng, problem), rng.integers(rows, size=length), 3)
        assert len(path) >= length // 3, "The run ends before the order does."


@pytest.mark.check("stochastic_descent", points=2)
def test_whole_batches_are_batch_descent(stochastic, public, rng):
    """With all rows in each batch it is batch descent, which diverges at a large rate."""
    with public():
        stochastic(LINE, 0.1, np.tile(np.arange(20), 5), 20)
    for share in (0.4, 2):
        problem = draw_regression(rng, 6, 3)
        order = np.concatenate([rng.permutation(6) for _ in range(10)])
        stochastic(problem, share * problem.critical_rate, order, 6)


@pytest.mark.check("stochastic_descent", points=1)
def test_short_last_batch(stochastic, public, rng):
    """Every batch makes an update, a short last one too."""

    def check(problem, eta, order, size):
        path = stochastic(problem, eta, order, size)
        case = f"{setting(problem, eta)}, {len(order)} rows and batches of {size}"
        assert_step_count(path, -(-len(order) // size), case)

    with public():
        for size in (6, 5, 30):
            check(LINE, 0.1, np.arange(20), size)
    for rows, size in [(13, 4), (11, 3)]:
        problem = draw_regression(rng, rows, 3)
        check(problem, safe_rate(rng, problem), rng.permutation(rows), size)


@pytest.mark.check("closed_form", points=3)
def test_closed_form_on_any_data(student, public, rng):
    """The weights are those with the lowest loss, for any number of columns."""

    def check(problem):
        what = f"On {problem.name}, the result"
        assert_agrees(student.closed_form, closed_form, [problem.data], what=what, **how)

    with public():
        theirs = student.closed_form(*arguments(LINE)[:2])
        how = {"factor": convention(theirs, LINE.minimum), "tolerance": 5e-4}
        check(LINE)
    for shape in [(9, 2), (15, 3), (30, 5), (6, 1)]:
        check(draw_regression(rng, *shape))
