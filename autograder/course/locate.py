"""Finds the course, and an assignment in it."""

import os
from pathlib import Path

from autograder.course.ipynb import is_notebook
from autograder.errors import InputError

# Ours, then nbgrader's.
SOURCE_FOLDERS = ("assignments", "source")


def course_above(start: Path) -> Path | None:
    return next((folder for folder in (start, *start.parents) if assignments_in(folder)), None)


def assignments_in(course: Path) -> list[Path]:
    return [
        folder
        for name in SOURCE_FOLDERS
        for folder in sorted((course / name).glob("[!.]*"))
        if _holds_notebooks(folder)
    ]


def find_course(given: Path | None) -> Path:
    if given and not assignments_in(given):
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
    nearest = given_course or course_above(Path.cwd())
    for folder in assignments_in(nearest.resolve()) if nearest else []:
        if folder.name == wanted.rstrip("/"):
            return folder.parents[1], folder
    if _holds_notebooks(path):
        course = find_course(given_course) if given_course else course_above(path)
        return course or path, path
    if path.is_file():
        raise InputError(f"{wanted} is a file; give the assignment's name or its folder.")
    names = ", ".join(folder.name for folder in assignments_in(find_course(given_course)))
    raise InputError(f"There is no assignment {wanted!r}; choose one of: {names}.")


def _holds_notebooks(folder: Path) -> bool:
    return any(map(is_notebook, folder.glob("*")))
