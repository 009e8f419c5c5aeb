"""Files that arrive for one student, looked at before they are accepted."""

import shutil
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath
from typing import IO

from autograder.course.assignment import Assignment
from autograder.errors import UnreadableError
from autograder.intake.hand_in import HandIn
from autograder.intake.layout import open_own_archives
from autograder.intake.submission import Content, NothingHandedIn, contents_of, read_submission

_LONGEST_NAME = 200


def accept_upload(
    files: Iterable[tuple[str, IO[bytes]]], assignment: Assignment, staging: Path
) -> dict[str, Content]:
    """Raises UnreadableError, with the cause, for work that could get no score."""
    (folder := staging / "upload").mkdir()
    for given, content in files:
        name = PureWindowsPath(given).name.lstrip(".")
        if not name.isprintable() or not 0 < len(name.encode()) <= _LONGEST_NAME:
            raise UnreadableError("A file's name is empty, too long or not printable; rename it.")
        if (folder / name).exists():
            raise UnreadableError(f"Two files are called {name}; hand in one of them.")
        with (folder / name).open("wb") as copy:
            shutil.copyfileobj(content, copy)
    hand_in = HandIn("", [folder])
    open_own_archives(hand_in, staging / "opened", assignment)
    try:
        read_submission(hand_in, assignment)
    except NothingHandedIn:
        raise UnreadableError("No file arrived; choose your notebook first.") from None
    if not (contents := contents_of(hand_in, assignment)):
        raise UnreadableError("These files are too large to be graded.")
    return contents
