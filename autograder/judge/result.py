"""What grading yields. Every report is made from these."""

import math
from datetime import datetime
from typing import Literal, NamedTuple

import msgspec

from autograder.course.notebook import Cell
from autograder.judge.picture import Picture
from autograder.sandbox.messages import Output

CheckStatus = Literal[
    "passed", "partial", "failed", "timeout", "crashed", "not_run", "pending", "held"
]
Status = Literal["graded", "review", "unreadable", "grader_error", "missing"]

NOTHING = "Nothing was handed in."


class Diagnosis(NamedTuple):
    mistake: str
    explanation: str
    hint: str


class Check(msgspec.Struct, kw_only=True, gc=False):
    id: str
    notebook: str
    exercise: str | None
    title: str
    points: float
    # Whether a person marks it.
    manual: bool = False
    # Whether it ran in the student's process, where code could have made it pass.
    forgeable: bool = False
    # Whether the verdict rests on a case that the student has not been given.
    hidden: bool = False
    # A digest of what the student wrote for it, by which a person's mark follows the answer.
    answer: str = ""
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
    def key(self) -> str:
        return f"{self.notebook}/{self.id}"

    @property
    def failed_with_message(self) -> bool:
        return self.status == "failed" and bool(self.message)

    @property
    def lost_points(self) -> bool:
        return self.status not in ("passed", "pending", "held")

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
    # What lateness costs, by notebook or, under "", for the whole. It is off `score`.
    late_penalties: dict[str, float] = msgspec.field(default_factory=dict)
    submitted_at: datetime | None = None
    # Why the status is not "graded".
    message: str = ""
    files: list[str] = msgspec.field(default_factory=list)
    repairs: list[str] = msgspec.field(default_factory=list)
    checks: list[Check] = msgspec.field(default_factory=list)

    @property
    def late_penalty(self) -> float:
        return total(list(self.late_penalties.values()))

    def add_up(self) -> None:
        earned = [check.score or 0 for check in self.checks]
        self.score = max(total([*earned, -self.late_penalty]), 0)
        self.pending = total([check.points for check in self.checks if check.status == "pending"])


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


def unscored(max_score: float, student: str, status: Status, message: str) -> Graded:
    return Graded(Result(student=student, max_score=max_score, status=status, message=message))


def total(points: list[float]) -> float:
    """Rounded, so that 0.1 and 0.2 make 0.3."""
    return round(math.fsum(points), 9)
