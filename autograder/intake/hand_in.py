"""One student's files, before they have been read."""

import os
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import msgspec

MAX_FILES = 5000


class Origin(msgspec.Struct):
    """What a learning management system's download says of it."""

    system: str
    # The system's own id for the student, by which its gradebook knows them.
    id: str
    name: str = ""
    # Feedback must be called like this to find its way back. "{}" is our own part of the name.
    feedback_as: str = ""
    is_late: bool = False
    # On the system's clock, whose zone it does not name.
    local_time: datetime | None = None


class HandIn(msgspec.Struct):
    student: str
    # Notebooks and folders. There are several if, say, both ann.ipynb and ann/ exist.
    paths: list[Path]
    time: datetime | None = None
    # Only where the course's nbgrader settings take points for it.
    seconds_late: float = 0
    # Reasons for a person to look.
    doubts: list[str] = msgspec.field(default_factory=list)
    # Why it is unreadable, if that is known already.
    refusal: str = ""
    origin: Origin | None = None

    def time_in(self, zone: str) -> datetime | None:
        local = self.origin and self.origin.local_time
        return self.time or (local.replace(tzinfo=ZoneInfo(zone)) if local else None)


def printable(name: str) -> str:
    """A file name from an old archive may not be UTF-8. Two such names stay distinct."""
    return os.fsencode(name).decode(errors="backslashreplace")
