"""Lets a plain `pytest assignments` run both kinds of check on the instructor's solution."""

import contextlib
import functools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from autograder.course.assignment import Assignment, load_assignment
from autograder.course.ipynb import is_notebook
from autograder.course.locate import find_assignment
from autograder.errors import InputError
from autograder.intake.submission import made_up
from autograder.judge.judge import Judge
from autograder.judge.marks import check_of
from autograder.judge.placement import Placement
from autograder.judge.plan import Plan, place_of_checks
from autograder.judge.result import Check
from autograder.judge.trial import Trial

_JUDGES: pytest.StashKey[dict[Path, Judge]] = pytest.StashKey()


def assignment_of(node: pytest.Item | pytest.Collector) -> Assignment:
    folder = next(p for p in node.path.parents if any(map(is_notebook, p.iterdir())))
    return _load(folder)


@contextlib.contextmanager
def trial_of_reference(item: pytest.Item) -> Iterator[Trial]:
    assignment = assignment_of(item)
    check = check_of(item, assignment)
    cells = next(book.cells for book in assignment.notebooks if book.name == check.notebook)
    with contextlib.closing(_judge(item).start(cells, assignment.data_files, Placement())) as run:
        for index, cell in enumerate(cells[: place_of_checks(cells, check.exercise)]):
            if cell.is_code:
                run.run_cell(index, show=False)
        with contextlib.closing(Trial(run)) as trial:
            yield trial


class NotebookFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            notebooks = assignment_of(self).notebooks
        except InputError as error:
            raise self.CollectError(str(error)) from None
        for notebook in notebooks:
            for cell in notebook.cells:
                if notebook.path == self.path and cell.role == "test":
                    yield CellItem.from_parent(self, name=cell.grade_id)

    @functools.cached_property
    def checks(self) -> dict[str, Check]:
        result = _judge(self).attempt(made_up("reference", assignment_of(self), {})).result
        return {check.id: check for check in result.checks if check.notebook == self.path.stem}


class CellItem(pytest.Item):
    parent: NotebookFile

    def runtest(self) -> None:
        check = self.parent.checks[self.name]
        if check.lost_points:
            pytest.fail(check.detail or check.message, pytrace=False)

    def reportinfo(self) -> tuple[Path, int | None, str]:
        return self.path, 0, self.name


@functools.cache
def _load(folder: Path) -> Assignment:
    return load_assignment(*find_assignment(str(folder), None))


def _judge(node: Any) -> Judge:
    assignment = assignment_of(node)
    judges = node.config.stash.setdefault(_JUDGES, {})
    if assignment.folder not in judges:
        judges[assignment.folder] = judge = Judge(Plan(assignment), trusted=True)
        node.config.add_cleanup(judge.close)
    return judges[assignment.folder]  # type: ignore[no-any-return]
