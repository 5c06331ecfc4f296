"""Feeds in web archives: WARC, WAT and ARC."""

import io
from collections.abc import Iterable, Iterator

from fastwarc.warc import ArchiveIterator, WarcRecord, WarcRecordType

from streamnem.errors import StreamnemError
from streamnem.feeds.limits import LARGE_RECORD, MAX_RECORD_BYTES, PIECE_BYTES
from streamnem.feeds.records import Record, Unreadable
from streamnem.feeds.rejects import BadRecord, excerpt
from streamnem.feeds.responses import decoded_body, is_html, page_title
from streamnem.feeds.streams import PieceStream, UntilFailure
from streamnem.feeds.wat import described_response

MAX_HEADER_BYTES = 1024 * 1024

_WARC_HEADER = (
    "WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {}\r\nWARC-Date: {}\r\nContent-Length: {}\r\n\r\n"
)


def archive_records(
    pieces: Iterable[bytes], is_arc: bool, source: str
) -> Iterator[tuple[int, Record | Unreadable]]:
    """Yield the responses, each with its number among all the archive's records."""
    readable = UntilFailure(_arc_as_warc(pieces, source) if is_arc else pieces)
    try:
        yield from _warc_records(PieceStream(readable), source)
    except StreamnemError:
        readable.raise_failure()
        raise
    readable.raise_failure()


def _warc_records(stream: PieceStream, source: str) -> Iterator[tuple[int, Record | Unreadable]]:
    number = 1
    try:
        for entry in ArchiveIterator(
            stream, parse_http=False, stream_detect=False, max_header_len=MAX_HEADER_BYTES
        ):
            record = _record(entry)
            if _is_cut_off(entry):
                raise StreamnemError(f"{source} is cut off in record {number}. Copy or download it again.")
            if record:
                yield number, record
            number += 1
    except OSError as error:
        raise StreamnemError(
            f"{source} is damaged at record {number} ({error}). Copy or download it again."
        ) from None


def _is_cut_off(entry: WarcRecord) -> bool:
    entry.consume()
    return not entry.headers.get("Content-Length") or entry.reader.tell() < entry.content_length


def _record(entry: WarcRecord) -> Record | Unreadable | None:
    url = (entry.headers.get("WARC-Target-URI") or "").strip("<>")
    if not url.lower().startswith("http"):
        return None
    try:
        if entry.record_type == WarcRecordType.response:
            return _response(entry, url)
        if entry.record_type == WarcRecordType.metadata and "json" in (
            entry.headers.get("Content-Type") or ""
        ):
            return described_response(_block(entry), url)
    except BadRecord as error:
        return Unreadable(str(error), excerpt(url))
    return None


def _block(entry: WarcRecord) -> bytes:
    if entry.content_length > MAX_RECORD_BYTES:
        raise BadRecord(LARGE_RECORD)
    return entry.reader.read()


def _response(entry: WarcRecord, url: str) -> Record | None:
    entry.is_http = True  # Some writers give no content type for the record.
    try:
        entry.parse_http(auto_decode="none", max_header_len=MAX_HEADER_BYTES, quirks_mode=True)
    except OSError:
        raise BadRecord("not an HTTP response") from None
    headers, time = entry.http_headers, entry.headers.get("WARC-Date")
    if headers.status_code != 200:
        return Record(url, None, headers.status_code or 0, time, headers.get("Location"))
    content_type = headers.get("Content-Type") or ""
    if not is_html(content_type):
        return None
    body = decoded_body(
        _block(entry), headers.get("Transfer-Encoding") or "", headers.get("Content-Encoding") or ""
    )
    title = page_title(body, content_type)
    return Record(url, title, 200, time) if title or content_type else None


def _arc_as_warc(pieces: Iterable[bytes], source: str) -> Iterator[bytes]:
    """FastWARC reads only WARC, so give each ARC record the header of a response."""
    from warcio.exceptions import ArchiveLoadFailed
    from warcio.recordloader import ArcWarcRecordLoader

    stream, loader = io.BufferedReader(PieceStream(pieces)), ArcWarcRecordLoader(arc2warc=False)
    while line := stream.readline(MAX_HEADER_BYTES):
        if line.isspace():
            continue
        # warcio would read the two lines after "filedesc://" however long they were.
        line = line.replace(b"filedesc://", b"filedesc:")
        try:
            entry = loader.parse_record_stream(stream, line, "arc", no_record_parse=True)
        except (ArchiveLoadFailed, ValueError, EOFError):
            raise StreamnemError(f"{source} is cut off or damaged. Copy or download it again.") from None
        url, time = entry.rec_headers.get_header("uri"), entry.rec_headers.get_header("archive-date")
        yield _WARC_HEADER.format(url, time, entry.length).encode()
        while piece := entry.raw_stream.read(PIECE_BYTES):
            yield piece
