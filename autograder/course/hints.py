"""The hints in a released notebook: one generated cell, and a line in each first visible test."""

import re

# Colab folds a cell that starts like this.
TITLE = "# @title Hints: run this cell once. You need not read it."
_GENERATED = re.compile(rf"\A{re.escape(TITLE)}\n.*?^hint_for = _enclosed\(\)$", re.S | re.M)
OPENING_REMARKS = re.compile(r"(?:[ \t]*#[^\n]*\n)*")


def with_hint_line(test: str, function: str) -> str:
    """Below the comment that gives the test its title. The test also works without the cell."""
    if test.lstrip().startswith("%%"):
        return test
    line = f'if "hint_for" in globals():\n    hint_for("{function}")\n'
    return OPENING_REMARKS.sub(lambda remarks: remarks[0] + line, test, count=1)


def without_hints(source: str) -> str:
    return _GENERATED.sub("", source)
