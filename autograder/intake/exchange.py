"""nbgrader's time stamps, and the `inbound/` folder of its exchange."""

import contextlib
import re
from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path

_STAMP = r"\d{4}-\d\d-\d\d[ T][\d:._]+(?: ?[+-]\d{4}| [\w/]+)?"
_INBOUND = re.compile(rf"(.+\+.+)\+({_STAMP})(?:\+[\w=-]+)?")


def parse_time(text: str) -> datetime | None:
    """A time without a zone is in UTC, as nbgrader takes it."""
    from dateutil import parser, tz

    with contextlib.suppress(ValueError, OverflowError):
        stamp, _, zone = text.strip().rpartition(" ")
        if stamp and zone[:1].isalpha() and zone not in ("AM", "PM"):
            found = parser.parse(stamp).replace(tzinfo=tz.gettz(zone))
            return found.astimezone(UTC) if found.tzinfo else None
        found = parser.parse(text)
        return found.replace(tzinfo=found.tzinfo or UTC).astimezone(UTC)
    return None


def time_in(folder: Path) -> datetime | None:
    stamp = folder / "timestamp.txt"
    if not stamp.is_file() or stamp.is_symlink():
        return None
    with stamp.open(encoding="utf-8-sig", errors="replace") as file:
        return parse_time(file.read(100))


def is_inbound(entry: Path) -> bool:
    return bool(_INBOUND.fullmatch(entry.name))


def attempts_in(
    entries: list[Path], assignment: str, others: frozenset[str]
) -> dict[str, list[tuple[datetime, Path]]]:
    """Each student's folders for the assignment, the oldest first. Any name may hold a `+`."""
    attempts = defaultdict(list)
    for entry in entries:
        names, stamp = _INBOUND.findall(entry.name)[0]
        fitting = [name for name in (assignment, *others) if names.endswith(f"+{name}")]
        if max(fitting, key=len, default=None) == assignment:
            time = parse_time(stamp.replace("_", ":")) or datetime.max.replace(tzinfo=UTC)
            attempts[names.removesuffix(f"+{assignment}")].append((time, entry))
    return {student: sorted(found) for student, found in attempts.items()}


def owner_of(folder: Path) -> str | None:
    try:
        return folder.owner()
    except KeyError:
        return None
