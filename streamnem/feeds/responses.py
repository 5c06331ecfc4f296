"""From a stored HTTP response to the title that a browser would show."""

import io
import re
import zlib

import brotli
from lxml.etree import HTMLParser, LxmlError
from w3lib.encoding import html_to_unicode

from streamnem.feeds.limits import LARGE_RECORD, MAX_RECORD_BYTES
from streamnem.feeds.rejects import BadRecord
from streamnem.zstd import zstd

# Each closing tag is sought among the open ones, so their number bounds the time. Browsers stop here too.
MAX_OPEN_TAGS = 512

_TITLE_END = re.compile(r"</title[^<>]{0,80}>", re.IGNORECASE)
_NOT_THE_PAGE = frozenset({"svg", "math", "template"})
_CHUNK_SIZE = re.compile(rb"[0-9a-fA-F]{1,8}[^\n]{0,50}\r\n")


def is_html(content_type: str) -> bool:
    """Whether a browser would take the body for a page, as it may when no type is given."""
    return not content_type or "html" in content_type.lower()


def decoded_body(body: bytes, transfer_encoding: str, content_encoding: str) -> bytes:
    """Undo chunking and compression as far as the body goes."""
    if "chunked" in transfer_encoding.lower() and _CHUNK_SIZE.match(body):
        from warcio.bufferedreaders import ChunkedDataReader

        body = ChunkedDataReader(io.BytesIO(body)).read()
    if content_encoding:
        try:
            body = _decompressed(body, content_encoding.strip().lower())
        except (zlib.error, brotli.error, zstd.ZstdError):
            return body  # Many crawlers store the body decoded, and keep the header.
    if len(body) > MAX_RECORD_BYTES:
        raise BadRecord(LARGE_RECORD)
    return body


def page_title(body: bytes, content_type: str) -> str:
    """Return the page's own title, or "" if it has none or is cut off in it. Nothing after it is parsed."""
    html = html_to_unicode(content_type, body)[1]
    finder = _TitleFinder()
    parser, start = HTMLParser(target=finder, huge_tree=True, encoding="utf-8"), 0
    try:
        for end in _TITLE_END.finditer(html):
            parser.feed(html[start : end.end()].encode(errors="replace"))
            start = end.end()
            if finder.title is not None:
                break
        parser.close()
    except LxmlError:
        pass
    return finder.title or ""


def _decompressed(body: bytes, coding: str) -> bytes:
    limit = MAX_RECORD_BYTES + 1
    if coding == "br":
        decompressor = brotli.Decompressor()
        return bytes(decompressor.process(body, output_buffer_limit=limit)) or body
    if coding == "zstd":
        return bytes(zstd.ZstdDecompressor().decompress(body, limit))
    if coding in ("gzip", "x-gzip", "deflate"):
        # Servers send "deflate" both with a header and without.
        bits = (
            32 + zlib.MAX_WBITS
            if body.startswith((b"\x1f\x8b", b"\x78")) or coding != "deflate"
            else -zlib.MAX_WBITS
        )
        return zlib.decompressobj(bits).decompress(body, limit)
    return body


class _TitleFinder:
    """Receives the parser's events, and keeps the first title that is not part of a drawing or template."""

    def __init__(self) -> None:
        self.title: str | None = None
        self._texts: list[str] | None = None
        self._open = self._foreign = 0

    def start(self, tag: str, attributes: object) -> None:
        self._open += 1
        if self._open > MAX_OPEN_TAGS:
            raise BadRecord(f"HTML nested deeper than {MAX_OPEN_TAGS} levels before the title")
        if tag in _NOT_THE_PAGE:
            self._foreign += 1
        elif tag == "title" and not self._foreign and self.title is None:
            self._texts = []

    def end(self, tag: str) -> None:
        self._open -= 1
        if tag in _NOT_THE_PAGE:
            self._foreign -= 1
        elif self._texts is not None:
            self.title, self._texts = "".join(self._texts), None

    def data(self, text: str) -> None:
        if self._texts is not None:
            self._texts.append(text)

    def close(self) -> None:
        pass
