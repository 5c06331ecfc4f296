"""Text files, in whatever encoding they were saved."""

import codecs
import io
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TextIO

from streamnem.feeds.streams import PieceStream, read_pieces


def open_text(path: str | Path) -> TextIO:
    """Open a file or `-`, plain or compressed, as text whose lines end in `\\n`."""
    stream = io.BufferedReader(PieceStream(as_utf8(read_pieces(path))))
    stream.peek()  # A missing file fails here, as it does with `open`.
    return io.TextIOWrapper(stream, encoding="utf-8-sig", errors="replace")


def read_text(path: str | Path) -> str:
    with open_text(path) as file:
        return file.read()


def as_utf8(pieces: Iterator[bytes]) -> Iterator[bytes]:
    """Pass ASCII through, and let the first piece that is not ASCII decide the encoding."""
    for piece in pieces:
        if piece.isascii() and b"\0" not in piece:
            yield piece
            continue
        encoding = _encoding_of(piece)
        rest = chain([piece], pieces)
        yield from (
            rest if encoding == "utf-8" else map(str.encode, codecs.iterdecode(rest, encoding, "replace"))
        )


def _encoding_of(sample: bytes) -> str:
    try:
        if "\0" not in codecs.utf_8_decode(sample)[0]:
            return "utf-8"
    except UnicodeDecodeError:
        pass
    import chardet

    return chardet.detect(sample)["encoding"] or "utf-8"
