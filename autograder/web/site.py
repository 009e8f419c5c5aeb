"""The course that is being served."""

import threading
import time
from dataclasses import dataclass, field
from pathlib import Path

from django.conf import settings
from django.http import Http404

from autograder.course.assignment import Assignment, load_assignment
from autograder.course.locate import assignments_in
from autograder.gradebook.dispatcher import Dispatcher
from autograder.judge.standby import Edition

_FRESH_SECONDS = 0.5


@dataclass
class Site:
    course: Path
    # As its users reach it, with no slash at the end.
    url: str
    python: str | None
    dispatcher: Dispatcher
    _loaded: dict[str, tuple[float, int, Assignment]] = field(default_factory=dict)
    _loading: threading.Lock = field(default_factory=threading.Lock)

    def folders(self) -> dict[str, Path]:
        return {folder.name: folder for folder in reversed(assignments_in(self.course))}

    def assignment(self, name: str) -> Assignment:
        """As it stands on the disk now."""
        with self._loading:
            checked, stamp, found = self._loaded.get(name, (0, 0, None))
            if found and time.monotonic() - checked < _FRESH_SECONDS:
                return found
            if not (folder := self.folders().get(name)):
                raise Http404
            if (now := Edition.stamp_of(self.course, folder)) != stamp or not found:
                found = load_assignment(self.course, folder, self.python)
            self._loaded[name] = time.monotonic(), now, found
            return found


def site() -> Site:
    served: Site = settings.SITE  # type: ignore[misc]
    return served
