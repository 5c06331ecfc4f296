"""Text files, in whatever encoding they were saved."""

import codecs
import io
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TextIO

from streamnem.feeds.limits import LARGE_RECORD, MAX_RECORD_BYTES, PIECE_BYTES
from streamnem.feeds.streams import PieceStream, peek, read_pieces

NOT_UTF8 = "not valid UTF-8"

_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# What Windows and spreadsheets write. Among all encodings, a few names are too little to choose by.
_ENCODINGS = (
    *("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("gb18030", "big5hkscs", "cp932", "cp1251", "cp1252"),
)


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
    for number, piece in enumerate(pieces):
        if piece.isascii() and (number or b"\0" not in piece[:4]):
            yield piece
            continue
        # A piece may end in the middle of a character.
        sample, rest = peek(chain([piece], pieces), len(piece) + (piece[-1] >= 0x80))
        encoding = _encoding_of(sample)
        if encoding == "utf-8":
            yield from rest
        else:
            yield from map(str.encode, codecs.iterdecode(rest, encoding, "replace"))
        return


def unreadable_because(record: str) -> str | None:
    """Say what is wrong with a record that was decoded with `surrogateescape`, if anything."""
    try:
        return LARGE_RECORD if len(record.encode()) > MAX_RECORD_BYTES else None
    except UnicodeEncodeError:
        return NOT_UTF8


def _encoding_of(sample: bytes) -> str:
    text = codecs.utf_8_decode(sample, "replace", len(sample) < PIECE_BYTES)[0]
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    damaged = text.count("\ufffd") - sample.count("\ufffd".encode())
    # One damaged line must not garble all the others.
    if b"\0" not in sample[:4] and damaged * 3 <= beyond_ascii and sample[:2] not in _UTF16_MARKS:
        return "utf-8"
    import chardet

    found = chardet.detect(sample, max_bytes=len(sample), include_encodings=_ENCODINGS, compat_names=False)
    return found["encoding"] or "utf-8"
