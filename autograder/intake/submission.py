"""A student's work, read and rebuilt: all that the judge needs to grade it."""

import itertools
import os
from pathlib import Path
from typing import NamedTuple

import msgspec

from autograder.course import ipynb
from autograder.course.answers import Answers
from autograder.course.assignment import Assignment
from autograder.course.files import walk
from autograder.course.notebook import Notebook
from autograder.course.version import sha256
from autograder.errors import UnreadableError
from autograder.intake.hand_in import MAX_FILES, HandIn, printable
from autograder.intake.matching import likeness
from autograder.intake.rebuild import Rebuilt, rebuild
from autograder.sandbox.limits import MEGABYTE

MAX_NOTEBOOKS = 50


class NothingHandedIn(Exception):
    pass


class Content(NamedTuple):
    path: Path
    digest: str


class Submission(msgspec.Struct):
    student: str
    notebooks: list[Rebuilt]
    # What lies beside the notebooks as they run, by relative path.
    files: dict[str, Path]
    # Reasons for a person to look.
    doubts: list[str] = msgspec.field(default_factory=list)


def made_up(student: str, assignment: Assignment, answers: Answers) -> Submission:
    """The instructor's own solution, with `answers` put in."""
    notebooks = []
    for notebook in assignment.notebooks:
        cells = [
            msgspec.structs.replace(
                cell, source=answers.get((notebook.name, cell.grade_id), cell.source)
            )
            for cell in notebook.cells
        ]
        notebooks.append(Rebuilt(notebook.name, cells, notebook.path.name))
    return Submission(student, notebooks, assignment.data_files)


def read_submission(hand_in: HandIn, assignment: Assignment) -> Submission:
    """Raises UnreadableError or NothingHandedIn where there is nothing to score."""
    if hand_in.refusal:
        raise UnreadableError(hand_in.refusal)
    files = _files_of(hand_in, assignment)
    if not files:
        raise NothingHandedIn
    candidates, problems = _sort_notebooks(files, assignment)
    if not candidates:
        names = ", ".join(printable(path.name) for path in files[:5])
        raise UnreadableError(" ".join(problems.values()) or f"No notebook is among: {names}.")

    submission = Submission(hand_in.student, [], {}, list(hand_in.doubts))
    expected = {notebook.path.name.lower() for notebook in assignment.notebooks}
    for notebook in assignment.notebooks:
        if found := candidates.get(notebook.name):
            path = _choose(notebook, found, submission.doubts)
            submission.notebooks.append(found[path])
            if path not in hand_in.paths:
                submission.files |= _files_beside(path, files)
        else:
            submission.notebooks.append(rebuild(notebook, [], None))
            submission.doubts.append(f"No readable {notebook.path.name} was handed in.")
    # A file that failed may be the real work, unless the expected one is there and worked on.
    complete = all(notebook.work for notebook in submission.notebooks)
    submission.doubts += [
        problem
        for path, problem in problems.items()
        if path.name.lower() in expected or not complete
    ]
    _refuse_oversized(submission.files, assignment)
    submission.files = _under(assignment.provided_files, submission.files)
    submission.doubts += [
        f"{name} was not handed in beside the notebook."
        for name in assignment.settings.student_files
        if name not in submission.files
    ]
    return submission


def contents_of(hand_in: HandIn, assignment: Assignment) -> dict[str, Content] | None:
    """By relative path. What a copy would not show, such as a link, is noted on the hand-in."""
    try:
        files = _files_of(hand_in, assignment)
        plain = [path for path in files if _is_plain_file(path) and os.access(path, os.R_OK)]
        small = [it for it in plain if it.stat().st_size <= _room_for(it, assignment) * MEGABYTE]
        room = (assignment.settings.limits.disk_mb + ipynb.MAX_FILE_MB) * MEGABYTE
        if hand_in.refusal or small != files or sum(it.stat().st_size for it in small) > room:
            hand_in.doubts = read_submission(hand_in, assignment).doubts
    except UnreadableError as error:
        hand_in.refusal = str(error)
        return None
    (first, *others) = hand_in.paths or [Path()]
    top = first if first.is_dir() and not others else first.parent
    return {_relative(path, top): Content(path, sha256(path)) for path in small}


def _room_for(path: Path, assignment: Assignment) -> int:
    return ipynb.MAX_FILE_MB if ipynb.is_notebook(path) else assignment.settings.limits.disk_mb


