"""WAT: the JSON that Common Crawl publishes about each record of a WARC file."""

from typing import Any

import msgspec

from streamnem.feeds.json_lines import NOT_JSON
from streamnem.feeds.limits import DEEP_JSON
from streamnem.feeds.records import Record
from streamnem.feeds.rejects import BadRecord


class _Head(msgspec.Struct, frozen=True, rename="pascal"):
    title: str | None = None


class _Html(msgspec.Struct, frozen=True, rename="pascal"):
    head: _Head = _Head()


class _Response(msgspec.Struct, frozen=True):
    message: dict[str, Any] = msgspec.field(name="Response-Message")
    headers: dict[str, Any] = msgspec.field(name="Headers", default_factory=dict)
    html: _Html | None = msgspec.field(name="HTML-Metadata", default=None)


class _Payload(msgspec.Struct, frozen=True):
    response: _Response | None = msgspec.field(name="HTTP-Response-Metadata", default=None)


class _Envelope(msgspec.Struct, frozen=True):
    payload: _Payload = msgspec.field(name="Payload-Metadata")
    header: dict[str, Any] = msgspec.field(name="WARC-Header-Metadata", default_factory=dict)


class _Wat(msgspec.Struct, frozen=True, rename="pascal"):
    envelope: _Envelope


_wat = msgspec.json.Decoder(_Wat)


def described_response(block: bytes, url: str) -> Record | None:
    """Return the response that a WAT record describes."""
    try:
        envelope = _wat.decode(block.decode(errors="replace")).envelope
    except RecursionError:
        raise BadRecord(DEEP_JSON) from None
    except msgspec.ValidationError:  # Other writers keep other JSON in their metadata records.
        return None
    except msgspec.DecodeError:
        raise BadRecord(NOT_JSON) from None
    if envelope.header.get("WARC-Type", "response") != "response" or not (
        response := envelope.payload.response
    ):
        return None
    status = response.message.get("Status")
    if str(status) == "200" and not response.html:
        return None
    title = response.html.head.title if response.html else None
    location = response.headers.get("Location") or response.headers.get("location")
    return Record(url, title, status, envelope.header.get("WARC-Date"), location)
