"""Reading an export back, to compare or to evaluate it."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from streamnem.core.results import Row
from streamnem.errors import StreamnemError
from streamnem.exports.formats import format_for
from streamnem.exports.writers import FORMULA
from streamnem.feeds.columns import find_column
from streamnem.feeds.rows import find_header, read_rows
from streamnem.feeds.text import open_text

_decode = msgspec.json.Decoder(Row).decode


def read_export(path: str) -> Iterator[Row]:
    """Yield the rows of an export in JSON lines, CSV or Parquet. Text may be compressed."""
    match format_for(path.removesuffix(".gz").removesuffix(".zst")):
        case "jsonl":
            with open_text(path) as lines:
                yield from read_json_lines(lines, path)
        case "csv":
            for number, (label, name, score, seed) in read_table(path, ("class", "name", "score"), ("seed",)):
                cells = {
                    "class": label,
                    "name": name,
                    "score": score.replace(",", "."),
                    "seed": seed or False,
                }
                yield _row(cells, f"{path}:{number}")
        case "parquet":
            yield from (_row(cells, path) for cells in _parquet_rows(path))
        case other:
            raise StreamnemError(
                f"{path} is a {other} export, which has no scores. Export as jsonl, csv or parquet."
            )


def read_json_lines(lines: Iterable[str | bytes], source: str) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                yield _decode(line)
        except msgspec.DecodeError as error:
            raise _not_an_entity(f"{source}:{number}", error) from None


def read_table(
    path: str, needed: tuple[str, ...], optional: tuple[str, ...] = ()
) -> Iterator[tuple[int, list[str]]]:
    """Yield the line number and these cells of each row of a table that a spreadsheet may have saved."""
    with open_text(path) as file:
        lines = list(file)
    header = find_header(lines, lambda cells: all(find_column(cells, [name]) is not None for name in needed))
    if not header:
        raise StreamnemError(
            f"{path} lacks one of the columns {', '.join(needed)}. Keep the header that it came with."
        )
    places = [find_column(header.cells, [name]) for name in needed + optional]
    for number, cells, _ in read_rows(lines[header.line :], header):
        if any(map(str.strip, cells)):
            yield (
                number,
                [
                    _unguarded(cells[at].strip()) if at is not None and at < len(cells) else ""
                    for at in places
                ],
            )


def _unguarded(cell: str) -> str:
    return cell.removeprefix("'") if FORMULA.match(cell) else cell


def _parquet_rows(path: str) -> Iterator[object]:
    from pyarrow import ArrowException
    from pyarrow.parquet import ParquetFile

    try:
        with Path(path).open("rb") as file:
            for batch in ParquetFile(file).iter_batches():
                yield from batch.to_pylist()
    except ArrowException as error:
        raise StreamnemError(f"{path} is not a whole Parquet file ({error}). Export it again.") from None


def _row(cells: object, where: str) -> Row:
    try:
        return msgspec.convert(cells, Row, strict=False)
    except msgspec.ValidationError as error:
        raise _not_an_entity(where, error) from None


def _not_an_entity(where: str, error: Exception) -> StreamnemError:
    return StreamnemError(f"{where} is not an entity ({error}). Give a file that `streamnem entities` wrote.")
