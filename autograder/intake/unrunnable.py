"""Leaves out a student's lines that only work at their own desk, so the rest of the cell runs."""

import ast
from collections.abc import Iterator

import msgspec

from autograder.course.names import Statement, statements_of
from autograder.course.notebook import Cell, Notebook

_REASONS = {
    "input": "nobody types while work is graded",
    "google.colab": "grading does not run in Colab",
}


def leave_out_unrunnable(
    cells: list[Cell], notebook: Notebook, repairs: list[str]
) -> Iterator[Cell]:
    """What builds on such a line goes too. An instructor's own use of them is left alone."""
    theirs = [cell.source for cell in cells if cell.is_code and cell.role in ("answer", "own")]
    ours = [cell.source for cell in notebook.cells if cell.is_code]
    lacking = {
        name: reason
        for name, reason in _REASONS.items()
        if any(name in source for source in theirs) and not _is_used(name, ours)
    }
    for cell in cells:
        if not (lacking and cell.is_code and cell.role in ("answer", "own")):
            yield cell
            continue
        lines = cell.source.split("\n")
        for statement in statements_of(cell.source):
            causes = _needs(statement) & lacking.keys()
            first, last = statement.node.lineno - 1, statement.node.end_lineno
            if causes and not statement.node.col_offset:
                reason = lacking[min(causes)]
                lacking |= dict.fromkeys(statement.binds, reason)
                repairs.append(f"The line {lines[first][:60]!r} was left out: {reason}.")
                lines[first:last] = [f"# {line}" for line in lines[first:last]]
            else:
                lacking = {name: it for name, it in lacking.items() if name not in statement.binds}
        yield msgspec.structs.replace(cell, source="\n".join(lines))


def _is_used(name: str, sources: list[str]) -> bool:
    return any(
        f"{name}(" in it or f"builtins.{name}" in it or f"from {name}" in it for it in sources
    )


def _needs(statement: Statement) -> set[str]:
    node = statement.node
    if isinstance(node, ast.Import | ast.ImportFrom):
        return {name for name in _REASONS if "." in name and name in statement.source}
    return set() if statement.is_definition or isinstance(node, ast.Try) else statement.reads
