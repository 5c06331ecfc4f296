"""Feeds in files, folders and standard input, read in chunks."""

import time
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from msgspec import Struct

from streamnem.core.pages import Page
from streamnem.errors import StreamnemError
from streamnem.feeds.columns import USUAL_COLUMNS, Columns
from streamnem.feeds.formats import feed_parts
from streamnem.feeds.json_lines import parse_part
from streamnem.feeds.parts import Lines, Parsed
from streamnem.feeds.records import Unreadable, clean_records
from streamnem.feeds.rejects import Reject, Rejects, excerpt
from streamnem.feeds.streams import WrongFormat, read_pieces, source_name


class Chunk(Struct, frozen=True):
    """Part of a feed that can be pickled, and cleaned in any process."""

    source: str
    entered_ns: int
    columns: Columns
    part: Lines | Parsed


def read_feeds(
    sources: Sequence[str | Path], rejects: Rejects, columns: Columns = USUAL_COLUMNS
) -> Iterator[list[Page]]:
    """Return batches of clean pages from files, folders and `-`. It fails as `read_chunks` does."""
    return _batches(read_chunks(sources, columns), rejects)


def read_chunks(sources: Sequence[str | Path], columns: Columns = USUAL_COLUMNS) -> Iterator[Chunk]:
    """Return chunks for `clean_chunk`.

    A missing file raises `StreamnemError` at once. A file that is cut off or has no usable
    record raises it at the end, once all that can be read from every source has been.
    """
    return _chunks([(source, _files(source)) for source in sources], columns)


def clean_chunk(chunk: Chunk) -> tuple[list[Page], list[Reject]]:
    part = parse_part(chunk.part, chunk.columns)
    rejected: list[Reject] = []
    rejects = Rejects(rejected.append)
    return clean_records(part.records, part.lines, count(chunk.entered_ns), chunk.source, rejects), rejected


def _batches(chunks: Iterator[Chunk], rejects: Rejects) -> Iterator[list[Page]]:
    for chunk in chunks:
        pages, rejected = clean_chunk(chunk)
        for reject in rejected:
            rejects.add(reject)
        if pages:
            yield pages


def _files(source: str | Path) -> list[str | Path]:
    path = Path(source)
    if str(source) != "-" and not path.exists():
        advice = "Download it first." if "://" in str(source) else "Check the path."
        raise StreamnemError(f"Cannot read {excerpt(str(source))}: there is no such file or folder. {advice}")
    if str(source) == "-" or not path.is_dir():
        return [source]
    inside = (file for file in path.rglob("*") if file.is_file())
    shown = sorted(f for f in inside if not any(name.startswith(".") for name in f.relative_to(path).parts))
    if not shown:
        raise StreamnemError(f"The folder {source} has no files. Give a feed, or a folder of feeds.")
    return list(shown)


def _chunks(sources: list[tuple[str | Path, list[str | Path]]], columns: Columns) -> Iterator[Chunk]:
    failures: list[StreamnemError] = []
    entered_ns = 0
    for source, files in sources:
        search, failed_before = _SearchForAPage(), len(failures)
        for name, part in _parts(files, files != [source], columns, failures):
            entered_ns = max(entered_ns, time.time_ns())
            chunk = Chunk(name, entered_ns, columns, part)
            search.look_in(chunk)
            yield chunk
            # Past any position in this chunk, even if the clock stands still or is set back.
            entered_ns += len(part.data if isinstance(part, Lines) else part.records)
        if not search.found and len(failures) == failed_before:
            failures.append(search.failure(source_name(source)))
    if failures:
        others = f" Other files that failed: {len(failures) - 1}." if failures[1:] else ""
        raise StreamnemError(f"{failures[0]}{others}")


def _parts(
    files: list[str | Path], in_folder: bool, columns: Columns, failures: list[StreamnemError]
) -> Iterator[tuple[str, Lines | Parsed]]:
    for file in files:
        name = source_name(file)
        try:
            for part in feed_parts(read_pieces(file), columns, name):
                yield name, part
        except StreamnemError as failure:
            if in_folder and isinstance(failure, WrongFormat):
                yield name, Parsed([Unreadable("file that is not a feed", excerpt(str(failure)))], [1])
            else:
                failures.append(failure)


class _SearchForAPage:
    """Cleans a source's first chunks, so that the reader knows whether any record is usable."""

    def __init__(self) -> None:
        self.found = False
        self._rejects = Rejects()

    def look_in(self, chunk: Chunk) -> None:
        self.found = self.found or any(_batches(iter([chunk]), self._rejects))

    def failure(self, source: str) -> StreamnemError:
        if not self._rejects.total:
            return StreamnemError(f"{source} has no usable record: none is a fetched page. Check the crawl.")
        first = self._rejects.first[self._rejects.counts.most_common(1)[0][0]]
        advice = {
            "no URL": "Name its key with --url-column.",
            "no title": "If the titles are under another key, name it with --title-column.",
        }.get(first.reason, "Check that it is a feed of URLs and titles.")
        return StreamnemError(
            f"{source} has no usable record: {first.reason}, first at {first.source}:{first.line}. {advice}"
        )
