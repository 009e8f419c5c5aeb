"""Whatever is in a notebook file, it is read or refused with a cause."""

import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.course import regions
from autograder.course.assignment import load_assignment
from autograder.errors import UnreadableError
from autograder.intake.exchange import parse_time
from autograder.intake.hand_in import HandIn
from autograder.intake.submission import read_submission
from tests.notebooks import answer, graded, locked, written
from tests.running import Course

CELLS = [locked("a", "import os"), answer("x", "x = 1"), graded("t", "assert x"), written("w", "?")]
PIECES = ["x = ", "def x(", "input()", "\n", "\r", "\0", "(", "%", " ", "\ud800", "import os", "\f"]
TEXT = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | TEXT | st.sampled_from("axtw"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=2),
    max_leaves=4,
)
FLAGS = st.dictionaries(st.sampled_from(["grade_id", "grade", "solution", "points"]), ANYTHING)
CELL = st.fixed_dictionaries(
    {"cell_type": st.sampled_from(["code", "markdown", "raw", "?"]), "source": TEXT},
    optional={
        "id": ANYTHING,
        "attachments": ANYTHING,
        "metadata": st.fixed_dictionaries({}, optional={"nbgrader": FLAGS, "tags": ANYTHING}),
    },
)
WHOLE = json.dumps({"cells": CELLS}).encode()


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course"), CELLS)
    assignment, path = load_assignment(course.root, course.folder), course.root / "hw.ipynb"

    def read(content):
        path.write_bytes(content)
        (rebuilt,) = read_submission(HandIn("ann", [path]), assignment).notebooks
        return [(cell.grade_id, cell.points) for cell in rebuilt.cells if cell.points]

    return read


@given(st.lists(CELL | st.sampled_from(CELLS), max_size=6))
def test_odd_cells_never_change_the_checks(read, cells):
    assert read(json.dumps({"cells": [*cells, CELLS[2]]}).encode()) == [("t", 1), ("w", 1)]


@given(st.integers(0, len(WHOLE)), st.integers(0, 9), st.binary(max_size=4))
def test_damaged_bytes_are_read_or_refused(read, start, length, other):
    with contextlib.suppress(UnreadableError):
        assert read(WHOLE[:start] + other + WHOLE[start + length :]) == [("t", 1), ("w", 1)]


def test_a_notebook_of_format_3_is_read(read):
    cell = {"cell_type": "code", "input": ["x = 1"], "metadata": {}, "outputs": []}
    old = {"nbformat": 3, "nbformat_minor": 0, "metadata": {}, "worksheets": [{"cells": [cell]}]}
    assert read(json.dumps(old).encode()) == [("t", 1), ("w", 1)]


@given(st.lists(st.sampled_from(["### BEGIN SOLUTION", "  # END SOLUTION", "line", ""])))
def test_no_line_between_markers_is_ever_kept(lines):
    source = "\n".join(f"{line} {number}" for number, line in enumerate(lines, 1))
    with contextlib.suppress(ValueError):
        kept = {line.split()[-1] for line in regions.replace(source, "SOLUTION").splitlines()}
        assert kept.isdisjoint(map(str, regions.line_numbers(source, "SOLUTION")))


@given(st.text("0123456789-:+. TZUCPM/", max_size=30))
def test_a_time_stamp_is_read_with_its_zone_or_not_at_all(text):
    assert (time := parse_time(text)) is None or time.tzname() == "UTC"
