"""An assignment: its notebooks, data files, check files and settings."""

import re
from pathlib import Path

import msgspec

from autograder.course import settings
from autograder.course.files import walk
from autograder.course.ipynb import is_notebook
from autograder.course.locate import assignments_in
from autograder.course.notebook import Notebook, load_notebook
from autograder.errors import InputError

# The key in a released notebook's metadata under which `check` finds the limits.
RELEASE_KEY = "autograder"

_IMPORT = re.compile(
    r"^[ \t]*(?:import|from)[ \t]+([\w.]+)(?:[ \t]+import[ \t]+(\w+))?", re.MULTILINE
)


class Assignment(msgspec.Struct, frozen=True):
    course: Path
    folder: Path
    notebooks: list[Notebook]
    # What students get beside the notebooks, by relative path.
    data_files: dict[str, Path]
    check_files: list[Path]
    settings: settings.Settings

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def other_names(self) -> set[str]:
        """The course's other assignments."""
        return {folder.name for folder in assignments_in(self.course)} - {self.name}

    @property
    def imports(self) -> list[str]:
        """The modules worth importing ahead of time. Not every name here need be a module."""
        local = {Path(name).parts[0].removesuffix(".py") for name in self.data_files}
        found = [
            name
            for notebook in self.notebooks
            for cell in notebook.cells
            if cell.is_code
            for module, member in _IMPORT.findall(cell.source)
            for name in (module, f"{module}.{member}")
            if not name.endswith(".") and module.partition(".")[0] not in local
        ]
        return list(dict.fromkeys(found))


def load_assignment(course: Path, folder: Path) -> Assignment:
    _refuse_custom_markers(course)
    notebooks, data_files, check_files = [], {}, []
    for path in walk(folder, follow_links=True):
        if is_notebook(path) and path.parent == folder:
            notebooks.append(load_notebook(path, course))
        elif is_check_file(path, folder):
            check_files.append(path)
        # A notebook further down is not cleaned of solutions, so it is not handed out.
        elif path.name not in (settings.FILE_NAME, "conftest.py") and not is_notebook(path):
            data_files[path.relative_to(folder).as_posix()] = path
    is_release = any(RELEASE_KEY in notebook.metadata for notebook in notebooks)
    if is_release or folder.parent == course / "release":
        raise InputError(
            f"{folder} is the students' copy, which lacks the hidden checks; give the "
            "assignment's folder under assignments/ or source/."
        )
    found = settings.load_settings(course, folder)
    return Assignment(course, folder, notebooks, data_files, check_files, found)


def is_check_file(path: Path, folder: Path) -> bool:
    if not (path.match("test_*.py") or path.match("*_test.py")):
        return False
    # In an nbgrader course, a file of such a name may be a helper that test cells import.
    return folder.parent.name != "source" or b"mark.check" in path.read_bytes()


def _refuse_custom_markers(course: Path) -> None:
    """With markers that we do not know, solutions and hidden tests would reach students."""
    config = course / "nbgrader_config.py"
    if config.is_file() and re.search(rb"^[^#\n]*_delimeter\b", config.read_bytes(), re.MULTILINE):
        raise InputError(
            f"{config} sets its own region markers, which are not supported; remove that "
            "setting and use BEGIN SOLUTION and BEGIN HIDDEN TESTS."
        )
