"""Feeds in CSV and TSV."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from streamnem.feeds.columns import USUAL_COLUMNS, Columns, find_columns
from streamnem.feeds.limits import LARGE_RECORD, MAX_RECORD_BYTES, PIECE_BYTES
from streamnem.feeds.records import Record, Unreadable
from streamnem.feeds.rejects import excerpt
from streamnem.feeds.rows import (
    LINES_ABOVE_HEADER,
    Header,
    find_header,
    read_rows,
    rest_of_line,
)
from streamnem.feeds.streams import PieceStream, WrongFormat, read_ahead
from streamnem.feeds.text import unreadable_because

_WEB_URL = re.compile(r"\s*https?://", re.IGNORECASE)


def table_records(
    pieces: Iterable[bytes], columns: Columns, source: str
) -> Iterator[tuple[int, Record | Unreadable]]:
    top, lines = read_ahead(_lines(pieces), MAX_RECORD_BYTES, LINES_ABOVE_HEADER)
    header = _header(top, columns, source)
    positions = find_columns(header.cells, columns)
    width, header_cells = len(header.cells), [cell.strip() for cell in header.cells]
    for number, cells, text in read_rows(islice(lines, header.line, None), header):
        if reason := unreadable_because(text):
            yield number, Unreadable(reason, excerpt(text))
            continue
        if len(cells) != width:
            cells = _fitted(cells, text, header, positions[1] == width - 1)
        if not cells:
            yield number, Unreadable("more cells than the header has", excerpt(text))
        elif cells != header_cells and any(map(str.strip, cells)):
            yield number, Record(*[None if at is None else cells[at] for at in positions])


def _lines(pieces: Iterable[bytes]) -> Iterator[str]:
    """Yield the lines. Of one that is past the limit, only enough to show that."""
    file = io.TextIOWrapper(io.BufferedReader(PieceStream(pieces)), "utf-8-sig", "surrogateescape")
    while line := file.readline(MAX_RECORD_BYTES + 1):
        yield line
        while line and not line.endswith("\n"):
            line = file.readline(PIECE_BYTES)


def _header(top: list[str], columns: Columns, source: str) -> Header:
    needed = [True, True, columns.status, columns.fetched_at, False]

    def is_header(cells: tuple[str, ...]) -> bool:
        return not any(
            at is None and need for at, need in zip(find_columns(cells, columns), needed, strict=True)
        )

    if header := find_header(top, is_header):
        return header
    pair = find_header(top[:1], lambda cells: len(cells) == 2 and bool(_WEB_URL.match(cells[0])))
    if pair and columns == USUAL_COLUMNS:
        return Header(0, pair.delimiter, ("url", "title"))
    if top and len(top[-1]) > MAX_RECORD_BYTES:
        raise WrongFormat(f"{source}:{len(top)}: {LARGE_RECORD}. Check that the file is a feed.")
    start = excerpt(next((line for line in top if line.strip()), ""))[:120]
    if not start:
        raise WrongFormat(f"{source} is empty. Give a feed that has URLs and titles.")
    wanted = [columns.url or "url", columns.title or "title", *filter(None, needed[2:])]
    raise WrongFormat(
        f"{source} has no header with the columns {' and '.join(map(str, wanted))}; it begins {start!r}. "
        "Add a header, or name the columns with --url-column and --title-column."
    )


def _fitted(cells: list[str], text: str, header: Header, ends_in_title: bool) -> list[str]:
    """Return as many cells as the header has, or none if it is unclear which belongs where."""
    width = len(header.cells)
    if not any(map(str.strip, cells[width:])):
        return (cells + [""] * width)[:width]
    title = rest_of_line(text, header) if ends_in_title and header.delimiter != "\t" else None
    # Without a space after it, the comma may as well be part of the URL.
    if title is not None and title.partition(header.delimiter)[2].startswith(" "):
        return [*cells[: width - 1], title]
    return []
