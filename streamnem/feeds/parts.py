"""Parts of a feed, as the readers of its formats hand them over."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from streamnem.errors import StreamnemError
from streamnem.feeds.records import Record, Unreadable

RECORDS_A_CHUNK = 2000


class Lines(Struct, frozen=True):
    """Whole JSON lines, not yet parsed."""

    data: bytes
    first_line: int


class Parsed(Struct, frozen=True):
    """Records, and the line on which each begins."""

    records: Sequence[Record | Unreadable]
    lines: Sequence[int]


def in_parts(numbered: Iterable[tuple[int, Record | Unreadable]]) -> Iterator[Parsed]:
    """Gather records into parts. Those read before a failure come before it."""
    records: list[Record | Unreadable] = []
    lines: list[int] = []
    try:
        for line, record in numbered:
            records.append(record)
            lines.append(line)
            if len(lines) == RECORDS_A_CHUNK:
                yield Parsed(records, lines)
                records, lines = [], []
    except StreamnemError:
        yield Parsed(records, lines)
        raise
    yield Parsed(records, lines)
