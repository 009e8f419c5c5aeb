"""The errors that every layer may raise. Each message is one sentence for the user."""


class InputError(Exception):
    """The call or the course is wrong, and the message names the mend."""


class GraderError(Exception):
    """The grader or a check is at fault, so no student may lose marks by it."""


class Unreachable(GraderError):
    """The cluster cannot be used just now, so work should wait for it."""


class UnreadableError(Exception):
    """A file that was handed in cannot be graded, and the message gives the cause."""
