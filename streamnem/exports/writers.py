"""One function for each export format, from batches of rows to bytes."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import msgspec
from msgspec.structs import astuple

from streamnem.core.names import name_key
from streamnem.core.results import Row

Batches = Iterable[list[Row]]

# Of jieba's 60 million counts, this outweighs any split of a name of three characters or more into
# two known words. A name such as 我的, made of two of the commonest characters, still gives way to them.
JIEBA_FREQUENCY = 2500
JIEBA_PROPER_NOUN = "nz"
ROW_GROUP = 20_000
# A spreadsheet takes a cell that begins with one of these for a formula. The apostrophe is what
# guards such a cell, so it needs a guard too where it would be taken for one.
FORMULA = re.compile(r"'*[=+\-@\t\r＝＋－＠]")

_encoder = msgspec.json.Encoder()


def json_lines(batches: Batches) -> Iterator[bytes]:
    for batch in batches:
        yield _encoder.encode_lines(batch)


def spreadsheet(batches: Batches) -> Iterator[bytes]:
    # Without the byte order mark, Excel reads UTF-8 as the local code page.
    yield csv_lines([Row.__struct_encode_fields__], "utf-8-sig")
    for batch in batches:
        yield csv_lines(_cells(batch))


def names(batches: Batches) -> Iterator[bytes]:
    for batch in batches:
        yield "".join([f"{row.name}\n" for row in batch]).encode()


def spacy_patterns(batches: Batches) -> Iterator[bytes]:
    for batch in batches:
        yield _encoder.encode_lines(
            [{"label": e.label, "pattern": e.name, "id": f"{e.label}:{name_key(e.name)}"} for e in batch]
        )


def jieba_dictionary(batches: Batches) -> Iterator[bytes]:
    for batch in batches:
        yield "".join([f"{e.name} {JIEBA_FREQUENCY} {_jieba_tag(e.label)}\n" for e in batch]).encode()


def parquet(batches: Batches) -> Iterator[bytes]:
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    text, count = pa.string(), pa.int32()
    kinds = [text, text, pa.float64(), count, pa.bool_(), count, count, pa.list_(text), text]
    schema = pa.schema(zip(Row.__struct_encode_fields__, kinds, strict=True))
    sink = io.BytesIO()
    with ParquetWriter(sink, schema, compression="zstd") as writer:
        for rows in _row_groups(batches):
            columns = [[getattr(row, column) for row in rows] for column in Row.__struct_fields__]
            writer.write_table(pa.table(columns, schema=schema))
            yield sink.getvalue()
            sink.seek(0)  # pyarrow counts the file's offsets itself.
            sink.truncate()
    yield sink.getvalue()


def csv_lines(rows: Iterable[Iterable[object]], encoding: str = "utf-8") -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode(encoding)


def _cells(rows: list[Row]) -> Iterator[tuple[object, ...]]:
    labels, names, scores, rounds, seeds, patterns, pages, aliases, urls = zip(
        *map(astuple, rows), strict=True
    )
    numbers = scores, rounds, ["true" if seed else "false" for seed in seeds], patterns, pages
    texts = _as_texts(list(map(" | ".join, aliases))), _as_texts(urls)
    return zip(_as_texts(labels), _as_texts(names), *numbers, *texts, strict=True)


def _as_texts(column: Sequence[str]) -> Iterable[str]:
    return map(as_text, column) if any(map(FORMULA.match, column)) else column


def as_text(cell: str) -> str:
    return f"'{cell}" if FORMULA.match(cell) else cell


@lru_cache(256)
def _jieba_tag(label: str) -> str:
    """jieba takes anything but lower-case letters for part of the word."""
    return re.sub("[^a-z]", "", label.lower()) or JIEBA_PROPER_NOUN


def _row_groups(batches: Batches) -> Iterator[list[Row]]:
    rows: list[Row] = []
    for batch in batches:
        rows += batch
        if len(rows) >= ROW_GROUP:
            yield rows
            rows = []
    if rows:
        yield rows
