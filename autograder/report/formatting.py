"""The words and numbers that every report shares."""

from datetime import datetime

CHECK_STATUS = {
    "passed": "Passed",
    "partial": "Partly passed",
    "failed": "Failed",
    "timeout": "Timed out",
    "crashed": "Crashed",
    "not_run": "Not run",
    "pending": "Awaits marking",
    "held": "Shown later",
}


def points(value: float | None) -> str:
    return "" if value is None else f"{value:.9f}".rstrip("0").rstrip(".")


def moment(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M %Z}"


def words(mistake: str) -> str:
    return mistake.replace("-", " ")


def spoken(line: list[tuple[float, float]]) -> str:
    """The first points of a drawn line, for those who cannot see it."""
    return ", then ".join(f"({x:.3g}, {y:.3g})" for x, y in line[:4])


def as_cell(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
