"""JSON lines: cut into parts without parsing, and parsed a part at a time."""

import json
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

import msgspec
import numpy as np

from streamnem.feeds.columns import USUAL_COLUMNS, Columns
from streamnem.feeds.limits import DEEP_JSON, LARGE_RECORD, MAX_NESTING, MAX_RECORD_BYTES
from streamnem.feeds.parts import Lines, Parsed
from streamnem.feeds.records import Record, Unreadable, record_of
from streamnem.feeds.rejects import excerpt
from streamnem.feeds.text import NOT_UTF8

NOT_JSON = "not valid JSON"


class _PublicRecord(Record, forbid_unknown_fields=True, gc=False):
    """A record with only the documented keys, which needs no search for its columns."""

    url: str
    title: str | None = None
    status: int | None = None
    fetched_at: str | int | float | None = None
    location: str | None = None


_public = msgspec.json.Decoder(_PublicRecord)
_any = msgspec.json.Decoder()


def split_lines(pieces: Iterable[bytes]) -> Iterator[Lines | Parsed]:
    """Cut pieces, each far smaller than the limit, at line ends. A line past the limit is not held."""
    line, begun, skipping = 1, bytearray(), False
    for piece in pieces:
        first_end = piece.find(b"\n")
        if not skipping and len(begun) + (len(piece) if first_end < 0 else first_end) > MAX_RECORD_BYTES:
            yield Parsed([Unreadable(LARGE_RECORD, excerpt(bytes(begun) or piece))], [line])
            begun, skipping = bytearray(), True
        if first_end < 0:
            begun += b"" if skipping else piece
            continue
        last_end = piece.rfind(b"\n") + 1
        data = bytes(begun) + piece[first_end if skipping else 0 : last_end]
        yield Lines(data, line)
        line, begun, skipping = line + _line_ends(data), bytearray(piece[last_end:]), False
    if begun:
        yield Lines(bytes(begun), line)


def parse_part(part: Lines | Parsed, columns: Columns) -> Parsed:
    if isinstance(part, Parsed):
        return part
    data = part.data.removeprefix(BOM_UTF8).rstrip()
    lines = range(part.first_line, part.first_line + _line_ends(data) + 1)
    if columns == USUAL_COLUMNS:
        try:
            if len(public := _public.decode_lines(data)) == len(lines):
                return Parsed(public, lines)
        except (msgspec.DecodeError, UnicodeDecodeError):
            pass
    records, numbers = [], []
    for number, line in zip(lines, data.split(b"\n"), strict=True):
        if line and not line.isspace():
            records.append(_parse_line(line, columns))
            numbers.append(number)
    return Parsed(records, numbers)


def parse_objects(messages: Sequence[bytes]) -> list[Record | Unreadable | None]:
    """Return the record of each message that is exactly one JSON object in UTF-8, and `None` for others."""
    try:
        return list(map(_public.decode, messages))
    except (msgspec.DecodeError, UnicodeDecodeError):
        return [_parse_object(data) for data in messages]


def _parse_object(data: bytes) -> Record | Unreadable | None:
    try:
        return _public.decode(data)
    except msgspec.ValidationError:
        with suppress(msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            if len(data) <= MAX_RECORD_BYTES and isinstance(value := _any.decode(data), dict):
                return record_of_json(value, USUAL_COLUMNS, data.count(b"[") + data.count(b"{"))
    except (msgspec.DecodeError, UnicodeDecodeError):
        pass
    return None


def record_of_json(value: object, columns: Columns, brackets: int) -> Record | Unreadable:
    """Return the record of a JSON value whose text has so many opening brackets."""
    if brackets > MAX_NESTING and _too_deep(value):
        return Unreadable(DEEP_JSON)
    if not isinstance(value, dict):
        return Unreadable("not a JSON object", excerpt(str(value)))
    return record_of(value, columns)


def _line_ends(data: bytes) -> int:
    """`bytes.count` would take half as long as parsing the lines."""
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))


def _parse_line(line: bytes, columns: Columns) -> Record | Unreadable:
    try:
        value = _decode(line)
    except RecursionError:
        return Unreadable(DEEP_JSON, excerpt(line))
    except UnicodeDecodeError:
        return Unreadable(NOT_UTF8, excerpt(line))
    except ValueError:
        return Unreadable(NOT_JSON, excerpt(line))
    return record_of_json(value, columns, line.count(b"[") + line.count(b"{"))


def _decode(line: bytes) -> object:
    try:
        return _any.decode(line)
    except msgspec.DecodeError:
        # Python's own writer emits NaN and lone surrogates, which only its own reader takes.
        return json.loads(line.decode("utf-8-sig").rstrip().removesuffix(","), strict=False)


def _too_deep(value: object) -> bool:
    level = [value]
    for _ in range(MAX_NESTING):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
        ]
    return any(isinstance(child, dict | list) for child in level)
