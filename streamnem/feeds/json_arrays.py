"""JSON arrays, and objects indented over many lines, read a record at a time."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator

from streamnem.errors import StreamnemError
from streamnem.feeds.columns import Columns
from streamnem.feeds.json_lines import NOT_JSON, record_of_json
from streamnem.feeds.limits import DEEP_JSON, LARGE_RECORD, MAX_RECORD_BYTES
from streamnem.feeds.records import Record, Unreadable
from streamnem.feeds.rejects import excerpt
from streamnem.feeds.streams import UntilFailure
from streamnem.feeds.text import unreadable_because

_decoder = json.JSONDecoder()
_BETWEEN = re.compile(r"[\s,\ufeff]*")
# Where to go on after a record that cannot be read.
_NEXT_RECORD = re.compile(r"[}\n][ \t\r,]{0,80}(?=\{)")


class _Window:
    """The text from the current record on, as far as it has been read."""

    def __init__(self, pieces: Iterable[bytes]) -> None:
        self._texts = codecs.iterdecode(pieces, "utf-8", "surrogateescape")
        self.text, self.position, self.line = "", 0, 1
        self.last_character = ""

    def advance(self, position: int) -> None:
        self.line += self.text.count("\n", self.position, position)
        self.position = position

    def widen(self) -> bool:
        """Double what is held, so that a long record is parsed only a few times. False at the end."""
        held = [self.text[self.position :]]
        wanted = len(held[0])
        for text in self._texts:
            held.append(text)
            self.last_character = text.rstrip()[-1:] or self.last_character
            if (wanted := wanted - len(text)) < 0:
                break
        self.text, self.position = "".join(held), 0
        return len(held) > 1

    def next_character(self) -> str:
        while True:
            self.advance(_BETWEEN.match(self.text, self.position).end())  # type: ignore[union-attr]
            if self.position < len(self.text) or not self.widen():
                return self.text[self.position : self.position + 1]

    def skip_record(self, start: int) -> None:
        """Move to the next record after `start`, or to the end."""
        while not (found := _NEXT_RECORD.search(self.text, start)):
            self.advance(max(start, len(self.text) - 100))
            start = 0
            if not self.widen():
                self.advance(len(self.text))
                return
        self.advance(found.end())


def array_records(
    pieces: Iterable[bytes], columns: Columns, source: str
) -> Iterator[tuple[int, Record | Unreadable]]:
    """Yield each record with its line. Arrays may follow each other, as when Scrapy appends to a file."""
    readable = UntilFailure(pieces)
    window, is_open = _Window(readable), False
    while character := window.next_character():
        if character == "]" or (character == "[" and not is_open):
            is_open = character == "["
            window.advance(window.position + 1)
        else:
            yield window.line, _next_record(window, columns)
    readable.raise_failure()
    if is_open and window.last_character != "]":
        raise StreamnemError(f"{source} is cut off: its JSON array has no end. Export or copy it again.")


def _next_record(window: _Window, columns: Columns) -> Record | Unreadable:
    while True:
        text, start = window.text, window.position
        try:
            value, end = _decoder.raw_decode(text, start)
        except RecursionError:
            return _skip(window, DEEP_JSON, start)
        except ValueError as error:
            stop = getattr(error, "pos", start)
            # No token spans lines, so more text cannot mend an error on a finished line.
            if text.find("\n", stop) >= 0:
                return _skip(window, NOT_JSON, max(start, text.rfind("\n", start, stop)))
            if len(text) - start > MAX_RECORD_BYTES:
                return _skip(window, LARGE_RECORD, stop)
            if not window.widen():
                return _skip(window, NOT_JSON, stop - start)
        else:
            window.advance(end)
            return _record(value, text[start:end], columns)


def _record(value: object, text: str, columns: Columns) -> Record | Unreadable:
    if reason := unreadable_because(text):
        return Unreadable(reason, excerpt(text))
    return record_of_json(value, columns, text.count("[") + text.count("{"))


def _skip(window: _Window, reason: str, search_from: int) -> Unreadable:
    start = window.position
    unreadable = Unreadable(reason, excerpt(window.text[start : start + 10_000].partition("\n")[0]))
    window.skip_record(search_from)
    return unreadable
