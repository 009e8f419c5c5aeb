"""What grading yields. Every report is made from these."""

import math
from datetime import datetime
from typing import Literal, NamedTuple

import msgspec

from autograder.course.notebook import Cell
from autograder.judge.picture import Picture
from autograder.sandbox.messages import Output

CheckStatus = Literal["passed", "partial", "failed", "timeout", "crashed", "not_run", "pending"]
Status = Literal["graded", "review", "unreadable", "grader_error", "missing"]


class Diagnosis(NamedTuple):
    mistake: str
    explanation: str
    hint: str


class Check(msgspec.Struct, kw_only=True):
    id: str
    notebook: str
    exercise: str | None
    title: str
    points: float
    # Whether a person marks it.
    manual: bool = False
    # Whether it ran in the student's process, where code could have made it pass.
    forgeable: bool = False
    score: float | None = 0.0
    status: CheckStatus = "not_run"
    # For the student. It never holds anything of a hidden check.
    message: str = ""
    # For staff: the failure in full.
    detail: str = ""
    # The known mistake that the exercise's function behaves like, what that is, and a hint.
    mistake: str | None = None
    explanation: str = ""
    hint: str = ""
    # A marker's words to the student.
    comment: str = ""

    @property
    def lost_points(self) -> bool:
        return self.status not in ("passed", "pending")

    def mark_by_hand(self, score: float) -> None:
        self.score, self.message = score, "" if self.manual else "Staff have set this score."
        self.status = "passed" if score >= self.points else "partial" if score else "failed"

    def settled(self, status: CheckStatus, message: str = "", detail: str = "") -> "Check":
        score = {"passed": self.points, "pending": None}.get(status, 0.0)
        return msgspec.structs.replace(
            self, status=status, score=score, message=message, detail=detail
        )


class Result(msgspec.Struct, kw_only=True):
    student: str
    score: float | None = None
    max_score: float
    status: Status
    # Points that await a person, and are not in `score`.
    pending: float = 0.0
    # What the course's nbgrader settings take for lateness, by notebook. It is off `score`.
    late_penalties: dict[str, float] = msgspec.field(default_factory=dict)
    submitted_at: datetime | None = None
    # Why the status is not "graded".
    message: str = ""
    files: list[str] = msgspec.field(default_factory=list)
    repairs: list[str] = msgspec.field(default_factory=list)
    checks: list[Check] = msgspec.field(default_factory=list)


class Shown(msgspec.Struct):
    """A cell as the student's feedback may show it."""

    notebook: str
    exercise: str | None
    cell: Cell
    outputs: list[Output] = msgspec.field(default_factory=list)
    error: str = ""
    # Of an answer: the instructor's text above it, and a drawing of where it went wrong.
    task: str = ""
    picture: Picture | None = None
    # Among the notebook's rebuilt cells.
    place: int = 0


class Graded(msgspec.Struct):
    result: Result
    cells: list[Shown] = msgspec.field(default_factory=list)


def total(points: list[float]) -> float:
    """Rounded, so that 0.1 and 0.2 make 0.3."""
    return round(math.fsum(points), 9)
