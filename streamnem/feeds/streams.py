"""Bytes from a file or standard input, decompressed, a piece at a time."""

import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from streamnem.errors import StreamnemError
from streamnem.feeds.compression import decompressed
from streamnem.feeds.limits import PIECE_BYTES

Text = TypeVar("Text", str, bytes)

_OTHER_FILES = {
    b"PK\x03\x04": "an Excel workbook or a zip archive. Save it as CSV, or unpack it",
    b"\xd0\xcf\x11\xe0": "an Excel or Word file. Save it as CSV",
    b"PAR1": "a Parquet file. Export it as JSON lines or CSV",
    b"BZh9": "compressed with bzip2. Unpack it, or use gzip or zstd",
    b"\xfd7zX": "compressed with xz. Unpack it, or use gzip or zstd",
}


class WrongFormat(StreamnemError):
    """The file is whole, and is not of a kind that can be read."""


class PieceStream(io.RawIOBase):
    """Pieces of bytes as a file, for libraries that read one."""

    def __init__(self, pieces: Iterable[bytes]) -> None:
        self._pieces = filter(None, pieces)
        self._rest = memoryview(b"")
        self._position = 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(self._pieces, b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        self._position += size
        return size


class UntilFailure:
    """Pieces that end where reading them fails, for a parser that would lose what it has read ahead."""

    def __init__(self, pieces: Iterable[bytes]) -> None:
        self._pieces = pieces
        self._failure: Exception | None = None

    def __iter__(self) -> Iterator[bytes]:
        try:
            yield from self._pieces
        except StreamnemError as failure:
            self._failure = failure

    def raise_failure(self) -> None:
        if self._failure:
            raise self._failure


def source_name(path: str | Path) -> str:
    return "standard input" if str(path) == "-" else str(path)


def pieces_of(data: bytes) -> Iterator[bytes]:
    return (data[start : start + PIECE_BYTES] for start in range(0, len(data), PIECE_BYTES))


def read_ahead(
    items: Iterator[Text], size: int, number: int = sys.maxsize
) -> tuple[list[Text], Iterator[Text]]:
    """Return the first items, until they reach `size` in all or `number`, and all the items from their start.

    A failure met on the way is put off until its turn, so that nothing before it is lost.
    """
    first: list[Text] = []
    try:
        while size > 0 and len(first) < number and (item := next(items, None)) is not None:
            first.append(item)
            size -= len(item)
    except StreamnemError as failure:
        if not any(first):
            raise
        return first, _failing_after(first, failure)
    return first, chain(first, items)


def _failing_after(items: list[Text], failure: StreamnemError) -> Iterator[Text]:
    yield from items
    raise failure


def peek(pieces: Iterator[bytes], size: int) -> tuple[bytes, Iterator[bytes]]:
    """Return the first `size` bytes or more, and the pieces from their start."""
    first, pieces = read_ahead(pieces, size)
    return b"".join(first), pieces


def read_pieces(path: str | Path) -> Iterator[bytes]:
    """Yield the content of a file or `-`. Compression is known by its first bytes, whatever the name."""
    name = source_name(path)
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else Path(path).open("rb") as file:
            head, pieces = peek(iter(lambda: file.read1(PIECE_BYTES), b""), 4)  # type: ignore[union-attr]
            if kind := next((kind for start, kind in _OTHER_FILES.items() if head.startswith(start)), None):
                raise WrongFormat(f"{name} is {kind}.")
            yield from decompressed(head, pieces, name)
    except OSError as error:
        raise StreamnemError(f"Cannot read {name}: {error.strerror}. Check the path.") from error