def _relative(path: Path, top: Path) -> str:
    """Never above the top, since it is written out again under this name."""
    return printable(str(path.relative_to(top) if path.is_relative_to(top) else path.name))


def _files_of(hand_in: HandIn, assignment: Assignment) -> list[Path]:
    files: list[Path] = []
    for path in hand_in.paths:
        if path.is_symlink() or not path.is_dir():
            files.append(path)
            continue
        own = path / assignment.name  # nbgrader's layout
        root = own if own.is_dir() and not own.is_symlink() else path
        others = {path / name for name in assignment.other_names} if root == path else set()
        try:
            found = walk(root, follow_links=False, skip=others, ignore=assignment.config.ignored)
            files += itertools.islice(found, MAX_FILES + 1)
        except OSError as error:
            raise UnreadableError(f"The folder cannot be read: {error.strerror}.") from None
    if len(files) > MAX_FILES or sum(map(ipynb.is_notebook, files)) > MAX_NOTEBOOKS:
        raise UnreadableError(
            f"The folder holds more than {MAX_FILES} files or {MAX_NOTEBOOKS} notebooks."
        )
    return files


def _sort_notebooks(
    files: list[Path], assignment: Assignment
) -> tuple[dict[str, dict[Path, Rebuilt]], dict[Path, str]]:
    """The files that each of the instructor's notebooks became, and those that cannot be used."""
    candidates: dict[str, dict[Path, Rebuilt]] = {}
    problems = {}
    for path in files:
        name = printable(path.name)
        # A link could lead to the instructor's copy or a classmate's.
        if not _is_plain_file(path):
            problems[path] = f"{name} is a link or a special file; put a real copy in its place."
        elif ipynb.is_notebook(path):
            try:
                theirs = ipynb.read(path)
                original = _original_of(path, theirs, assignment)
            except UnreadableError as error:
                problems[path] = str(error)
            else:
                candidates.setdefault(original.name, {})[path] = rebuild(
                    original, theirs.cells, name
                )
    return candidates, problems


def _original_of(path: Path, theirs: ipynb.RawNotebook, assignment: Assignment) -> Notebook:
    name, made_for = printable(path.name), theirs.table(ipynb.RELEASE_KEY).get("assignment")
    if isinstance(made_for, str) and made_for in assignment.other_names:
        raise UnreadableError(f"{name} is a notebook of {made_for}, not of {assignment.name}.")
    fits = [(likeness(it, theirs.cells, path.stem), it) for it in assignment.notebooks]
    fit, best = max(fits, key=lambda pair: pair[0])
    if not fit:
        raise UnreadableError(f"{name} is not a notebook of {assignment.name}: it lacks its cells.")
    return best


def _choose(notebook: Notebook, found: dict[Path, Rebuilt], doubts: list[str]) -> Path:
    chosen = max(found, key=lambda p: (len(found[p].work), p.name == notebook.path.name))
    rivals = [
        str(other.file) for other in found.values() if other.work not in ([], found[chosen].work)
    ]
    if rivals:
        doubts.append(
            f"{found[chosen].file} was graded, but {', '.join(rivals)} has other answers."
        )
    return chosen


def _files_beside(notebook: Path, files: list[Path]) -> dict[str, Path]:
    return {
        path.relative_to(notebook.parent).as_posix(): path
        for path in files
        if path.is_relative_to(notebook.parent)
        and _is_plain_file(path)
        and not ipynb.is_notebook(path)
    }


def _is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def _refuse_oversized(files: dict[str, Path], assignment: Assignment) -> None:
    limit = assignment.settings.limits.disk_mb
    own = (path for name, path in files.items() if name not in assignment.provided_files)
    if sum(path.stat().st_size for path in own) > limit * MEGABYTE:
        raise UnreadableError(f"The files beside the notebook take more than {limit} MB.")


def _under(provided: dict[str, Path], own: dict[str, Path]) -> dict[str, Path]:
    """The instructor's files, and those of the student's that are not in their way."""
    folders = {parent.as_posix() for name in provided for parent in Path(name).parents}
    # A package `helper/` would be imported in the place of the instructor's `helper.py`.
    taken = {name.removesuffix(".py") for name in provided} | set(provided)
    return provided | {
        name: path
        for name, path in own.items()
        if name not in folders
        and name not in provided
        and taken.isdisjoint(parent.as_posix() for parent in Path(name).parents)
    }
