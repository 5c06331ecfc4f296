"""How values are written: MessagePack, compressed with Zstandard where they are large."""

from typing import TypeVar

import zstandard
from msgspec import msgpack

T = TypeVar("T")

COMPRESSION_LEVEL = 1


def pack(value: object) -> bytes:
    return zstandard.compress(msgpack.encode(value), COMPRESSION_LEVEL)


def unpack(data: bytes, kind: type[T]) -> T:
    return msgpack.decode(zstandard.decompress(data), type=kind)


def number(value: int, size: int = 4) -> bytes:
    """Write a number so that keys sort by it."""
    return value.to_bytes(size, "big")
