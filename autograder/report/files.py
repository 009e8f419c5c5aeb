"""Writes the reports of one `grade` run into its --out folder."""

import contextlib
import csv
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TextIO

import msgspec

from autograder.judge.result import Graded, Result
from autograder.report import pages
from autograder.report.formatting import as_cell, points
from autograder.report.overview import Overview


class OutFolder:
    def __init__(self, path: Path, assignment: str) -> None:
        self.path = path
        self.feedback = path / "feedback"
        self._own = path / ".autograder"
        self.journal = self._own / "journal.sqlite3"
        # Archives are unpacked here.
        self.staging = (self._own / f"unpacked-{os.getpid()}").absolute()
        self._assignment = assignment

    def create(self) -> None:
        self.feedback.mkdir(parents=True, exist_ok=True)
        self._own.mkdir(exist_ok=True)

    def page_of(self, student: str) -> Path:
        return self.feedback / f"{student.replace('/', '_')}.html"

    def remove_drafts(self) -> None:
        """Those that a stopped run has left."""
        for draft in self._own.glob("draft-*"):
            draft.unlink(missing_ok=True)
        for unpacked in self._own.glob("unpacked-*"):
            if unpacked.name != self.staging.name:
                shutil.rmtree(unpacked, ignore_errors=True)

    def write_feedback(self, graded: Graded) -> None:
        self.write_page(graded.result.student, pages.feedback_page(self._assignment, graded))

    def write_page(self, student: str, page: str) -> None:
        with self._replacing(self.page_of(student)) as file:
            file.write(page)

    def write_class(
        self, results: Callable[[], Iterable[Result]], overview: Overview, strays: list[str]
    ) -> None:
        with self._replacing(self.path / "grades.csv") as file:
            writer = csv.writer(file)
            writer.writerow(
                ["student", "score", "max_score", "status", "pending", "message", "late_penalty"]
            )
            writer.writerows(map(_row, results()))
        with self._replacing(self.path / "results.jsonl") as file:
            file.writelines(msgspec.json.encode(result).decode() + "\n" for result in results())
        with self._replacing(self.path / "index.html") as file:
            file.writelines(pages.class_page(self._assignment, results(), overview, strays))

    @contextlib.contextmanager
    def _replacing(self, path: Path) -> Iterator[TextIO]:
        """A reader sees the old file or the new one, never half of it."""
        draft = self._own / f"draft-{os.getpid()}"
        try:
            with draft.open("w", encoding="utf-8", newline="") as file:
                yield file
            draft.replace(path)
        except OSError as error:
            draft.unlink(missing_ok=True)
            raise OSError(error.errno, error.strerror, str(path)) from None


def _row(result: Result) -> list[str]:
    return [
        as_cell(result.student),
        points(result.score),
        points(result.max_score),
        result.status,
        points(result.pending),
        as_cell(result.message),
        points(result.late_penalty),
    ]
