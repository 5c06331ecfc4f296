"""The rows of a CSV or TSV text, as spreadsheets write them and as people type them."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from streamnem.feeds.limits import MAX_RECORD_BYTES

DELIMITERS = ",\t;|，"
LINES_ABOVE_HEADER = 50
LONGEST_HEADER = 100_000


@dataclass(frozen=True)
class Header:
    """`line` counts from 1, and is 0 for a table that has no header."""

    line: int
    delimiter: str
    cells: tuple[str, ...]


def find_header(lines: Sequence[str], is_header: Callable[[tuple[str, ...]], bool]) -> Header | None:
    """Return the first line that some delimiter splits into a header. Titles and notes may be above it."""
    for number, line in enumerate(lines[:LINES_ABOVE_HEADER], 1):
        for delimiter in DELIMITERS:
            if is_header(cells := tuple(split_line(line[:LONGEST_HEADER], delimiter))):
                return Header(number, delimiter, cells)
    return None


def read_rows(lines: Iterable[str], header: Header) -> Iterator[tuple[int, list[str], str]]:
    """Yield the line number, cells and text of each row in `lines`, which are those below the header."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_BYTES))
    taken = _TakenLines(lines)
    reader = csv.reader(taken, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    number = header.line + 1
    while True:
        try:
            yield number, next(reader), "".join(taken.lines)
        except StopIteration:
            return
        except csv.Error:
            # A quotation mark that is part of a name must not swallow the rows below it.
            for offset, line in enumerate(taken.lines):
                yield number + offset, split_line(line, header.delimiter), line
        number += len(taken.lines)
        taken.lines, taken.size = [], 0


def split_line(line: str, delimiter: str) -> list[str]:
    """Split one line, taking quotation marks as quoting only where they enclose a whole cell."""
    if len(line) > MAX_RECORD_BYTES:
        return []
    end = re.escape(delimiter)
    cells = re.findall(rf' *+"((?:[^"]++|"")*+)" *+{end}|([^{end}]*+){end}', line.rstrip("\n") + delimiter)
    return [quoted.replace('""', '"') or bare for quoted, bare in cells]


def rest_of_line(text: str, header: Header) -> str | None:
    """Return the last column of a row that has too many cells, if that column was typed without quoting."""
    *before, rest = text.rstrip("\n").split(header.delimiter, len(header.cells) - 1)
    return None if any('"' in cell for cell in before) or rest.lstrip().startswith('"') else rest


class _TakenLines:
    """Gives the CSV reader its lines, and remembers those of the current row."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._source = iter(lines)
        self.lines: list[str] = []
        self.size = 0

    def __iter__(self) -> "_TakenLines":
        return self

    def __next__(self) -> str:
        line = next(self._source)
        self.lines.append(line)
        self.size += len(line)
        if self.size > MAX_RECORD_BYTES:
            raise csv.Error
        return line
