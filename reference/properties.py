"""The three properties of gradient descent, as checks of any path on a convex quadratic.

Each raises AssertionError with what happened and at which step. A case on which the property
need not hold is the caller's fault, and raises ValueError.
"""

import math

import numpy as np

from reference.compare import show
from reference.problems import Quadratic
from reference.types import Array

# A converged run wobbles in its last digits, in single precision too.
RELATIVE_RISE = 1e-6
ABSOLUTE_RISE = 1e-7
# Far past any sensible clipping, and far short of overflow.
DIVERGED = 1e12


def setting(problem: Quadratic, eta: float) -> str:
    return f"On {problem.name} from {show(problem.start)} with eta = {eta:.4g}"


def assert_loss_never_rises(path: Array, problem: Quadratic, eta: float) -> None:
    """For eta below 2/L, the loss falls, and no step raises it by more than rounding."""
    if not 0 < eta < problem.critical_rate:
        raise ValueError(f"eta = {eta} is not a small rate for {problem.name}")
    with np.errstate(all="ignore"):
        excess = problem.excess(path)
        allowed = excess[:-1] * (1 + RELATIVE_RISE) + ABSOLUTE_RISE
    rises = np.flatnonzero(~(excess[1:] <= allowed))
    if len(rises):
        step = rises[0] + 1
        before, after = problem.lowest + excess[step - 1 : step + 1]
        raise AssertionError(
            f"{setting(problem, eta)}, the loss should fall, "
            f"but at step {step} it goes from {before:.6g} to {after:.6g}."
        )
    if not excess[-1] < excess[0] * (1 - RELATIVE_RISE):
        raise AssertionError(
            f"{setting(problem, eta)}, the loss should fall, "
            f"but at step {len(path) - 1}, the last, it is still {problem.lowest + excess[0]:.6g}."
        )


def steps_to_diverge(problem: Quadratic, eta: float, far: float = DIVERGED) -> int:
    """A run of this length shows divergence, and stays below 1e30, as Python floats must."""
    growth = 2 * eta / problem.critical_rate - 1
    if growth <= 1:
        raise ValueError(f"eta = {eta} is not a large rate for {problem.name}")
    return math.ceil(math.log(far, growth)) + 2


def assert_diverges(path: Array, problem: Quadratic, eta: float, far: float = DIVERGED) -> None:
    """For eta above 2/L, each step ends further from the minimum along the steepest direction."""
    steps_to_diverge(problem, eta)
    with np.errstate(all="ignore"):
        distances = np.abs((path - problem.minimum) @ problem.steepest_direction)
    if distances[0] < 1e-6:
        raise ValueError(f"the start of {problem.name} lies off its steepest direction")
    advice = "Take each step in full: no clipping, no smaller rate, no early exit."
    for step in range(1, len(path)):
        if not distances[step - 1] < distances[step] < math.inf:
            raise AssertionError(
                f"{setting(problem, eta)}, the path should diverge, but at step {step} its "
                f"distance from the minimum along the steepest direction goes from "
                f"{distances[step - 1]:.6g} to {distances[step]:.6g}. {advice}"
            )
        if distances[step] > far * distances[0]:
            return
    raise AssertionError(
        f"{setting(problem, eta)}, the path should diverge, but at step {len(path) - 1}, the last, "
        f"it is only {distances[-1]:.6g} from the minimum along the steepest direction. {advice}"
    )


def eps_that_stops_at(step: int, problem: Quadratic, eta: float) -> float:
    """Midway between two gradient norms of the true path, so that rounding cannot decide."""
    norms = problem.gradient_norms(problem.exact_path(eta, step))
    return float(math.sqrt(norms[-2] * norms[-1]) if step else 1.1 * norms[0])


def assert_stops_by_gradient_norm(path: Array, problem: Quadratic, eta: float, eps: float) -> None:
    """The run ends at the first point whose gradient norm is below eps. Give it steps to spare."""
    with np.errstate(all="ignore"):
        norms = problem.gradient_norms(path)
    case = f"{setting(problem, eta)} and eps = {eps:.4g}"
    _assert_ends_below(norms, eps, case, "the gradient's norm", "eps")


def assert_stops_by_step_length(
    path: Array, problem: Quadratic, eta: float, precision: float
) -> None:
    """The run ends with the first step that is shorter than precision."""
    with np.errstate(all="ignore"):
        lengths = np.append(np.inf, np.linalg.norm(np.diff(path, axis=0), axis=1))
    case = f"{setting(problem, eta)} and precision = {precision:.4g}"
    if len(path) == 1:
        raise AssertionError(f"{case}, the path has no step at all.")
    _assert_ends_below(lengths, precision, case, "the step's length", "precision")


def _assert_ends_below(sizes: Array, limit: float, case: str, size: str, name: str) -> None:
    below = np.flatnonzero(sizes < limit)
    last = len(sizes) - 1
    if not len(below):
        raise AssertionError(
            f"{case}, the run ends at step {last}, "
            f"where {size} is {sizes[last]:.4g}, which is not below {name}."
        )
    if below[0] != last:
        raise AssertionError(
            f"{case}, the run should end at step {below[0]}, where {size} is "
            f"{sizes[below[0]]:.4g}, but it goes on to step {last}."
        )
