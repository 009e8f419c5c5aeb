"""The hidden checks of 04-local-minima: the lecture's case in public, then drawn ones."""

import numpy as np
import pytest

from reference.compare import MEASURED, assert_agrees, show
from reference.local_minima import best_of, well_slope
from reference.problems import signed, tilted_well


@pytest.mark.check("well_slope", points=3)
def test_slope_anywhere(student, public, rng):
    """The slope is right all along the well."""
    with public():
        assert_agrees(student.well_slope, well_slope, [(0.5,), (-2,), (1.7,)], tolerance=MEASURED)
    points = [*signed(rng, 0.1, 1, 3), *signed(rng, 1.8, 8, 4)]
    assert_agrees(student.well_slope, well_slope, [(float(x),) for x in points], tolerance=MEASURED)


def check_kind(student, f, name, x, h, expected):
    got = student.classify(f, x, h)
    if str(got).strip().lower() != expected:  # the visible test charges for the spelling
        pytest.fail(f"For {name} at x = {x:.4g} with h = {h:.4g}, it is a {expected}, not {got!r}.")


def power(factor, exponent, centre=0.0, lift=0.0):
    return lambda x: factor * (x - centre) ** exponent + lift


@pytest.mark.check("classify", points=3)
def test_tells_the_three_kinds_apart(student, public, rng):
    """It finds minima, maxima, and shelves that rise or fall, on any curve."""
    kinds = [
        (1, 2, "minimum"),
        (-1, 2, "maximum"),
        (1, 3, "saddle"),
        (-1, 3, "saddle"),
        (1, 4, "minimum"),
        (-1, 4, "maximum"),
    ]
    with public():
        for sign, exponent, kind in kinds:
            check_kind(student, power(sign, exponent), f"{sign} * x**{exponent}", 0, 0.01, kind)
    for sign, exponent, kind in kinds * 2:
        centre, lift = signed(rng, 1, 5, 2).tolist()
        curve = power(sign * rng.uniform(0.5, 2), exponent, centre, lift)
        check_kind(student, curve, "a drawn curve", centre, rng.uniform(0.2, 0.5), kind)


@pytest.mark.check("classify", points=2)
def test_looks_as_far_as_h(student, public, rng):
    """The verdict comes from the two points h away, even where they differ a lot."""

    def check(tilt, centre, name):
        well, _ = tilted_well(tilt, centre=centre)
        for h, kind in [(1, "maximum"), (1.5, "maximum"), (2.5, "minimum"), (0.02, "saddle")]:
            check_kind(student, well, name, centre, h, kind)

    with public():
        check(0.5, 0, "the well plus 0.5 x")
    for sign in (1, -1):
        check(sign * rng.uniform(0.4, 1), rng.uniform(-3, 3), "a drawn well")


def check_best(student, well, name, starts, eta, steps):
    what = f"On {name} from {show(starts)} with eta = {eta:.4g} and {steps} step(s), the result"
    assert_agrees(student.best_of, best_of, [(*well, starts, eta, steps)], what=what)


@pytest.mark.check("best_of", points=3)
def test_descends_from_a_start(student, public, rng):
    """A run follows the update rule for exactly the steps asked for."""
    with public():
        for steps in (1, 3, 0):
            check_best(student, tilted_well(1), "the well plus x", [0.5], 0.02, steps)
        check_best(student, tilted_well(1), "the well plus x", [-1.4], 0.15, 3)  # it climbs
    for steps in (2, 7, 130):
        centre, tilt = signed(rng, 0.3, 1, 2).tolist()
        starts = [centre + signed(rng, 0.4, 0.7, 1).item()]
        eta = rng.uniform(0.1, 0.2) / (steps + 1)  # still on its way at the end
        check_best(student, tilted_well(tilt, centre=centre), "a drawn well", starts, eta, steps)


@pytest.mark.check("best_of", points=3)
def test_keeps_the_lowest_end(student, public, rng):
    """Of all the runs, it returns the end point where f is lowest."""
    with public():
        for tilt, starts in [(1, [1.4, -0.3, 2.0]), (-1, [-1.4, -2.0, 0.3])]:
            check_best(student, tilted_well(tilt), f"the well plus {tilt} x", starts, 0.02, 60)
    # One start leads to the deep minimum. It is the highest of them, and takes each place in turn.
    for place, (side, lift) in enumerate([(1, 30), (-1, -30), (1, 0), (-1, 3000)]):
        centre = rng.uniform(-4, 4)
        offsets = np.insert(rng.uniform(0.9, 1.7, 3), place, -rng.uniform(0.3, 0.5))
        well = tilted_well(side * rng.uniform(0.5, 1), lift, centre)
        starts = (centre + side * offsets).tolist()
        check_best(student, well, "a drawn well", starts, rng.uniform(0.02, 0.04), 60)
