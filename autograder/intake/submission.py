"""A student's work, read and rebuilt: all that the judge needs to grade it."""

import itertools
import os
import secrets
from pathlib import Path

import msgspec

from autograder.course import ipynb
from autograder.course.answers import Answers
from autograder.course.assignment import Assignment
from autograder.course.files import walk
from autograder.course.names import defined_in
from autograder.course.notebook import Notebook
from autograder.course.version import digest
from autograder.errors import UnreadableError
from autograder.intake.layout import HandIn, printable
from autograder.intake.matching import BY_PLACE, Matching, names_asked_for
from autograder.intake.rebuild import Rebuilt, rebuild
from autograder.sandbox.limits import MEGABYTE

MAX_FILES = 5000
MAX_NOTEBOOKS = 50


class NothingHandedIn(Exception):
    pass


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


def digest_of(hand_in: HandIn, assignment: Assignment, version: str) -> str:
    """Changes whenever the result could. What cannot be read gets a new one each time."""
    try:
        files = _files_of(hand_in, assignment)
        room = (assignment.settings.limits.disk_mb + ipynb.MAX_FILE_MB) * MEGABYTE
        if all(map(_is_plain_file, files)) and sum(it.stat().st_size for it in files) < room:
            top = hand_in.paths[0].parent
            named = ((os.path.relpath(path, top), path) for path in files)
            return digest(named, version, hand_in.time, hand_in.seconds_late, hand_in.doubts)
    except (UnreadableError, OSError):
        pass
    return secrets.token_hex()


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
                cells = ipynb.read(path).cells
                original = _original_of(path, cells, assignment)
            except UnreadableError as error:
                problems[path] = str(error)
            else:
                candidates.setdefault(original.name, {})[path] = rebuild(original, cells, name)
    return candidates, problems


def _original_of(path: Path, cells: list[ipynb.RawCell], assignment: Assignment) -> Notebook:
    if len(assignment.notebooks) == 1 and path.name == assignment.notebooks[0].path.name:
        return assignment.notebooks[0]

    defined = {name for cell in cells for name in defined_in(cell.text)}

    def likeness(notebook: Notebook) -> tuple[bool, float]:
        matches = {i for i, it in Matching(notebook, cells).found.items() if it.by != BY_PLACE}
        share = len(matches) / max(len(notebook.cells), 1)
        answers = [index in matches for index, c in enumerate(notebook.cells) if c.role == "answer"]
        asked = [
            names_asked_for(notebook, i) for i, c in enumerate(notebook.cells) if c.is_code_answer
        ]
        is_answered = set(answers) == {True} or (any(asked) and defined >= set().union(*asked))
        named = path.stem.lower() == notebook.name.lower()
        # Every assignment has a few cells in common with the others, such as its imports.
        return named or share >= 1 / 3 or is_answered, share + named

    (alike, _), best = max(
        ((likeness(notebook), notebook) for notebook in assignment.notebooks), key=lambda p: p[0]
    )
    if not alike:
        raise UnreadableError(
            f"{printable(path.name)} is not a notebook of {assignment.name}: it lacks its cells."
        )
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
