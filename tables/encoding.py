"""How values are written: MessagePack, compressed with Zstandard where they are large."""

from typing import TypeVar

from msgspec import msgpack

from streamnem.zstd import zstd

T = TypeVar("T")

# Most values are small, and making a compressor costs as much as using it. Each call holds its lock.
_compressor, _quick_compressor = zstd.ZstdCompressor(level=1), zstd.ZstdCompressor(level=-1)


def pack(value: object, *, quickly: bool = False) -> bytes:
    """`quickly` takes a little less time, and more space."""
    compressor = _quick_compressor if quickly else _compressor
    return compressor.compress(msgpack.encode(value), zstd.ZstdCompressor.FLUSH_FRAME)


def unpack(data: bytes, kind: type[T]) -> T:
    return msgpack.decode(zstd.decompress(data), type=kind)


def number(value: int, size: int = 4) -> bytes:
    """Write a number so that keys sort by it."""
    return value.to_bytes(size, "big")
