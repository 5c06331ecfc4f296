"""Input: every format and every way in, read and cleaned by one path."""

from streamnem.feeds.columns import Columns
from streamnem.feeds.files import Chunk, clean_chunk, read_chunks, read_feeds
from streamnem.feeds.messages import read_message, read_messages, read_records, write_pages
from streamnem.feeds.rejects import Reject, Rejects

__all__ = [
    "Chunk",
    "Columns",
    "Reject",
    "Rejects",
    "clean_chunk",
    "read_chunks",
    "read_feeds",
    "read_message",
    "read_messages",
    "read_records",
    "write_pages",
]
