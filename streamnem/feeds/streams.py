"""Bytes from a file or standard input, decompressed, a piece at a time."""

import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import Any

from streamnem.errors import StreamnemError

PIECE_BYTES = 256 * 1024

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


def source_name(path: str | Path) -> str:
    return "standard input" if str(path) == "-" else str(path)


def pieces_of(data: bytes) -> Iterator[bytes]:
    return (data[start : start + PIECE_BYTES] for start in range(0, len(data), PIECE_BYTES))


def peek(pieces: Iterator[bytes], size: int) -> tuple[bytes, Iterator[bytes]]:
    """Return the first `size` bytes or more, and the pieces from their start."""
    head = b""
    while len(head) < size and (piece := next(pieces, None)) is not None:
        head += piece
    return head, chain([head], pieces)


def read_pieces(path: str | Path) -> Iterator[bytes]:
    """Yield the content of a file or `-`. Compression is known by its first bytes, whatever the name."""
    name = source_name(path)
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else Path(path).open("rb") as file:
            head, pieces = peek(iter(lambda: file.read1(PIECE_BYTES), b""), 4)  # type: ignore[union-attr]
            yield from _decompressed(head, pieces, name)
    except OSError as error:
        raise StreamnemError(f"Cannot read {name}: {error.strerror}. Check the path.") from error


def _decompressed(head: bytes, pieces: Iterator[bytes], name: str) -> Iterator[bytes]:
    damage: Any
    if head.startswith(b"\x1f\x8b"):
        from isal import igzip, isal_zlib

        file = igzip.IGzipFile(fileobj=PieceStream(pieces))  # type: ignore[no-untyped-call]
        damage = (igzip.BadGzipFile, isal_zlib.error)
    elif head.startswith((b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18")):
        zstd = zstd_module()
        file, damage = zstd.ZstdFile(PieceStream(pieces)), zstd.ZstdError
    elif kind := next((kind for start, kind in _OTHER_FILES.items() if head.startswith(start)), None):
        raise WrongFormat(f"{name} is {kind}.")
    else:
        yield from pieces
        return
    try:
        yield from iter(lambda: file.read1(PIECE_BYTES), b"")
    except EOFError:
        raise StreamnemError(f"{name} is cut off before its end. Copy or download it again.") from None
    except damage as error:
        raise StreamnemError(f"{name} is damaged ({error}). Copy or download it again.") from None


def zstd_module() -> Any:
    return import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
