"""A record's time, as the nanoseconds since 1970 that make a page's version."""

import re
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import lru_cache

from streamnem.feeds.rejects import BadRecord

BAD_TIME = "time not written as 2024-05-17T09:30:00Z or as a Unix time"

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# Nearly every time is written so, or by `iso_time`, and is read in a fifth of the time.
_USUAL_TIME = re.compile(r"([0-9-]{10}T[0-9]{2}:[0-9]{2}:[0-9]{2})(?:\.([0-9]{1,9}))?Z")
_SECOND = timedelta(seconds=1)
_NUMBER = re.compile(r"[0-9]{9,19}(?:\.[0-9]{1,20})?")
_FRACTION = re.compile(r"(?<=:[0-9]{2})[.,]([0-9]+)")
_SPREADSHEET_TIME = re.compile(r"([0-9]{4})/([0-9]{1,2})/([0-9]{1,2})(?: ([0-9]{1,2}))?")
_ARCHIVE_TIME = re.compile(r"(?:19|20)[0-9]{12}")


def nanoseconds(written: str) -> int | None:
    """Read ISO 8601 (UTC unless it says otherwise) or a Unix time in any unit. A blank gives `None`."""
    text = written.strip()
    if text in ("", "nan", "NaT"):
        return None
    try:
        if usual := _USUAL_TIME.fullmatch(text):
            version = _usual_seconds(usual[1]) * 10**9 + int((usual[2] or "").ljust(9, "0"))
        elif _ARCHIVE_TIME.fullmatch(text):
            version = _from_iso(f"{text[:8]}T{text[8:]}")
        else:
            version = _from_number(text) if _NUMBER.fullmatch(text) else _from_iso(text)
    except (ValueError, OverflowError):
        raise BadRecord(BAD_TIME) from None
    if not 0 <= version < 2**63:
        raise BadRecord(BAD_TIME)
    return version


def iso_time(version: int) -> str:
    seconds, fraction = divmod(version, 10**9)
    return f"{_iso_seconds(seconds)}.{fraction:09d}Z"


@lru_cache(maxsize=64)
def _iso_seconds(seconds: int) -> str:
    return (_EPOCH + seconds * _SECOND).isoformat()[:19]


@lru_cache(maxsize=64)  # Neighbours in a feed were often fetched in the same second.
def _usual_seconds(text: str) -> int:
    return int(datetime.fromisoformat(f"{text}Z").timestamp())


def _from_number(text: str) -> int:
    """Take the unit, from seconds to nanoseconds, that puts the time between 1973 and 5138."""
    digits = len(text.partition(".")[0])
    return int(Decimal(text).scaleb(max(0, 9 - (digits - 9) // 3 * 3)))


def _from_iso(text: str) -> int:
    if start := _SPREADSHEET_TIME.match(text):
        text = "{}-{:0>2}-{:0>2}T{:0>2}".format(*start.groups("0")) + text[start.end() :]
    moment = datetime.fromisoformat(text.removesuffix(" UTC"))
    seconds = (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) // _SECOND
    fraction = _FRACTION.search(text)  # `datetime` keeps only microseconds.
    return seconds * 10**9 + (int(fraction[1][:9].ljust(9, "0")) if fraction else 0)
