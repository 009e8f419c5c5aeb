"""Names the known mistake that a student's function behaves like. It never reads their code."""

import contextlib
import inspect

import numpy as np

from autograder.course.behaviour import Function, identify, result_of
from autograder.course.mistakes import Catalogue, Mistake, advice_of, name_of_form
from autograder.errors import GraderError
from autograder.judge.result import Diagnosis
from autograder.judge.run import Run
from autograder.judge.trial import StudentError, Trial
from autograder.sandbox.limits import Stopped

# The cases are small, and an endless loop has already cost each check its full time.
_SECONDS = 1
_SECANT_STEPS = 12


def diagnose(catalogue: Catalogue, run: Run) -> Diagnosis | None:
    with contextlib.closing(Trial(run, _SECONDS)) as trial:
        try:
            function = trial.get(catalogue.function)
        except (StudentError, Stopped):
            return None
        name = name_of(function, catalogue) if callable(function) else None
    return Diagnosis(name, *catalogue.advice[name]) if name else None


def diagnosis_of(error: BaseException) -> Diagnosis | None:
    """The one that a check has made itself: `error.mistake = function`."""
    if (mistake := getattr(error, "mistake", None)) is None:
        return None
    if not (inspect.isfunction(mistake) and (advice := advice_of(mistake))):
        raise GraderError(
            "Mend the mistake that a check attached: it must be a function with a docstring that "
            "explains it, then `Hint: ...`."
        )
    return Diagnosis(name_of_form(mistake.__name__), *advice)


def name_of(function: Function, catalogue: Catalogue) -> str | None:
    if name := identify(function, catalogue.groups, catalogue.right, catalogue.known):
        return name
    fitted = [
        (mistake.name, catalogue.behaviour_of(mistake, value))
        for mistake in catalogue.mistakes
        if (value := _fit(function, catalogue, mistake)) is not None
    ]
    return identify(function, catalogue.groups, catalogue.right, fitted) if fitted else None


def _fit(function: Function, catalogue: Catalogue, mistake: Mistake) -> float | None:
    """The value of the mistake's unknown at which it gives their result on the first case."""

    def first_result(called: Function) -> list[float]:
        result = result_of(called, next(iter(catalogue.groups[0]())))
        return [] if isinstance(result, str) else result

    if mistake.guess is None:
        return None
    theirs = first_result(function)
    values = [mistake.guess, mistake.guess / 2]
    results = [first_result(catalogue.implementation(mistake, value)) for value in values]
    moved = (i for i, (a, b, _) in enumerate(zip(*results, theirs, strict=False)) if a != b)
    place = next(moved, None)
    if place is None:
        return None
    with contextlib.suppress(IndexError, ArithmeticError):
        for _ in range(_SECANT_STEPS):
            before, now = (result[place] - theirs[place] for result in results[-2:])
            if np.isclose(now, 0):
                # A function that does not move at all has not chosen a number.
                return None if np.isclose(values[-1], 0) else values[-1]
            values.append(values[-1] - now * (values[-1] - values[-2]) / (now - before))
            results.append(first_result(catalogue.implementation(mistake, values[-1])))
    return None
