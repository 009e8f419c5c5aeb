"""Puts what went wrong into words."""

import itertools

from autograder.course.notebook import Cell
from autograder.judge.result import CheckStatus
from autograder.sandbox.limits import Exhausted, OutOfTime, Stopped
from autograder.sandbox.messages import Failure, Frame

_MAX_LENGTH = 4000
_STUB_LEFT = "put your code in the place of the line that raises this."


def status_of(stop: Stopped) -> CheckStatus:
    if isinstance(stop, Exhausted):
        return "not_run"
    return "timeout" if isinstance(stop, OutOfTime) else "crashed"


def describe_stop(stop: Stopped) -> str:
    return f"The code {stop}."


def describe_failure(failure: Failure, cells: list[Cell], *, for_staff: bool = False) -> str:
    """The error and the student's lines that led to it."""
    message = failure.message or (_STUB_LEFT if failure.name == "NotImplementedError" else "")
    lines = [f"{failure.name}: {message}" if message else failure.name]
    frames = [
        frame
        for frame, _ in itertools.groupby(failure.frames[:20])
        if _line(frame, cells) is not None
    ]
    theirs = [frame for frame in frames if cells[frame.cell].role not in ("test", "locked")]
    # A bare "3 != 4" means little without the test's line. A whole sentence needs none.
    if not for_staff and (theirs or message.endswith((".", "?"))):
        frames = theirs
    for frame in frames:
        place = frame.function if frame.function != "<module>" else cells[frame.cell].grade_id
        lines.append(f"  in {place or 'the cell'}, line {frame.line}: {_line(frame, cells)}")
    return "\n".join(lines)[:_MAX_LENGTH]


def _line(frame: Frame, cells: list[Cell]) -> str | None:
    if not 0 <= frame.cell < len(cells):
        return None
    line = _numbered_lines(cells[frame.cell]).get(frame.line)
    return line and line.strip()


def _numbered_lines(cell: Cell) -> dict[int, str]:
    # IPython numbers from the first line that is not blank.
    lines = itertools.dropwhile(lambda line: not line.strip(), cell.source.splitlines())
    return dict(enumerate(lines, 1))
