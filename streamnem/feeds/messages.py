"""Records that arrive as Kafka messages, HTTP bodies or Python objects, and pages written as such."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import compress, count
from typing import Any

import msgspec

from streamnem.core.pages import Page
from streamnem.errors import StreamnemError
from streamnem.feeds.columns import USUAL_COLUMNS, Columns
from streamnem.feeds.formats import text_parts
from streamnem.feeds.json_lines import NOT_JSON, parse_objects, parse_part
from streamnem.feeds.limits import LARGE_RECORD, MAX_RECORD_BYTES
from streamnem.feeds.parts import in_parts
from streamnem.feeds.records import Record, Unreadable, clean_records, record_of
from streamnem.feeds.rejects import Reject, Rejects, excerpt
from streamnem.feeds.streams import WrongFormat, pieces_of
from streamnem.feeds.times import iso_time

_encoder = msgspec.json.Encoder()


def read_message(data: bytes, entered_ns: int, rejects: Rejects, source: str = "message") -> list[Page]:
    """Return the pages of a JSON object, a JSON array, JSON lines or CSV. Bad data only adds to `rejects`."""
    pages: list[Page] = []
    try:
        for part in text_parts(pieces_of(data), USUAL_COLUMNS, source):
            parsed = parse_part(part, USUAL_COLUMNS)
            pages += clean_records(parsed.records, parsed.lines, count(entered_ns), source, rejects)
            entered_ns += len(parsed.records)
    except WrongFormat:
        if data.strip():
            rejects.add(
                Reject(LARGE_RECORD if len(data) > MAX_RECORD_BYTES else NOT_JSON, source, 1, excerpt(data))
            )
    except StreamnemError:
        rejects.add(Reject("JSON array cut off", source, data.count(b"\n") + 1, ""))
    return pages


def read_messages(
    messages: Sequence[bytes], entry_times: Sequence[int], keep: Callable[[int, Reject], object]
) -> list[Page]:
    """Return what `read_message` does for every message and its time, in any order, and faster.

    `keep` is given each bad record, with the position of its message.
    """
    parsed = parse_objects(messages)
    records: list[Record | Unreadable] = list(filter(None, parsed))
    pages: list[Page] = []
    if len(records) < len(parsed):
        for at in (at for at, record in enumerate(parsed) if not record):
            pages += read_message(messages[at], entry_times[at], Rejects(partial(keep, at)))
        entry_times = list(compress(entry_times, parsed))
    # The positions travel as line numbers.
    rejects = Rejects(lambda reject: keep(reject.line, msgspec.structs.replace(reject, line=1)))
    return pages + clean_records(records, compress(count(), parsed), entry_times, "message", rejects)


def read_records(
    records: Iterable[Any], rejects: Rejects, columns: Columns = USUAL_COLUMNS
) -> Iterator[list[Page]]:
    """Yield batches of clean pages from mappings or `(url, title)` pairs."""
    for part in in_parts(enumerate((_record(item, columns) for item in records), 1)):
        if pages := clean_records(part.records, part.lines, count(time.time_ns()), "records", rejects):
            yield pages


def write_pages(pages: Iterable[Page]) -> bytes:
    """Return JSON lines that `read_message` turns into the very same pages."""
    return _encoder.encode_lines(
        [
            {"url": page.url, "title": page.title, "fetched_at": iso_time(page.version)}
            if page.title
            else {"url": page.url, "status": 410, "fetched_at": iso_time(page.version)}
            for page in pages
        ]
    )


def _record(item: object, columns: Columns) -> Record | Unreadable:
    if isinstance(item, tuple | list) and len(item) == 2:
        return Record(*item)
    if isinstance(item, Mapping):
        return record_of(item, columns)
    return Unreadable("not a mapping or a (url, title) pair", excerpt(repr(item)))
