"""Finds the course, and an assignment in it."""

import os
import stat
from collections.abc import Iterable
from pathlib import Path

from autograder.course.ipynb import is_notebook
from autograder.course.nbgrader_config import FILE_NAME, load_config
from autograder.errors import InputError


def source_folders(course: Path) -> list[Path]:
    """Ours, then nbgrader's."""
    return [course / "assignments", load_config(course).folder("source")]


def course_above(start: Path) -> Path | None:
    folders = (it for it in (start, *start.parents) if it == start or not _could_be_planted(it))
    return next((folder for folder in folders if assignments_in(folder)), None)


def assignments_in(course: Path) -> list[Path]:
    return [
        folder
        for source in dict.fromkeys(source_folders(course))
        for folder in sorted(source.glob("[!.]*"))
        if _holds_notebooks(folder)
    ]


def find_course(given: Path | None) -> Path:
    if given and not assignments_in(given.resolve()):
        raise InputError(
            f"{given} has no notebooks in assignments/NAME/ or source/NAME/; "
            "give --course the folder that does."
        )
    course = given.resolve() if given else course_above(Path.cwd())
    if course is None:
        raise InputError(
            "There is no course here or above; give --course, or make one with "
            "`autograder init DIR`."
        )
    return course


def find_assignment(wanted: str, given_course: Path | None) -> tuple[Path, Path]:
    """The course and the assignment's folder. A name in the course wins over a path."""
    path = Path(os.path.abspath(wanted))
    if nearest := given_course.resolve() if given_course else course_above(Path.cwd()):
        for folder in assignments_in(nearest):
            if folder.name == wanted.rstrip("/"):
                return nearest, folder
    if _holds_notebooks(path):
        course = find_course(given_course) if given_course else course_above(path)
        return course or path, path
    if path.is_file():
        raise InputError(f"{wanted} is a file; give the assignment's name or its folder.")
    names = ", ".join(folder.name for folder in assignments_in(find_course(given_course)))
    raise InputError(f"There is no assignment {wanted!r}; choose one of: {names}.")


def find_assignments(wanted: Iterable[str], given_course: Path | None) -> list[tuple[Path, Path]]:
    """All of the course's, if none is named."""
    if places := [find_assignment(name, given_course) for name in wanted]:
        return places
    course = find_course(given_course)
    return [(course, folder) for folder in assignments_in(course)]


def _could_be_planted(folder: Path) -> bool:
    """The configuration is code, and anyone can put a file in a folder such as /tmp."""
    return bool(folder.stat().st_mode & stat.S_IWOTH) and (folder / FILE_NAME).exists()


def _holds_notebooks(folder: Path) -> bool:
    return any(map(is_notebook, folder.glob("*")))
