"""Times as staff type them."""

import re
from datetime import UTC, datetime
from zoneinfo import ZoneInfo, available_timezones

from dateutil import parser, tz

from autograder.errors import InputError

_EXAMPLE = "write it like 2027-03-01 23:59"


def zone_called(name: str) -> str:
    for zone in available_timezones():
        if zone.casefold() == name.strip().casefold():
            return zone
    raise InputError(f"There is no time zone {name!r}; give one such as Europe/Oslo or UTC.")


def parse_time(text: str, zone: str) -> datetime:
    """In `zone`, unless it names an offset. A day without a time means the end of that day."""
    text = text.strip()
    if re.search(r"(UTC|GMT) ?[+-]", text, re.IGNORECASE):  # dateutil would turn the sign round
        text = re.sub(r"(?i)(UTC|GMT) ?", "", text)
    if not re.search(r"\d{4}", text):
        raise InputError(f"{text!r} lacks a year; {_EXAMPLE}.")
    # Two defaults and two orders must agree, or a part is missing or could be read either way.
    defaults = [datetime(2000, 1, 1), datetime(2000, 3, 2)]
    has_hour = bool(re.search(r"\d:\d\d|\d ?[ap]m", text, re.IGNORECASE))
    try:
        readings = {
            parser.parse(
                text,
                default=default if has_hour else default.replace(hour=23, minute=59, second=59),
                dayfirst=day_first and not re.match(r"\d{4}", text),
                tzinfos=_only_offsets,
            )
            for default in defaults
            for day_first in (False, True)
        }
    except (ValueError, OverflowError):
        raise InputError(f"{text!r} is no time that can be placed; {_EXAMPLE}.") from None
    if len(readings) > 1:
        raise InputError(f"{text!r} can be read in more than one way; {_EXAMPLE}.")
    time = readings.pop()
    if time.tzinfo is None:
        time = time.replace(tzinfo=ZoneInfo(zone))
        if not tz.datetime_exists(time) or tz.datetime_ambiguous(time):
            raise InputError(f"The clocks change at {text} in {zone}; add its offset, like +01:00.")
    return time.astimezone(UTC)


def _only_offsets(name: str | None, offset: int | None) -> int | None:
    """CST and IST each stand for several zones."""
    if name and offset != 0:
        raise ValueError(name)
    return offset
