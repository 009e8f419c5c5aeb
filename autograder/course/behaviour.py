"""What a function does on public cases, boiled down to numbers, and which mistake does the same.

`release` copies these functions into the students' notebook, so they need nothing but NumPy.
"""

import itertools
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

Function = Callable[..., Any]
# Makes the arguments of a few calls, afresh each time, since a function may change them.
Cases = Callable[[], Iterable[tuple[Any, ...]]]
Stage = list[float]
Behaviour = list[Stage]

ONLY_FOR = "cases_only_for_"
RAISED = -1.0
MAX_NUMBERS = 10_000


def flatten(value: Any) -> Iterator[float]:
    """Lists, arrays and generators of the same values flatten alike."""
    if value is None or isinstance(value, str):
        yield zlib.crc32(str(value).encode()) / 1000
    elif isinstance(value, dict):
        yield from flatten([value[key] for key in sorted(value)])
    elif isinstance(value, np.ndarray):
        yield from map(float, np.asarray(value).flat)
    elif np.iterable(value):
        for item in value:
            yield from flatten(item)
    elif not callable(value):
        yield float(value)


def result_of(function: Function, case: tuple[Any, ...]) -> list[float] | str:
    """Its numbers, or the words of its error."""
    try:
        with np.errstate(all="ignore"):
            return list(itertools.islice(flatten(function(*case)), MAX_NUMBERS))
    except Exception as error:
        return str(error.args[:1])


def digest(numbers: list[float] | str) -> float:
    """One number that moves a little with rounding, and a lot with any real difference."""
    if isinstance(numbers, str):  # all errors are alike, but only those of one wording are equal
        return RAISED - zlib.crc32(numbers.encode()) % 9000 / 1e7
    weights = 1 + np.arange(len(numbers)) * 0.618 % 1
    return round(len(numbers) + float(np.arcsinh(np.nan_to_num(numbers)) @ weights), 4)


def alike(one: Any, other: Any) -> Any:
    return np.abs(np.subtract(one, other, dtype=float)) < 0.001


def observe(function: Function, groups: Sequence[Cases]) -> Iterator[Stage]:
    """Whether calls repeat, the first group's results, the arguments changed, each other group."""
    once, again = (result_of(function, next(iter(groups[0]()))) for _ in range(2))
    yield [not alike(digest(once), digest(part)) for part in (again, again[: len(once)])]
    used = list(groups[0]())
    yield [digest(result_of(function, case)) for case in used]
    before, after = (
        [[digest(result_of(lambda it: it, (argument,))) for argument in case] for case in cases]
        for cases in (groups[0](), used)
    )
    yield [one != other for one, other in zip(before[0], after[0], strict=True)]
    for cases in groups[1:]:
        yield [digest(result_of(function, case)) for case in cases()]


def identify(
    function: Function,
    groups: Sequence[Cases],
    right: Behaviour,
    known: Sequence[tuple[str, Behaviour]],
) -> str | None:
    """The first stage that is not right picks the mistake. Later ones tell look-alikes apart."""
    departed = False
    for index, stage in enumerate(observe(function, groups)):
        known = [(name, stages) for name, stages in known if all(alike(stage, stages[index]))]
        wrong = np.array(stage)[~alike(stage, right[index])]
        if len(wrong) and not departed:
            departed = True
            _, marked, owner = groups[max(index - 2, 0)].__name__.partition(ONLY_FOR)
            if marked:
                return owner.replace("_", "-")
            if all(alike(wrong, RAISED)):  # all broken code looks like this
                known = [
                    (name, stages) for name, stages in known if set(wrong) <= set(stages[index])
                ]
        names = {name for name, _ in known}
        if departed and len(names) < 2:
            return names.pop() if names else None
    return None
