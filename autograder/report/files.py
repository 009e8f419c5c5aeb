"""Writes the reports of one `grade` run into its --out folder."""

import csv
import io
import os
from pathlib import Path

import msgspec

from autograder.judge.result import Graded, Result
from autograder.report import pages
from autograder.report.formatting import points


class OutFolder:
    def __init__(self, path: Path, assignment: str) -> None:
        self.path = path
        self.feedback = path / "feedback"
        self._assignment = assignment
        self.feedback.mkdir(parents=True, exist_ok=True)

    def write_feedback(self, graded: Graded) -> None:
        page = pages.feedback_page(self._assignment, graded)
        _replace(self.feedback / f"{graded.result.student}.html", page.encode())

    def write_class(self, results: list[Result], strays: list[str]) -> None:
        _replace(self.path / "grades.csv", _grades_csv(results).encode())
        _replace(self.path / "results.jsonl", msgspec.json.Encoder().encode_lines(results))
        _replace(
            self.path / "index.html", pages.class_page(self._assignment, results, strays).encode()
        )


def _grades_csv(results: list[Result]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["student", "score", "max_score", "status", "pending", "message"])
    writer.writerows(
        [
            _as_text(result.student),
            points(result.score),
            points(result.max_score),
            result.status,
            points(result.pending),
            _as_text(result.message),
        ]
        for result in results
    )
    return text.getvalue()


def _as_text(value: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value


def _replace(path: Path, content: bytes) -> None:
    """A reader sees the old file or the new one, never half of it."""
    draft = path.with_name(f".draft-{os.getpid()}")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
