"""Finds each student's files, however the folder of submissions is laid out."""

import os
from collections.abc import Collection
from pathlib import Path

import msgspec

from autograder.course.files import is_litter
from autograder.course.ipynb import is_notebook
from autograder.errors import InputError


class HandIn(msgspec.Struct, frozen=True):
    student: str
    # Notebooks and folders. There are several if, say, both ann.ipynb and ann/ exist.
    paths: list[Path]


def find_hand_ins(submissions: Path, skip: Collection[Path]) -> tuple[list[HandIn], list[str]]:
    """One hand-in for each student, in order of name, and the files that are nobody's."""
    if not submissions.is_dir():
        if not is_notebook(submissions):
            raise InputError(
                f"{submissions} is not a notebook; give an .ipynb file or a folder, "
                "and unpack an archive first."
            )
        return [HandIn(printable(submissions.stem), [submissions.resolve()])], []
    by_student: dict[str, list[Path]] = {}
    strays = []
    for entry in sorted(submissions.resolve().iterdir()):
        if is_litter(entry.name) or entry in skip:
            continue
        if entry.is_dir():
            by_student.setdefault(printable(entry.name), []).append(entry)
        elif is_notebook(entry):
            by_student.setdefault(printable(entry.stem), []).append(entry)
        else:
            strays.append(printable(entry.name))
    if not by_student:
        raise InputError(
            f"{submissions} holds no submissions; put STUDENT.ipynb or STUDENT/ in it for each."
        )
    return [HandIn(student, paths) for student, paths in sorted(by_student.items())], strays


def printable(name: str) -> str:
    """A file name from an old archive may not be UTF-8. Two such names stay distinct."""
    return os.fsencode(name).decode(errors="backslashreplace")
