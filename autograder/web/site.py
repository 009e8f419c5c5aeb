"""The course that is being served."""

import functools
import tempfile
import threading
from dataclasses import dataclass, field
from pathlib import Path

from django.conf import settings

from autograder.course.assignment import Assignment
from autograder.course.locate import assignments_in
from autograder.course.release import release
from autograder.gradebook.dispatcher import Dispatcher
from autograder.judge.standby import Edition
from autograder.web.rendering import as_one_file


@dataclass
class _Loaded:
    edition: Edition
    assignment: Assignment

    @functools.cached_property
    def students_copy(self) -> tuple[str, bytes]:
        with tempfile.TemporaryDirectory() as folder:
            paths = release(self.assignment, Path(folder))
            files = {str(path.relative_to(folder)): path.read_bytes() for path in paths}
        return as_one_file(files, self.assignment.name)


@dataclass
class Site:
    course: Path
    # As its users reach it, with no slash at the end.
    url: str
    dispatcher: Dispatcher
    _loaded: dict[str, _Loaded] = field(default_factory=dict)
    _loading: threading.Lock = field(default_factory=threading.Lock)

    def names(self) -> set[str]:
        return {folder.name for folder in assignments_in(self.course)}

    def assignment(self, name: str) -> Assignment:
        """As it stands on the disk now."""
        return self._current(name).assignment

    def students_copy(self, name: str) -> tuple[str, bytes]:
        """A file's name and its content."""
        return self._current(name).students_copy

    def _current(self, name: str) -> _Loaded:
        with self._loading:
            edition = self.dispatcher.editions.current(name)
            if name not in self._loaded or self._loaded[name].edition != edition:
                self._loaded[name] = _Loaded(edition, edition.load())
            return self._loaded[name]


def site() -> Site:
    served: Site = settings.SITE  # type: ignore[misc]
    return served
