"""The known mistakes of `reference.a.f`, which stand in `reference/mistakes/a/f.py`."""

import functools
import importlib
import inspect
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from autograder.course import behaviour
from autograder.course.behaviour import Behaviour, Cases, Function
from autograder.course.files import walk
from autograder.course.importing import make_importable
from autograder.course.notebook import Cell
from autograder.course.solutions import PACKAGE, enclosed, mistakes_module
from autograder.errors import InputError

_CASES = "cases"
_HINT = "Hint:"
UNKNOWN = "unknown"


class Advice(NamedTuple):
    explanation: str
    hint: str


@dataclass(frozen=True)
class Mistake:
    name: str
    # `wrong_sign` and `wrong_sign__in_residual` are two forms of the mistake "wrong-sign".
    form: str
    function: Function

    @property
    def guess(self) -> float | None:
        """The usual value of a number that the student may have chosen freely, if there is one."""
        parameter = inspect.signature(self.function).parameters.get(UNKNOWN)
        return parameter.default if parameter else None


def name_of_form(form: str) -> str:
    return form.partition("__")[0].replace("_", "-")


def advice_of(mistake: Function) -> Advice | None:
    text, _, hint = " ".join((mistake.__doc__ or "").split()).partition(_HINT)
    return Advice(text.strip(), hint.strip()) if text and hint else None


def stand_in(wrong: Function, solution: Function) -> Function:
    """`wrong`, called as the solution is. It may ask for the solution and for arguments by name."""
    import inspect  # `validate` runs this function's source in a notebook

    if next(iter(inspect.signature(wrong).parameters), None) != "solution":
        return wrong
    bind = inspect.signature(solution).bind_partial

    def called(*args: Any, unknown: float | None = None, **named: Any) -> Any:
        extra = {} if unknown is None else {"unknown": unknown}
        return wrong(solution, **bind(*args, **named).arguments, **extra)

    return called


class Catalogue:
    def __init__(self, course: Path, module: str, function: str) -> None:
        self.module, self.function = module, function
        self.mistakes_module = mistakes_module(module, function)
        make_importable(course)
        try:
            self.solution: Function = getattr(importlib.import_module(module), function)
            members = dict(_members(importlib.import_module(self.mistakes_module)))
            self.groups: list[Cases] = [members.pop(_CASES, list)]
            self.groups += [members.pop(n) for n in list(members) if n.startswith(f"{_CASES}_")]
            if not all(list(cases()) for cases in self.groups):
                raise ValueError(f"it needs a function {_CASES}() that gives tuples of arguments")
            self.mistakes = [
                Mistake(name_of_form(form), form, wrong) for form, wrong in members.items()
            ]
            self.advice = self._read_advice()
        except Exception as error:
            raise InputError(f"Mend the module {self.mistakes_module}: {error}.") from None

    @functools.cached_property
    def right(self) -> Behaviour:
        return list(behaviour.observe(self.solution, self.groups))

    @functools.cached_property
    def known(self) -> list[tuple[str, Behaviour]]:
        return [(mistake.name, self.behaviour_of(mistake)) for mistake in self.mistakes]

    def implementation(self, mistake: Mistake, unknown: float | None = None) -> Function:
        function = stand_in(mistake.function, self.solution)
        return function if unknown is None else functools.partial(function, unknown=unknown)

    def behaviour_of(self, mistake: Mistake, unknown: float | None = None) -> Behaviour:
        return list(behaviour.observe(self.implementation(mistake, unknown), self.groups))

    def _read_advice(self) -> dict[str, Advice]:
        advice: dict[str, Advice] = {}
        for mistake in self.mistakes:
            if found := advice_of(mistake.function):
                advice.setdefault(mistake.name, found)
        owners = (cases.__name__.partition(behaviour.ONLY_FOR)[2] for cases in self.groups)
        named = {m.name for m in self.mistakes} | {o.replace("_", "-") for o in owners if o}
        if lacking := sorted(named - set(advice)):
            raise ValueError(f"give {lacking[0]} a docstring that explains it, then `{_HINT} ...`")
        return advice


def _members(module: ModuleType) -> Iterator[tuple[str, Function]]:
    """Its cases, its own public functions, and the mistakes that it takes from elsewhere."""
    functions = {name: it for name, it in vars(module).items() if inspect.isfunction(it)}
    for name, value in vars(module).items():
        if isinstance(value, list) and "__" in name.strip("_"):
            yield from ((f"{name}[{place}]", form) for place, form in enumerate(value))
    for name, function in functions.items():
        first_form = functions.get(name.partition("__")[0], function)
        is_mistake = _HINT in (function.__doc__ or first_form.__doc__ or "")
        is_own = function.__module__ == module.__name__
        if not name.startswith("_") and (is_own or is_mistake or name.startswith(_CASES)):
            yield name, function


def wrong_answer(answer: Cell, catalogue: Catalogue, mistake: Mistake) -> str:
    """It imports the mistake, so it runs only beside `reference_files`."""
    source = (
        "from typing import Any, Callable as Function\n"
        f"from {catalogue.module} import {catalogue.function} as solution\n"
        f"import {catalogue.mistakes_module} as mistakes\n"
        f"wrong = mistakes.{mistake.form}\n"
        f"{inspect.getsource(stand_in)}"
    )
    return f"{answer.source}\n{enclosed(source, 'stand_in(wrong, solution)', catalogue.function)}"


def reference_files(course: Path) -> dict[str, Path]:
    files = walk(course / PACKAGE, follow_links=True)
    found = {path.relative_to(course).as_posix(): path for path in files}
    return {f"{PACKAGE}/__init__.py": Path(os.devnull)} | found
