"""nbgrader's `BEGIN ...` and `END ...` marker lines.

Grading needs the students' version of each cell, and importing nbgrader would take as long as
grading a class. A test keeps the two in step.
"""

import textwrap

SOLUTION = "SOLUTION"
HIDDEN_TESTS = "HIDDEN TESTS"
MARK_SCHEME = "MARK SCHEME"

CODE_STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
TEXT_STUB = "YOUR ANSWER HERE"


def contains(source: str, region: str) -> bool:
    return f"BEGIN {region}" in source


def replace(source: str, region: str, stub: str = "") -> str:
    """Put `stub` in the place of each such region, indented like its marker."""
    kept, inside = [], False
    for line in source.split("\n"):
        if contains(line, region):
            if inside:
                raise ValueError(f"has BEGIN {region} twice; end the first with END {region}")
            inside = True
            if stub:
                kept.append(textwrap.indent(stub, line[: len(line) - len(line.lstrip())]))
        elif f"END {region}" in line:
            if not inside:
                raise ValueError(f"has END {region} alone; add BEGIN {region} above it")
            inside = False
        elif not inside:
            kept.append(line)
    if inside:
        raise ValueError(f"has BEGIN {region} alone; add END {region} below it")
    return "\n".join(kept)


def line_numbers(source: str, region: str) -> list[int]:
    """The lines between such markers, counted from 1."""
    numbers, inside = [], False
    for number, line in enumerate(source.split("\n"), 1):
        if contains(line, region) or f"END {region}" in line:
            inside = not inside
        elif inside:
            numbers.append(number)
    return numbers
