"""Telling a feed's format from its first bytes."""

import re
from collections.abc import Iterator

from streamnem.feeds.columns import Columns
from streamnem.feeds.delimited import table_records
from streamnem.feeds.json_arrays import array_records
from streamnem.feeds.json_lines import split_lines
from streamnem.feeds.parts import Lines, Parsed, in_parts
from streamnem.feeds.streams import peek
from streamnem.feeds.text import as_utf8

HEAD_BYTES = 16

_START = rb"(?:\xef\xbb\xbf)?\s*+"
# JSON lines may begin with a few lines of something else: a comment, a log, half a record.
_JSON_LINES = re.compile(_START + rb'(?:\{|(?:[^\n]*+\n){1,5}?\{"[^"])')
_JSON_ACROSS_LINES = re.compile(
    _START + rb'(?:\[\s*+(?:[\[\]{]|$)|\{[^\r\n]*?(?:(?<=[{,])\r?\n\s*+"|\}\r\{))'
)


def feed_parts(pieces: Iterator[bytes], columns: Columns, source: str) -> Iterator[Lines | Parsed]:
    head, pieces = peek(pieces, HEAD_BYTES)
    if head.lstrip().startswith((b"WARC/", b"filedesc:")):
        from streamnem.feeds.archives import archive_records

        return in_parts(archive_records(pieces, head.startswith(b"filedesc:"), source))
    return text_parts(pieces, columns, source)


def text_parts(pieces: Iterator[bytes], columns: Columns, source: str) -> Iterator[Lines | Parsed]:
    head, pieces = peek(as_utf8(pieces), HEAD_BYTES)
    if _JSON_ACROSS_LINES.match(head):
        return in_parts(array_records(pieces, columns, source))
    if _JSON_LINES.match(head):
        return split_lines(pieces)
    return in_parts(table_records(pieces, columns, source))
