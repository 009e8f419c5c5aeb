"""Opens the gradebook for a command. Nothing of it can be imported before that."""

from __future__ import annotations

import getpass
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from autograder.gradebook.decisions import Staff
    from autograder.gradebook.models import Posting


def open_course(given: Path | None, *, create: bool = False, **settings: Any) -> Path:
    from autograder.course.locate import find_course
    from autograder.gradebook.database import connect

    connect(course := find_course(given), create=create, **settings)
    return course


def open_posting(assignment: str, given: Path | None, *, create: bool = False) -> Posting:
    """What is in the gradebook stays within reach after its folder is gone."""
    from autograder.course.locate import course_above, find_assignment

    above = course_above(Path(assignment).resolve()) if Path(assignment).is_dir() else None
    course = open_course(given or above, create=create)
    from autograder.gradebook.lookup import posting_of
    from autograder.gradebook.models import Posting

    known = Posting.objects.filter(name=assignment).first()
    return known or posting_of(find_assignment(assignment, course)[1].name)


def user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container may run as a number without a name
        return f"user {os.getuid()}"


def staff(why: str) -> Staff:
    from autograder.gradebook.decisions import Staff

    return Staff(user(), why)
