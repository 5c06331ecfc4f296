"""The lines of the text methods' input files, as plain text or as JSON."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import msgspec

from streamnem.errors import StreamnemError
from streamnem.feeds.limits import LARGE_RECORD, MAX_RECORD_BYTES
from streamnem.feeds.streams import source_name
from streamnem.feeds.text import open_text

Record = TypeVar("Record", bound=msgspec.Struct)

# Arrays and indented objects count too, so that they are refused and not read as prose.
_OPENS_JSON = re.compile(r'\s*(?:\[\s*$|(?:\[\s*)?\{\s*(?:"|$))')


class Line(msgspec.Struct, frozen=True, gc=False):
    """A line without its end. `source` names its file."""

    source: str
    number: int
    text: str

    @property
    def where(self) -> str:
        return f"{self.source}, line {self.number}"

    def opens_json(self) -> bool:
        """Tell whether a file whose first text is this line is meant as JSON."""
        return ".jsonl" in Path(self.source).suffixes or bool(_OPENS_JSON.match(self.text))

    def decode(self, record: type[Record]) -> Record:
        try:
            return msgspec.json.decode(self.text.strip(), type=record, strict=False)
        except msgspec.ValidationError as error:
            raise StreamnemError(
                f"{self.where}: {error}. Write one JSON object a line, with the fields that --help names."
            ) from error
        except (ValueError, RecursionError) as error:
            raise StreamnemError(f"{self.where}: {error}. Write one JSON object a line.") from error


def read_lines(path: str | Path) -> Iterator[Line]:
    """Yield every line of a file or `-`."""
    source = source_name(path)
    with open_text(path) as file:
        for number, text in enumerate(iter(lambda: file.readline(MAX_RECORD_BYTES + 1), ""), 1):
            line = Line(source, number, text.removesuffix("\n"))
            if len(text) > MAX_RECORD_BYTES:
                raise StreamnemError(f"{line.where}: {LARGE_RECORD}. Break it into lines.")
            if "\0" in text:
                raise StreamnemError(f"{line.where}: this is not text. Save it as plain text.")
            yield line


def filled_lines(path: str | Path) -> Iterator[Line]:
    """Yield the lines that are not blank."""
    return (line for line in read_lines(path) if line.text.strip())
