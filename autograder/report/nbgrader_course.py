"""Writes results where nbgrader keeps its own, so that its other commands go on working."""

import shutil
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.api import MissingEntry
from nbgrader.preprocessors import SaveCells

from autograder.course import ipynb
from autograder.course.assignment import Assignment
from autograder.course.nodes import node_of
from autograder.course.notebook import Cell
from autograder.errors import InputError
from autograder.intake.hand_in import HandIn
from autograder.intake.lateness import nbgrader_gradebook
from autograder.intake.matching import is_unanswered
from autograder.intake.rebuild import Rebuilt
from autograder.intake.submission import read_submission
from autograder.judge.result import Graded
from autograder.report.autograded import autograded_notebook
from autograder.report.pages import feedback_page

# `release_feedback` looks for these beside the pages.
_RECEIPTS = ("timestamp.txt", "submission_secret.txt")


def write_to_nbgrader(
    assignment: Assignment, hand_ins: list[HandIn], graded_of: Callable[[str], Graded]
) -> None:
    """Work that has no score is left as nbgrader has it."""
    with nbgrader_gradebook(assignment.config) as gradebook, warnings.catch_warnings():
        # SQLAlchemy warns of how nbgrader uses it, and a user can do nothing about that.
        warnings.filterwarnings("ignore", module="nbgrader")
        _register(assignment, gradebook)
        for hand_in in hand_ins:
            if (graded := graded_of(hand_in.student)).result.score is not None:
                _write(assignment, hand_in, graded, gradebook)


def _register(assignment: Assignment, gradebook: Any) -> None:
    """As `generate_assignment` does, and with today's tests and points."""
    gradebook.update_or_create_assignment(assignment.name)
    for notebook in assignment.notebooks:
        nodes = [node_of(cell, _as_registered(cell)) for cell in notebook.cells]
        whole = nbformat.reads(ipynb.encode(nodes, notebook.metadata, 4).decode(), 4)
        url = gradebook.engine.url.render_as_string(hide_password=False)
        names = {"notebook": notebook.name, "assignment": assignment.name, "db_url": url}
        try:
            SaveCells().preprocess(whole, {"nbgrader": names})
        except RuntimeError:
            raise InputError(
                f"nbgrader cannot add or remove cells of {notebook.name} once it has submissions; "
                f"run `nbgrader db assignment remove {assignment.name} --force`, which drops their "
                "manual marks too, or omit --nbgrader."
            ) from None
    gradebook.db.expire_all()


def _as_registered(cell: Cell) -> str:
    return cell.released if cell.role == "answer" else cell.source


def _write(assignment: Assignment, hand_in: HandIn, graded: Graded, gradebook: Any) -> None:
    student, submission = hand_in.student, read_submission(hand_in, assignment)
    submitted, autograded, feedback = (
        assignment.config.folder(step) / student / assignment.name
        for step in ("submitted", "autograded", "feedback")
    )
    time = hand_in.time and hand_in.time.replace(tzinfo=None)
    try:
        is_new = gradebook.find_submission(assignment.name, student).timestamp != time
    except MissingEntry:
        is_new = True
    gradebook.update_or_create_student(student)
    entry = gradebook.update_or_create_submission(assignment.name, student, timestamp=time)
    for rebuilt in submission.notebooks:
        notebook = next(it for it in entry.notebooks if it.name == rebuilt.name)
        _exchange_marks(notebook, rebuilt, graded, is_new)
    gradebook.db.commit()
    graded.result.add_up()

    for folder in (autograded, feedback):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
    for name, path in submission.files.items():
        for folder in (autograded, feedback) if name in _RECEIPTS else (autograded,):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / name)
    for original, rebuilt in zip(assignment.notebooks, submission.notebooks, strict=True):
        if rebuilt.file:
            content = autograded_notebook(original, rebuilt, graded)
            (autograded / f"{rebuilt.name}.ipynb").write_bytes(content)
            page = feedback_page(assignment.name, graded)
            (feedback / f"{rebuilt.name}.html").write_text(page, encoding="utf-8")
    _collect(hand_in, submitted)


def _exchange_marks(notebook: Any, rebuilt: Rebuilt, graded: Graded, is_new: bool) -> None:
    """Automatic scores go in. Manual marks and comments come out, for the feedback."""
    checks = {it.id: it for it in graded.result.checks if it.notebook == rebuilt.name}
    remarks = {comment.name: comment.manual_comment for comment in notebook.comments}
    notebook.late_submission_penalty = graded.result.late_penalties.get(rebuilt.name)
    notebook.flagged = notebook.flagged or graded.result.status == "review"
    for grade in notebook.grades:
        check = checks[grade.name]
        grade.auto_score = check.score
        if grade.manual_score is None:
            grade.needs_manual_grade = check.score is None
        else:
            grade.needs_manual_grade = grade.needs_manual_grade or is_new
        if grade.manual_score is not None or grade.extra_credit:
            mark = check.score if grade.manual_score is None else grade.manual_score
            check.mark_by_hand((mark or 0) + (grade.extra_credit or 0))
        check.comment = remarks.pop(grade.name, None) or remarks.pop(check.exercise, None) or ""
    unanswered = {it.grade_id for it in rebuilt.cells if it.role == "answer" and is_unanswered(it)}
    for comment in notebook.comments:
        comment.auto_comment = "No response." if comment.name in unanswered else None


def _collect(hand_in: HandIn, submitted: Path) -> None:
    """The formgrader lists only work that is under submitted/."""
    if submitted.exists():
        return
    submitted.mkdir(parents=True)
    for path in hand_in.paths:
        if path.is_dir() and not submitted.is_relative_to(path):
            shutil.copytree(path, submitted, symlinks=True, dirs_exist_ok=True)
        elif path.is_file():
            shutil.copyfile(path, submitted / path.name, follow_symlinks=False)
