"""CSV and TSV, as spreadsheets and people write them."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from streamnem.errors import StreamnemError
from streamnem.feeds.columns import Columns, find_columns
from streamnem.feeds.limits import MAX_RECORD_BYTES
from streamnem.feeds.records import Record, Unreadable
from streamnem.feeds.streams import PieceStream

DELIMITERS = ",\t;|，"
LINES_ABOVE_HEADER = 30


@dataclass(frozen=True)
class Header:
    line: int
    delimiter: str
    cells: tuple[str, ...]


def find_header(lines: list[str], is_header: Callable[[tuple[str, ...]], bool]) -> Header | None:
    """Return the first line that some delimiter splits into a header."""
    for number, line in enumerate(lines, 1):
        for delimiter in DELIMITERS:
            cells = tuple(next(rows([line[:100_000]], delimiter), ()))
            if is_header(cells):
                return Header(number, delimiter, cells)
    return None


def rows(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_BYTES))
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def table_records(
    pieces: Iterable[bytes], columns: Columns, source: str
) -> Iterator[tuple[int, Record | Unreadable]]:
    lines = io.TextIOWrapper(io.BufferedReader(PieceStream(pieces)), "utf-8-sig", "replace")
    top = list(islice(lines, LINES_ABOVE_HEADER))
    header = find_header(top, lambda cells: None not in find_columns(cells, columns)[:2])
    if not header:
        raise StreamnemError(
            f"{source} has no URL and title columns. Name them with --url-column and --title-column."
        )
    positions = find_columns(header.cells, columns)
    for number, row in enumerate(rows(chain(top[header.line :], lines), header.delimiter), header.line + 1):
        if any(row):
            yield number, Record(*[row[p] if p is not None and p < len(row) else None for p in positions])
