"""An assignment's sources, packed for another machine."""

import zipfile
from pathlib import Path

from autograder.course.assignment import sources_of
from autograder.errors import InputError


def add_sources(
    archive: zipfile.ZipFile, course: Path, folders: list[Path], under: str = ""
) -> None:
    """With the course's AUTOTEST templates, and the headers that lie beside its assignments."""
    paths = {*course.glob("*.yml")}
    for folder in folders:
        if not folder.is_relative_to(course):
            raise InputError(f"{folder} lies outside its course; move it into {course}.")
        paths |= {*sources_of(course, folder), *folder.parent.glob("*.ipynb")}
    for path in sorted(it for it in paths if it.is_relative_to(course)):
        archive.write(path, under / path.relative_to(course))
