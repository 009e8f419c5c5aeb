"""Runs in a released notebook, as a copy in the generated cell, and raises the hint that fits."""

import contextlib
import io
from collections.abc import Callable
from typing import Any

from autograder.course.behaviour import alike, identify, observe


def hint_giver(names: dict[str, Any], catalogues: dict[str, Any]) -> Callable[[str], None]:
    def builds_on_a_wrong_answer(name: str) -> bool:
        used = getattr(getattr(names[name], "__code__", None), "co_names", ())
        return any(
            not all(alike(stage, expected))
            for other, (groups, right, _, _) in catalogues.items()
            if other in used and other != name
            for stage, expected in zip(observe(names[other], groups), right, strict=True)
        )

    def hint_for(name: str) -> None:
        groups, right, known, advice = catalogues[name]
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            if name not in names or builds_on_a_wrong_answer(name):
                return
            mistake = identify(names[name], groups, right, known)
        if mistake:
            raise AssertionError(f"{name} has a known mistake, {mistake}. {advice[mistake]}")

    return hint_for
