"""Looks through a real release for what students must not get."""

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from autograder.course import ipynb, regions
from autograder.course.assignment import Assignment
from autograder.course.notebook import Cell
from autograder.course.release import release
from autograder.sandbox.limits import MEGABYTE

# Anything shorter, such as `return x + y`, may well stand in the notebook for another reason.
_SHORTEST_SECRET = 20
_LARGEST_TEXT = 5 * MEGABYTE
_MARKER = re.compile(
    r"^\W*(begin|end)[ _]+(solution|hidden[ _]+tests?|mark[ _]+scheme)\W*$", re.I | re.M
)
_LAYOUT = re.compile(r"""[\s()'"]""")
_REMARKS = re.compile(r'""".*?"""|#[^\n]*', re.DOTALL)


def leaks_of(assignment: Assignment) -> Iterator[str]:
    secrets = [
        (what, _LAYOUT.sub("", text))
        for notebook in assignment.notebooks
        for cell in notebook.cells
        for what, text in _secrets_of(cell)
    ]
    with tempfile.TemporaryDirectory() as folder:
        for path in release(assignment, Path(folder)):
            text = _text_of(path)
            if marker := _MARKER.search(text):
                yield f"{path.name} holds {marker[0].strip()!r}; write the marker in capitals."
            forms = [_LAYOUT.sub("", form) for form in (text, _REMARKS.sub("", text))]
            for what, secret in secrets:
                if len(secret) >= _SHORTEST_SECRET and any(secret in form for form in forms):
                    yield f"{path.name} holds {what}."


def _secrets_of(cell: Cell) -> Iterator[tuple[str, str]]:
    lines = dict(enumerate(cell.source.split("\n"), 1))
    found = {
        region.lower(): "\n".join(lines[n] for n in regions.line_numbers(cell.source, region))
        for region in (regions.SOLUTION, regions.HIDDEN_TESTS, regions.MARK_SCHEME)
    }
    if cell.role == "answer" and not found["solution"]:
        found["solution"] = cell.source
        if cell.solutions:  # the body of the last function; its heading is handed out
            found["solution"] = re.split(r"(?m)^def .*\n", cell.source)[-1]
    for kind, text in found.items():
        yield f"the {kind} of {cell.grade_id}", _REMARKS.sub("", text) if cell.is_code else text


def _text_of(path: Path) -> str:
    if ipynb.is_notebook(path):
        return "\n".join(cell.text for cell in ipynb.read(path).cells)
    return path.read_text(errors="replace") if path.stat().st_size < _LARGEST_TEXT else ""
