"""The many ways in which exports write a time, as a UTC day."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime
from typing import Any

_NUMBER = re.compile(r"\d{9,19}(?:\.\d+)?")
_TIME = re.compile(r",? \d\d?:\d\d(?::\d\d)?(?: ?[AP]M)?$", re.IGNORECASE)  # with no zone, it cannot change the day
_SPELLINGS = ("%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d-%b-%Y")
_LONGEST = 64
_EARLIEST = 1e8  # 1973: a smaller number is a placeholder or a count
_LATEST = 1e11  # a larger one is in milliseconds, microseconds or nanoseconds


def _from_epoch(seconds: float) -> datetime:
    for _ in range(3):
        if seconds >= _LATEST:
            seconds /= 1000
    if not _EARLIEST <= seconds < _LATEST:
        raise ValueError
    return datetime.fromtimestamp(seconds, UTC)


def _from_words(text: str) -> datetime:
    """A date as a spreadsheet or a person writes it, or as HTTP does."""
    day = _TIME.sub("", text).replace(",", "")
    readings = set()
    for spelling in _SPELLINGS:
        with suppress(ValueError):
            readings.add(datetime.strptime(day, spelling))
    if len(readings) == 1:  # 03/04/2026 has two
        return readings.pop()
    from email.utils import parsedate_to_datetime

    return parsedate_to_datetime(text)


def _from_text(text: str) -> datetime:
    if _NUMBER.fullmatch(text):
        return _from_epoch(float(text))
    try:
        return datetime.fromisoformat(text.upper().replace("/", "-").removesuffix("UTC").rstrip())
    except ValueError:
        return _from_words(text)


def to_day(value: Any) -> date | None:
    """None where the value names no day. A time without a zone is taken to be UTC."""
    if isinstance(value, dict):
        value = value.get("$date") or value.get("_seconds") or value.get("seconds")  # MongoDB, Firestore
    try:
        if isinstance(value, str) and len(value) <= _LONGEST:
            moment = _from_text(value.strip())
        elif isinstance(value, int | float):
            moment = _from_epoch(value)
        else:
            return None
        day = (moment.astimezone(UTC) if moment.tzinfo else moment).date()
    except (ValueError, OverflowError, OSError):
        return None
    return day if day.year > 1970 else None  # Go and SQL write "never" as year 1 or as the epoch
