"""The words and numbers that every report shares."""

CHECK_STATUS = {
    "passed": "Passed",
    "partial": "Partly passed",
    "failed": "Failed",
    "timeout": "Timed out",
    "crashed": "Crashed",
    "not_run": "Not run",
    "pending": "Awaits marking",
}


def points(value: float | None) -> str:
    return "" if value is None else f"{value:.9f}".rstrip("0").rstrip(".")
