"""Bytes from a file or standard input, decompressed, a piece at a time."""

import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import Any

from streamnem.errors import StreamnemError

PIECE_BYTES = 256 * 1024


class PieceStream(io.RawIOBase):
    """Pieces of bytes as a file, for libraries that read one."""

    def __init__(self, pieces: Iterable[bytes]) -> None:
        self._pieces = filter(None, pieces)
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(self._pieces, b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size


def source_name(path: str | Path) -> str:
    return "standard input" if str(path) == "-" else str(path)


def peek(pieces: Iterator[bytes], size: int) -> tuple[bytes, Iterator[bytes]]:
    """Return the first `size` bytes or more, and the pieces from their start."""
    head = b""
    try:
        while len(head) < size:
            head += next(pieces)
    except StopIteration:
        pass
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
    file: io.BufferedIOBase
    damage: tuple[type[Exception], ...]
    if head.startswith(b"\x1f\x8b"):
        from isal import igzip, isal_zlib

        file, damage = igzip.IGzipFile(fileobj=PieceStream(pieces)), (igzip.BadGzipFile, isal_zlib.error)
    elif head.startswith((b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18")):
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd

        file, damage = zstd.ZstdFile(PieceStream(pieces)), (zstd.ZstdError,)
    else:
        yield from pieces
        return
    try:
        yield from iter(lambda: file.read1(PIECE_BYTES), b"")
    except EOFError:
        raise StreamnemError(f"{name} is cut off before its end. Copy or download it again.") from None
    except damage as error:
        raise StreamnemError(f"{name} is damaged ({error}). Copy or download it again.") from None
