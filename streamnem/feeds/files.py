"""Feeds in files: finding them, telling their format, and reading them in chunks."""

import time
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from msgspec import Struct

from streamnem.core.pages import Page
from streamnem.feeds.columns import USUAL_COLUMNS, Columns
from streamnem.feeds.json_lines import parse_lines, split_lines
from streamnem.feeds.parts import Lines, Parsed, in_parts
from streamnem.feeds.records import clean_records
from streamnem.feeds.rejects import Reject, Rejects
from streamnem.feeds.streams import peek, read_pieces, source_name
from streamnem.feeds.text import as_utf8


class Chunk(Struct, frozen=True):
    """Part of a feed that can be pickled, and cleaned in any process."""

    source: str
    entered_ns: int
    columns: Columns
    part: Lines | Parsed


def read_feeds(
    sources: Sequence[str | Path], rejects: Rejects, columns: Columns = USUAL_COLUMNS
) -> Iterator[list[Page]]:
    """Yield batches of clean pages from files, folders and `-`."""
    for chunk in read_chunks(sources, columns):
        pages, rejected = clean_chunk(chunk)
        for reject in rejected:
            rejects.add(reject)
        if pages:
            yield pages


def read_chunks(sources: Sequence[str | Path], columns: Columns = USUAL_COLUMNS) -> Iterator[Chunk]:
    for path in sources:
        for part in _parts(path, columns):
            yield Chunk(source_name(path), time.time_ns(), columns, part)


def clean_chunk(chunk: Chunk) -> tuple[list[Page], list[Reject]]:
    part = parse_lines(chunk.part, chunk.columns) if isinstance(chunk.part, Lines) else chunk.part
    rejected: list[Reject] = []
    pages = clean_records(
        part.records, part.lines, count(chunk.entered_ns), chunk.source, Rejects(rejected.append)
    )
    return pages, rejected


def _parts(path: str | Path, columns: Columns) -> Iterator[Lines | Parsed]:
    from streamnem.feeds.delimited import table_records
    from streamnem.feeds.json_arrays import array_records

    head, pieces = peek(as_utf8(read_pieces(path)), 16)
    start = head.removeprefix(b"\xef\xbb\xbf").lstrip()[:1]
    if start == b"{":
        return split_lines(pieces)
    return in_parts((array_records if start == b"[" else table_records)(pieces, columns, source_name(path)))
