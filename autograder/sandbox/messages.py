"""What the judge and the sandbox say to each other."""

from typing import Literal

import msgspec

from autograder.sandbox.limits import Limits
from autograder.sandbox.link.briefing import Brief, Habits
from autograder.sandbox.values import Packed, Tagged

# What code lacked here that it may have had at the student's desk.
Refusal = Literal["access", "package"]


NUMBER_BYTES = 4


class Outlet(msgspec.Struct):
    scratch: str
    control: int
    examines: bool


class Setup(msgspec.Struct):
    """All that a warm process is told."""

    outlets: list[Outlet]
    imports: list[str]
    # As students get them, so they hold no secret. Empty if there will be only one run.
    cells: list[str]
    secrets: list[str]
    limits: Limits
    confined: bool
    # Where another Python finds those of our libraries that it lacks.
    borrowed: list[str]


class Output(msgspec.Struct, array_like=True):
    """One thing that a cell showed. `kind` is stdout, stderr or a MIME type; images are base64."""

    kind: str
    data: str


class Frame(msgspec.Struct, array_like=True):
    cell: int
    line: int
    function: str


class Failure(msgspec.Struct, array_like=True):
    """An exception, with the frames that lie in the notebook, outermost first."""

    name: str
    builtin_base: str
    message: str
    frames: list[Frame]
    refusal: Refusal | None = None


class Message(Tagged):
    pass


# From the judge.


class RunCell(Message):
    number: int
    source: str
    output_room: int


class Examine(Message):
    """To the examiner: run a test cell against the process on the socket that follows."""

    cell: RunCell
    brief: Brief


class Serve(Message):
    """To the student's process: answer a test cell on the socket that follows."""

    output_room: int
    # The cell's imports and definitions that the student's own code may use.
    before: list[str]
    after: list[str]


class Branch(Message):
    """Fork, and serve in the fork on the socket that follows."""


class Get(Message):
    name: str


class Call(Message):
    name: str
    pickled_arguments: bytes


class GetFigures(Message):
    pass


class CallBackResult(Message):
    pickled_value: bytes
    error: str | None


# From the sandbox.


class Ready(Message):
    pass


class CellDone(Message):
    outputs: list[Output]
    failure: Failure | None
    number_shown: float | None
    # Whether it would have shown something, had there been room.
    muted: bool = False
    # Whether a shell command wanted the network.
    was_refused: bool = False


class Examined(Message):
    done: CellDone
    # Completes "The test ...", if a person should look.
    doubt: str
    habits: Habits | None


class BranchEnded(Message):
    exit_code: int


class IsCallable(Message):
    pass


class Returned(Message):
    value: Packed
    changed_arguments: list[tuple[int | str, Packed]] = msgspec.field(default_factory=list)


class Raised(Message):
    failure: Failure


class CallBack(Message):
    index: int
    arguments: Packed


Request = RunCell | Examine | Serve | Branch | Get | Call | GetFigures | CallBackResult
Reply = Ready | CellDone | Examined | BranchEnded | IsCallable | Returned | Raised | CallBack
