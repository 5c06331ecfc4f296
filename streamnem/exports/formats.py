"""The table of export formats."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Literal

from streamnem.core.results import Row
from streamnem.errors import StreamnemError
from streamnem.exports import writers

Format = Literal["jsonl", "csv", "txt", "parquet", "spacy", "jieba", "ik"]

BATCH = 1000
TEXT = "text/plain; charset=utf-8"
JSON_LINES = "application/x-ndjson"


@dataclass(frozen=True)
class Exporter:
    write: Callable[[writers.Batches], Iterator[bytes]]
    media_type: str
    suffix: str


FORMATS: dict[Format, Exporter] = {
    "jsonl": Exporter(writers.json_lines, JSON_LINES, ".jsonl"),
    "csv": Exporter(writers.spreadsheet, "text/csv; charset=utf-8", ".csv"),
    "txt": Exporter(writers.names, TEXT, ".txt"),
    "parquet": Exporter(writers.parquet, "application/vnd.apache.parquet", ".parquet"),
    "spacy": Exporter(writers.spacy_patterns, JSON_LINES, ".spacy.jsonl"),
    "jieba": Exporter(writers.jieba_dictionary, TEXT, ".dict"),
    "ik": Exporter(writers.names, TEXT, ".dic"),
}


def export(rows: Iterable[Row], format: Format) -> Iterator[bytes]:
    """Return the pieces of a file of these rows, in constant memory."""
    remaining = iter(rows)
    return FORMATS[_installed(format)].write(iter(lambda: list(islice(remaining, BATCH)), []))


def format_for(path: str | Path) -> Format:
    """Return the format that a file's name asks for. Standard output, `-`, takes JSON lines."""
    name = Path(path).name.lower()
    if name.endswith(".ndjson") or str(path) in ("-", "/dev/stdout", "/dev/null"):
        return "jsonl"
    fitting = [format for format, exporter in FORMATS.items() if name.endswith(exporter.suffix)]
    if not fitting:
        suffixes = ", ".join(exporter.suffix for exporter in FORMATS.values())
        raise StreamnemError(f"Cannot tell a format from the name {path}. End it with one of {suffixes}.")
    return _installed(max(fitting, key=lambda format: len(FORMATS[format].suffix)))


def _installed(format: Format) -> Format:
    if format == "parquet" and not find_spec("pyarrow"):
        raise StreamnemError(
            "Parquet needs pyarrow. Install it with: pip install '.[parquet]', in a clone of streamnem"
        )
    return format
