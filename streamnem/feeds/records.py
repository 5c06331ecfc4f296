"""The one way from a record, whatever its format, to a clean page."""

import re
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import quote, urljoin

from msgspec import Struct

from streamnem.core.pages import Page
from streamnem.core.urls import locate, locate_plain, without_credentials
from streamnem.feeds.columns import Columns, find_columns
from streamnem.feeds.limits import LONG_URL, MAX_URL
from streamnem.feeds.rejects import BadRecord, Reject, Rejects, excerpt
from streamnem.feeds.times import nanoseconds
from streamnem.feeds.titles import clean_title

MOVED = frozenset({301, 308})
GONE = frozenset({404, 410})

_AROUND_URL = " \u200b\u200e\u200f\ufeff"
_STATUS = re.compile(r"\s*(?:HTTP\S*\s)?([0-9]\.[0-9]+[eE]\+?0?2|[0-9]{3}|0)(?![0-9])")


class Record(Struct, gc=False):
    """A record's fields as they were written, not yet checked."""

    url: Any = None
    title: Any = None
    status: Any = None
    fetched_at: Any = None
    location: Any = None


class Unreadable(Struct, gc=False):
    """What stands in the place of a record that could not be parsed."""

    reason: str
    text: str = ""


def record_of(fields: Mapping[Any, Any], columns: Columns) -> Record | Unreadable:
    positions = find_columns(tuple(fields), columns)
    if positions[0] is None:
        return Unreadable("no URL", excerpt("keys: " + ", ".join(map(str, fields))))
    values = list(fields.values())
    return Record(*[None if position is None else values[position] for position in positions])


def clean_records(
    records: Iterable[Record | Unreadable],
    lines: Iterable[int],
    entry_times: Iterable[int],
    source: str,
    rejects: Rejects,
) -> list[Page]:
    """Return the pages of `records`. Each has a line, and the version to use if it has no time of its own."""
    pages = []
    for record, line, entered_ns in zip(records, lines, entry_times, strict=False):
        if isinstance(record, Unreadable):
            rejects.add(Reject(record.reason, source, line, record.text))
            continue
        try:
            if page := _page(record, entered_ns):
                pages.append(page)
        except BadRecord as error:
            rejects.add(Reject(str(error), source, line, _describe(record)))
    return pages


def _page(record: Record, version: int) -> Page | None:
    """Return the record's page, or `None` if its status says nothing about the page."""
    url, title = record.url, record.title
    status = 200 if record.status is None else _status(record.status)
    if status == 200:
        title = clean_title(title if type(title) is str else _text(title, "title"))
        if not title:
            raise BadRecord("no title")
    elif status in MOVED or status in GONE:
        title = ""
    else:
        return None
    try:
        place = locate_plain(url) if type(url) is str and len(url) <= MAX_URL else None
        if not place:
            url = _recorded_url(url)
            place = locate(url)
    except ValueError:
        raise BadRecord("not a web URL") from None
    if status in MOVED and _stays(url, record.location, place):
        return None
    if record.fetched_at is not None:
        version = nanoseconds(record.fetched_at, version)
    return Page(place[0], place[1], url, title, version)


def _stays(url: str, location: object, place: tuple[str, str]) -> bool:
    """Whether a redirect leads to another spelling of the same page, as from http to https."""
    if not isinstance(location, str) or not 0 < len(location.strip()) <= MAX_URL:
        return False
    try:
        return locate(urljoin(url, location.strip())) == place
    except ValueError:
        return False


def _recorded_url(field: object) -> str:
    url = _text(field, "URL").strip().strip(_AROUND_URL)
    if len(url) <= MAX_URL and not url.isprintable():
        url = "".join(map(_printable_in_url, url))
    if len(url) > MAX_URL:
        raise BadRecord(LONG_URL)
    if not url:
        raise BadRecord("no URL")
    return without_credentials(url).rstrip()


def _printable_in_url(character: str) -> str:
    """As a browser does, drop line breaks and tabs, and escape what else cannot be seen."""
    if character.isprintable():
        return character
    return "" if character in "\t\r\n" else quote(character, errors="surrogatepass")


def _text(field: object, name: str) -> str:
    """Return a field as text. Scrapy writes lists of strings, and a title such as 1917 may be a number."""
    if isinstance(field, list | tuple):
        field = next((item for item in field if not (isinstance(item, str) and not item.strip())), None)
    if isinstance(field, str):
        return str(field)
    if field is None or field != field:  # Data frames write a missing value as NaN.
        return ""
    if type(field) in (int, float):
        return str(field)
    raise BadRecord(f"{name} is not text")


def _status(field: object) -> int:
    if type(field) is int and field >= 100:
        return field
    # A column called "status" need not be about HTTP, and then it says nothing.
    code = _STATUS.match(str(field[0] if isinstance(field, list) and field else field))
    return round(float(code[1])) if code else 200


def _describe(record: Record) -> str:
    fields = (
        record.url and without_credentials(str(record.url)),
        record.title,
        record.status,
        record.fetched_at,
    )
    return excerpt(" | ".join(excerpt(str(field)) for field in fields if field is not None))
