"""The checks that every plain descent shares: the lecture's case in public, then drawn ones."""

import functools
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace

import numpy as np

from reference import properties
from reference.compare import as_path, assert_same_steps, assert_step_count, convention
from reference.pictures import pictured
from reference.problems import Quadratic
from reference.properties import setting
from reference.types import Array

Check = Callable[[Quadratic, float], None]
# A range of rates, as shares of a problem's 2/L.
Shares = tuple[float, float]


@dataclass
class Descent:
    # Calls the student's function with a problem, a rate and a number of steps.
    call: Callable[[Quadratic, float, int], object]
    lecture: Quadratic
    # Makes the problem of a check's first, second, ... hidden case, this many times as steep.
    draw: Callable[[int, float], Quadratic]
    public: Callable[[], AbstractContextManager[None]]
    rng: np.random.Generator
    # Whether students work out the gradient, and so may halve it, double it or measure it.
    own_gradient: bool = False

    def follows_the_rule(self, *rates: float) -> None:
        def check(problem: Quadratic, eta: float) -> None:
            assert_follows(self.path(problem, eta, 25), problem.exact_path(eta, 25), problem, eta)

        self.on_cases(check, rates, [(0.6, 0.95), (0.1, 0.4), (0.01, 0.05)])
        gentle = self.draw(0, 0.01)  # its rates are above 1
        check(gentle, self.rng.uniform(0.2, 0.4) * gentle.critical_rate)

    def falls_at_a_small_rate(self, rate: float) -> None:
        def check(problem: Quadratic, eta: float) -> None:
            path = self.path(problem, eta, 60)
            with pictured(problem, path, problem.exact_path(eta, 60), setting(problem, eta)):
                properties.assert_loss_never_rises(path, problem, eta)

        self.on_cases(check, [rate], [(0.55, 0.95), (0.05, 0.45)])

    def diverges_at_a_large_rate(self, rate: float) -> None:
        # Further out, a finite difference is lost in rounding.
        far = 1e7 if self.own_gradient else properties.DIVERGED

        def check(problem: Quadratic, eta: float) -> None:
            steps = properties.steps_to_diverge(problem, eta, far)
            path = self.path(problem, eta, steps)
            with pictured(problem, path, problem.exact_path(eta, steps), setting(problem, eta)):
                properties.assert_diverges(path, problem, eta, far)

        self.on_cases(check, [rate], [(1.15, 1.3), (1.5, 3)])

    def takes_every_step(self, rate: float, name: str, *, converged: bool) -> None:
        """With `converged`, also runs that have long stopped moving."""

        def check(problem: Quadratic, eta: float, steps: int) -> None:
            case = f"{setting(problem, eta)} and {name} = {steps}"
            assert_step_count(self.path(problem, eta, steps), steps, case)

        with self.public():
            for steps in (3, 1, 0):
                check(self.lecture, rate, steps)
            if converged:
                check(replace(self.lecture, start=self.lecture.minimum + 0.05), rate, 250)
        for case in self.drawn([(0.3, 0.6) if converged else (0.004, 0.008), (0.004, 0.008)]):
            check(*case, int(self.rng.integers(110, 220)))

    def on_cases(self, check: Check, rates: Sequence[float], shares: Sequence[Shares]) -> None:
        with self.public():
            for rate in rates:
                check(self.lecture, rate)
        for case in self.drawn(shares):
            check(*case)

    def drawn(self, shares: Sequence[Shares]) -> Iterator[tuple[Quadratic, float]]:
        for number, (low, high) in enumerate(shares):
            problem = self.draw(number, 1)
            yield problem, self.rng.uniform(low, high) * problem.critical_rate

    def path(self, problem: Quadratic, eta: float, steps: int) -> Array:
        return as_path(self.call(problem, eta / self._factor, steps), problem.start)

    @functools.cached_property
    def _factor(self) -> float:
        if not self.own_gradient:
            return 1
        problem, eta = self.lecture, 0.1
        path = as_path(self.call(problem, eta, 3), problem.start)
        return convention(np.diff(path[:2], axis=0), np.diff(problem.exact_path(eta, 1), axis=0))


def assert_follows(
    path: Array, expected: Array, problem: Quadratic, eta: float, more: str = ""
) -> None:
    case = setting(problem, eta) + more
    with pictured(problem, path, expected, case):
        assert_same_steps(path, expected, case)
