"""Results in the terminal. Students' text is printed as text, never as markup or control codes."""

import itertools
import re
import sys
import textwrap
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

from rich.console import Console
from rich.table import Table
from rich.text import Text

from autograder.judge.result import Check, Graded, Result
from autograder.report.formatting import CHECK_STATUS, points
from autograder.report.overview import Overview
from autograder.wording import counted

if TYPE_CHECKING:
    from autograder.judge.validation import Finding

_Item = TypeVar("_Item")

_MAX_ROWS = 40
_MAX_MISTAKES = 5
_MAX_NOTE = 80
_CONTROL_CODES = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_COLOURS = {"passed": "green", "graded": "green", "partial": "yellow", "review": "yellow"}


def with_progress(results: Iterable[_Item], count: int) -> Iterator[_Item]:
    console = Console(stderr=True)
    if not console.is_terminal:
        yield from results
        return
    from rich import progress

    columns = ("Grading", progress.BarColumn(), progress.MofNCompleteColumn())
    with progress.Progress(
        *columns, progress.TimeRemainingColumn(), console=console, transient=True
    ) as bar:
        yield from bar.track(results, total=count)


def print_unsound(checks: list[Check]) -> None:
    console = Console(soft_wrap=True)
    for check in checks:
        console.print(_text(f"Your solution fails {check.id} in {check.notebook}:", "red"))
        console.print(_indented(check.detail or check.message, 4))
    if checks:
        console.print("Students who fail there go to review. Mend it, and grade again.\n")


def print_class(results: Iterable[Result], overview: Overview, strays: list[str]) -> None:
    """Every student of a small class; of a large one, only those who need attention."""
    console = Console()
    size = overview.statuses.total()
    rows = list(results) if size <= _MAX_ROWS else overview.attention[:_MAX_ROWS]
    if size == 1 and rows[0].checks:
        print_findings(rows[0])
    longest = max((len(result.student) for result in rows), default=0)
    table = Table(box=None, pad_edge=False)
    table.add_column("Student", overflow="fold", min_width=min(longest, 30))
    table.add_column("Score", justify="right", no_wrap=True)
    table.add_column("Status", no_wrap=True)
    table.add_column("Note", overflow="fold")
    for result in rows:
        score = "" if result.score is None else f"{points(result.score)}/{points(result.max_score)}"
        status = Text(result.status, _COLOURS.get(result.status, "red"))
        table.add_row(_text(result.student), score, status, _text(_note(result)))
    if rows:
        console.print(table, "")
    if size > _MAX_ROWS:
        if more := len(overview.attention) - len(rows):
            console.print(_text(f"The class page lists {more} more to look at."))
        for mistake in overview.mistakes[:_MAX_MISTAKES]:
            check = mistake.example
            console.print(_text(f"{len(mistake.students):>5} {check.mistake} in {check.exercise}"))
    if waiting := overview.awaiting_marks:
        console.print(_text(f"Answers of {counted(waiting, 'student')} await marking by hand."))
    if strays:
        console.print(_text(f"Not graded, as they are not notebooks: {', '.join(strays)}"))


def _note(result: Result) -> str:
    """Why points are missing: the known mistakes, or else the first failure."""
    named = ", ".join(dict.fromkeys(check.mistake for check in result.checks if check.mistake))
    failed = next((check for check in result.checks if check.lost_points), None)
    if result.message or named or not failed:
        return result.message or named
    cause = failed.message.partition("\n")[0] or CHECK_STATUS[failed.status]
    note = f"{failed.exercise or failed.id}: {cause}"
    return note if len(note) <= _MAX_NOTE else note[: _MAX_NOTE - 3] + "..."


def print_findings(result: Result) -> None:
    """What the student's feedback page says of each check."""
    console = Console()
    for (_, exercise), group in itertools.groupby(
        result.checks, lambda c: (c.notebook, c.exercise)
    ):
        checks, said = list(group), ""
        console.print(_text(exercise or "Before the first exercise", "bold"))
        if found := next((check for check in checks if check.mistake), None):
            advice = f"{found.mistake}: {found.explanation}\nHint: {found.hint}"
            console.print(_wrapped(advice, 2, console.width, "cyan"))
        for check in checks:
            status = Text(f"  {CHECK_STATUS[check.status]:<8}", _COLOURS.get(check.status, "red"))
            console.print(status, _text(check.title), soft_wrap=True)
            if check.message not in ("", said) and check.status != "pending":
                console.print(_wrapped(check.message, 11, console.width))
            said = check.message
    console.print()


def print_result(result: Result) -> None:
    print_findings(result)
    score = f"{points(result.score)} of {points(result.max_score)}"
    is_open = any(check.score is None for check in result.checks)
    summary = "Not scored" if result.score is None else score + " so far" * is_open
    print_lines([*result.repairs, f"{summary}. {result.message}"])


def print_lines(lines: Iterable[str], *, is_error: bool = False) -> None:
    for line in lines:
        print(_CONTROL_CODES.sub(" ", line), file=sys.stderr if is_error else sys.stdout)


def print_checks(graded: Graded) -> None:
    console = Console()
    for shown in graded.cells:
        if shown.error and not shown.error.startswith("NotImplementedError"):
            where = f"The cell {shown.cell.grade_id}" if shown.cell.grade_id else "A cell"
            console.print(_text(f"{where} stopped with an error:", "yellow"))
            console.print(_wrapped(shown.error, 4, console.width))
    print_findings(graded.result)
    passed = sum(not check.lost_points for check in graded.result.checks)
    console.print(f"{passed} of {len(graded.result.checks)} visible tests passed.", highlight=False)


def print_finding(assignment: str, finding: "Finding") -> None:
    console = Console()
    verdict = Text("FAILED", "red") if finding.problems else Text("ok    ", "green")
    console.print(verdict, _text(f"{assignment}: {finding.claim}"), soft_wrap=True)
    for text in finding.problems + finding.remarks:
        console.print(_indented(text, 7), soft_wrap=True)


def _wrapped(value: str, spaces: int, width: int, style: str = "") -> Text:
    lines = (textwrap.fill(line, max(width - spaces, 20)) for line in value.split("\n"))
    return _indented("\n".join(lines), spaces, style)


def _indented(value: str, spaces: int, style: str = "") -> Text:
    return _text(textwrap.indent(value, " " * spaces), style)


def _text(value: str, style: str = "") -> Text:
    return Text(_CONTROL_CODES.sub(" ", value), style)
