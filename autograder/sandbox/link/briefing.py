"""What the judge tells the examiner about one test cell."""

import msgspec


class Step(msgspec.Struct, array_like=True):
    """A statement of the instructor's that tests rely on. With none, the student's answer binds."""

    source: str
    names: list[str]


class Habits(msgspec.Struct):
    """What a test cell and the solution do with each other. A student's code may do no more."""

    # The places at which the solution gives data, such as "f()".
    plain: set[str] = msgspec.field(default_factory=set)
    arithmetic: set[str] = msgspec.field(default_factory=set)
    modules: dict[str, str] = msgspec.field(default_factory=dict)
    # Provided data of which the examiner's copy is the solution's too.
    verified: set[str] = msgspec.field(default_factory=set)
    # Why the cell cannot run in the examiner, if it cannot.
    objection: str = ""


class Brief(msgspec.Struct):
    # From the top of the notebook down to the cell.
    steps: list[Step]
    # Names that the cell binds or deletes in order to affect the student's code.
    shared: list[str]
    deleted: list[str]
    # Names that later cells in the student's process may read.
    handed_over: list[str]
    # None while they are being noted.
    habits: Habits | None = None
