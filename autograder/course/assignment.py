"""An assignment: its notebooks, data files, check files and settings."""

import itertools
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import msgspec

from autograder.course import settings
from autograder.course.files import walk
from autograder.course.ipynb import RELEASE_KEY, RawNotebook, is_notebook
from autograder.course.locate import assignments_in
from autograder.course.nbgrader_config import NbgraderConfig, load_config
from autograder.course.notebook import Notebook, load_notebook
from autograder.course.source import kernel_python, read_source
from autograder.course.version import digest, libraries_of
from autograder.errors import InputError

_PACKAGE = Path(__file__).resolve().parents[1]
_IMPORT = re.compile(
    r"^[ \t]*(?:import[ \t]+([\w., \t]+)|from[ \t]+([\w.]+)[ \t]+import[ \t(]+([\w, \t]*))",
    re.MULTILINE,
)


class Assignment(msgspec.Struct, frozen=True):
    config: NbgraderConfig
    folder: Path
    notebooks: list[Notebook]
    # What students get beside the notebooks, by relative path.
    data_files: dict[str, Path]
    check_files: list[Path]
    settings: settings.Settings
    # The course's other assignments.
    other_names: frozenset[str] = frozenset()

    @property
    def course(self) -> Path:
        return self.config.course

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def provided_files(self) -> dict[str, Path]:
        """The data files that replace a student's own."""
        theirs = self.settings.student_files
        return {name: path for name, path in self.data_files.items() if name not in theirs}

    @property
    def imports(self) -> list[str]:
        """The modules worth importing ahead of time. Not every name here need be a module."""
        local = {Path(name).parts[0].removesuffix(".py") for name in self.data_files}
        sources = [cell.source for book in self.notebooks for cell in book.cells if cell.is_code]
        helpers = (path for name, path in self.data_files.items() if name.endswith(".py"))
        used = re.findall(r"\w+", "\n".join(sources))
        sources += [path.read_text(errors="replace") for path in helpers if path.stem in used]
        found = (name for source in sources for name in _imported_in(source))
        return [name for name in dict.fromkeys(found) if name.partition(".")[0] not in local]

    @property
    def version(self) -> str:
        """Changes with its files and settings, the course's code, this program or a library."""
        sources = sources_of(self.course, self.folder)
        files = [(os.path.relpath(path, self.course), path) for path in sources]
        files += [(path.name, path) for path in walk(_PACKAGE, follow_links=True)]
        cells = [notebook.cells for notebook in self.notebooks]
        libraries = libraries_of(self.settings.python)
        return digest(files, cells, self.settings, sorted(self.other_names), sys.version, libraries)


def sources_of(course: Path, folder: Path) -> list[Path]:
    """An assignment's files, and those of the course that its checks may import."""
    packages = {course / "reference", *(path.parent for path in course.glob("*/__init__.py"))}
    roots = [folder, *sorted(filter(Path.is_dir, packages - {_PACKAGE}))]
    loose = [course.glob(pattern) for pattern in ("*.py", "assignments/*.py", settings.FILE_NAME)]
    return [
        *(path for root in roots for path in walk(root, follow_links=True)),
        *sorted(itertools.chain(*loose)),
    ]


def load_assignment(course: Path, folder: Path, python: str | None = None) -> Assignment:
    config = load_config(course)
    sources, data_files, check_files = {}, {}, []
    for path in walk(folder, follow_links=True, ignore=config.ignored):
        if is_notebook(path) and path.parent == folder:
            sources[path] = read_source(path, config)
        elif _is_check_file(path, folder, config):
            check_files.append(path)
        # A notebook further down is not cleaned of solutions, so it is not handed out.
        elif path.name not in (settings.FILE_NAME, "conftest.py") and not is_notebook(path):
            data_files[path.relative_to(folder).as_posix()] = path
    is_release = any(RELEASE_KEY in (source.metadata or {}) for source in sources.values())
    if is_release or folder.parent == config.folder("release"):
        raise InputError(
            f"{folder} is the students' copy, which lacks the hidden checks; give the "
            "assignment's folder under assignments/ or source/."
        )
    found = settings.load_settings(config, folder)
    python = settings.find_python(python, Path.cwd()) if python else found.python
    kernels = (
        config.of_execution("kernel_name") or str(it.table("kernelspec").get("name", ""))
        for it in sources.values()
    )
    python = python or next(filter(None, map(kernel_python, kernels)), None)
    found = msgspec.structs.replace(found, python=None if python == sys.executable else python)
    for path, source in sources.items():
        if _has_autotests(source, config):
            from autograder.course.autotest import expanded

            source.cells = expanded(source.cells, path, data_files, config, found)
    notebooks = [load_notebook(path, source, config) for path, source in sources.items()]
    others = frozenset(other.name for other in assignments_in(course)) - {folder.name}
    return Assignment(config, folder, notebooks, data_files, check_files, found, others)


def _is_check_file(path: Path, folder: Path, config: NbgraderConfig) -> bool:
    if not (path.match("test_*.py") or path.match("*_test.py")):
        return False
    # In an nbgrader course, a file of such a name may be a helper that test cells import.
    return folder.parent != config.folder("source") or b"mark.check" in path.read_bytes()


def _has_autotests(source: RawNotebook, config: NbgraderConfig) -> bool:
    word = re.escape(config.get("InstantiateTests", "autotest_delimiter", "AUTOTEST"))
    code = (cell.text for cell in source.cells if cell.cell_type == "code")
    return any(re.search(rf"^[ \t]*#.*{word}", text, re.MULTILINE) for text in code)


def _imported_in(source: str) -> Iterator[str]:
    for modules, package, members in _IMPORT.findall(source):
        names = [part.split()[0] for part in (modules or members).split(",") if part.strip()]
        yield from [package, *(f"{package}.{name}" for name in names)] if package else names
