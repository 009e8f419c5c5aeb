"""A digest of all that decides an assignment's scores, but for the submission."""

import hashlib
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from autograder.course.assignment import Assignment
from autograder.course.files import walk

_PACKAGE = Path(__file__).resolve().parents[1]


def digest(files: Iterable[tuple[str, Path]], *more: object) -> str:
    total = hashlib.sha256(msgspec.msgpack.encode(more))
    for name, path in files:
        with path.open("rb") as file:
            total.update(os.fsencode(name) + b"\0" + hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()


def version_of(assignment: Assignment) -> str:
    """The assignment's files and settings, the course's code, this program and its libraries."""
    folder, course = assignment.folder, assignment.course
    files = [
        *((str(path.relative_to(folder)), path) for path in walk(folder, follow_links=True)),
        *((str(path.relative_to(course)), path) for path in _importable(assignment)),
        *((path.name, path) for path in walk(_PACKAGE, follow_links=True)),
    ]
    libraries = sorted(found.name for place in sys.path for found in Path(place).glob("*-info"))
    return digest(
        files, assignment.settings, sorted(assignment.other_names), sys.version, libraries
    )


def _importable(assignment: Assignment) -> Iterator[Path]:
    course = assignment.course
    yield from sorted([*course.glob("*.py"), *course.glob("assignments/*.py")])
    if assignment.check_files:
        packages = {course / "reference", *(it.parent for it in course.glob("*/__init__.py"))}
    else:
        packages = {course / "reference"}
    for package in sorted(filter(Path.is_dir, packages)):
        yield from walk(package, follow_links=True)
