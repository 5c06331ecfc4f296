"""The one way from a record, whatever its format, to a clean page."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, final
from urllib.parse import quote, urljoin

from msgspec import Struct

from streamnem.core.pages import Page
from streamnem.core.urls import locate, locate_plain, without_credentials
from streamnem.feeds.columns import Columns, find_columns
from streamnem.feeds.limits import LONG_URL, MAX_URL
from streamnem.feeds.rejects import BadRecord, Reject, Rejects, excerpt
from streamnem.feeds.times import nanoseconds
from streamnem.feeds.titles import clean_title, clean_titles

MOVED = frozenset({301, 308})
GONE = frozenset({404, 410})
# For fewer records than this, setting up the work on whole columns costs more than it saves.
COLUMNS_FROM = 8

_AROUND_URL = " \u200b\u200e\u200f\ufeff"
_STATUS = re.compile(r"\s*(?:HTTP\S*\s)?([0-9]\.[0-9]+[eE]\+?0?2|[0-9]{3}|0)(?![0-9])")


class Record(Struct, gc=False):
    """A record's fields as they were written, not yet checked."""

    url: Any = None
    title: Any = None
    status: Any = None
    fetched_at: Any = None
    location: Any = None


@final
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
    records: Sequence[Record | Unreadable],
    lines: Iterable[int],
    entry_times: Iterable[int],
    source: str,
    rejects: Rejects,
) -> list[Page]:
    """Return the pages of `records`. Each has a line, and the version to use if it has no time of its own."""

    def thoroughly(record: Record | Unreadable, line: int, entered_ns: int) -> Page | None:
        if isinstance(record, Unreadable):
            rejects.add(Reject(record.reason, source, line, record.text))
            return None
        try:
            return _page(record, entered_ns)
        except BadRecord as error:
            rejects.add(Reject(str(error), source, line, _describe(record)))
            return None

    if len(records) < COLUMNS_FROM:
        return list(filter(None, map(thoroughly, records, lines, entry_times)))
    # Nearly every record is a fetched page with a plain URL. Those are cleaned a column at a time.
    urls, titles, times = _columns(records)
    versions = {time: _version(time) for time in set(times)}
    rows = zip(
        locate_plain(urls), urls, clean_titles(titles), times, records, lines, entry_times, strict=False
    )
    pages = [
        Page(site, address, url, title, version)
        if site and title and (version := versions[time] if time else entered_ns)
        else thoroughly(record, line, entered_ns)
        for (site, address), url, title, time, record, line, entered_ns in rows
    ]
    return list(filter(None, pages))


def _columns(records: Sequence[Record | Unreadable]) -> tuple[list[str], list[str], list[str]]:
    """Return the URLs, titles and times. All three are empty for a record that is not a usual page."""
    blank = Record("", "")
    usual = [
        record
        if type(record) is not Unreadable
        and type(record.url) is type(record.title) is str
        and (record.status is None or (type(record.status) is int and record.status == 200))
        and len(record.url) <= MAX_URL
        else blank
        for record in records
    ]
    times = ["" if record.fetched_at is None else str(record.fetched_at) for record in usual]
    return [record.url for record in usual], [record.title for record in usual], times


def _version(time: str) -> int:
    """Return 0 for a time that is blank or bad."""
    try:
        return nanoseconds(time) or 0
    except BadRecord:
        return 0


def _page(record: Record, version: int) -> Page | None:
    """Return the record's page, or `None` if its status says nothing about the page."""
    title = record.title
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
        place = locate(url := _recorded_url(record.url))
    except ValueError:
        raise BadRecord("not a web URL") from None
    if status in MOVED and _stays(url, record.location, place):
        return None
    if record.fetched_at is not None and (fetched := nanoseconds(str(record.fetched_at))) is not None:
        version = fetched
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
