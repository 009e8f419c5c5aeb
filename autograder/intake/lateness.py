"""Due times and late penalties, as an nbgrader course has them."""

import contextlib
import os
import sysconfig
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple

from autograder.course.nbgrader_config import NbgraderConfig


class Deadlines(NamedTuple):
    usual: datetime | None
    # Of those who have an extension.
    extended: dict[str, datetime]

    def of(self, student: str) -> datetime | None:
        return self.extended.get(student, self.usual)


@contextlib.contextmanager
def nbgrader_gradebook(config: NbgraderConfig) -> Iterator[Any]:
    from nbgrader.api import Gradebook

    # nbgrader runs `alembic`, which lies beside us also when our environment is not activated.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    url = config.of_course("db_url") or f"sqlite:///{config.root / 'gradebook.db'}"
    course = config.of_course("course_id") or config.get("Exchange", "course_id")
    with contextlib.chdir(config.root), Gradebook(url, course or "default_course") as gradebook:
        yield gradebook


def has_penalties(config: NbgraderConfig) -> bool:
    method = config.get("LateSubmissionPlugin", "penalty_method", "none")
    return method != "none" or bool(config.get("AssignLatePenalties", "plugin_class"))


def prefers_on_time(config: NbgraderConfig) -> bool:
    return bool(config.get("ExchangeCollect", "before_duedate"))


def deadlines(config: NbgraderConfig, assignment: str) -> Deadlines:
    """nbgrader is slow to import, so it is asked only where the answer can change a grade."""
    exists = config.of_course("db_url") or (config.root / "gradebook.db").exists()
    if not exists or not (has_penalties(config) or prefers_on_time(config)):
        return Deadlines(None, {})
    with nbgrader_gradebook(config) as gradebook:
        found = next((it for it in gradebook.assignments if it.name == assignment), None)
        if not found or not found.duedate:
            return Deadlines(None, {})
        extended = {
            it.student_id: it.duedate.replace(tzinfo=UTC)
            for it in found.submissions
            if it.extension
        }
        return Deadlines(found.duedate.replace(tzinfo=UTC), extended)


def penalty(config: NbgraderConfig, student: str, score: float, seconds_late: float) -> float:
    """For one notebook, from the course's own plug-in."""
    from nbgrader.preprocessors import AssignLatePenalties
    from traitlets.config import Config

    step = AssignLatePenalties(config=Config(config.sections))
    step.init_plugin()
    points = step.plugin_inst.late_submission_penalty(student, score, seconds_late)
    return float(min(max(points or 0, 0), score))
