"""Results in the terminal. Students' text is printed as text, never as markup or control codes."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from autograder.judge.result import Graded, Result
from autograder.report.formatting import CHECK_STATUS, points

if TYPE_CHECKING:
    from autograder.judge.validation import Finding

_MAX_ROWS = 40
_CONTROL_CODES = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_COLOURS = {"passed": "green", "graded": "green", "partial": "yellow", "review": "yellow"}


def with_progress(results: Iterable[Result], count: int) -> Iterator[Result]:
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


def print_class(results: list[Result], strays: list[str]) -> None:
    """Every student of a small class; of a large one, only those who need attention."""
    console = Console()
    rows = results if len(results) <= _MAX_ROWS else [r for r in results if r.status != "graded"]
    table = Table(box=None, pad_edge=False)
    table.add_column("Student", overflow="fold")
    table.add_column("Score", justify="right", no_wrap=True)
    table.add_column("Status", no_wrap=True)
    table.add_column("Note", overflow="fold")
    for result in rows:
        score = "" if result.score is None else f"{points(result.score)}/{points(result.max_score)}"
        waiting = f"{points(result.pending)} to mark by hand" if result.pending else ""
        status = Text(result.status, _COLOURS.get(result.status, "red"))
        table.add_row(_text(result.student), score, status, _text(result.message or waiting))
    if rows:
        console.print(table, "")
    if strays:
        console.print(_text(f"Not graded, as they are not notebooks: {', '.join(strays)}"))


def print_checks(graded: Graded) -> None:
    console = Console()
    for shown in graded.cells:
        if shown.error and not shown.error.startswith("NotImplementedError"):
            where = f"The cell {shown.cell.grade_id}" if shown.cell.grade_id else "A cell"
            console.print(_text(f"{where} stopped with an error:", "yellow"))
            console.print(Padding.indent(_text(shown.error), 4))
    for check in graded.result.checks:
        status = Text(f"{CHECK_STATUS[check.status]:<8}", _COLOURS.get(check.status, "red"))
        console.print(status, _text(f"{check.exercise or check.id}: {check.title}"))
        if check.message:
            console.print(Padding.indent(_text(check.message), 9))
    passed = sum(not check.lost_points for check in graded.result.checks)
    console.print(
        f"\n{passed} of {len(graded.result.checks)} visible tests passed.", highlight=False
    )


def print_finding(assignment: str, finding: "Finding") -> None:
    console = Console()
    verdict = Text("FAILED", "red") if finding.problems else Text("ok    ", "green")
    console.print(verdict, _text(f"{assignment}: {finding.claim}"))
    for problem in finding.problems:
        console.print(Padding.indent(_text(problem), 7))


def _text(value: str, style: str = "") -> Text:
    return Text(_CONTROL_CODES.sub(" ", value), style)
