"""Values of any size as Kafka records: cut into pieces, and put together again."""

from collections.abc import Iterator
from secrets import token_bytes
from typing import TypeVar

from msgspec import Struct, msgpack

from streamnem.tables.encoding import number, pack, unpack
from streamnem.tables.parts import PART_BYTES

T = TypeVar("T")

# A record's key and value. No value is a tombstone, which makes compaction forget the key.
Record = tuple[bytes | None, bytes | None]

INDEX_BYTES = 4


class Piece(Struct, frozen=True, array_like=True):
    whole: bytes
    count: int
    data: bytes


def pieces(name: bytes, value: object) -> Iterator[Record]:
    """Yield the records that hold `value`. Each has a key of its own, so compaction keeps them all."""
    data, whole = pack(value), token_bytes(8)
    starts = range(0, len(data), PART_BYTES)
    for index, at in enumerate(starts):
        yield (
            name + number(index, INDEX_BYTES),
            msgpack.encode(Piece(whole, len(starts), data[at : at + PART_BYTES])),
        )


def tombstone(name: bytes) -> Record:
    return name + number(0, INDEX_BYTES), None


def name_of(key: bytes) -> bytes:
    return key[:-INDEX_BYTES]


class Assembler:
    """Takes records in the order of their log. A value that lacks a piece is never given out."""

    def __init__(self) -> None:
        self._begun: dict[bytes, list[Piece]] = {}

    def add(self, key: bytes, value: bytes, kind: type[T]) -> T | None:
        """Return the value that this record completes, if any."""
        name, index, piece = (
            name_of(key),
            int.from_bytes(key[-INDEX_BYTES:]),
            msgpack.decode(value, type=Piece),
        )
        if index == 0:
            self._begun[name] = []
        begun = self._begun.get(name)
        if begun is None or index != len(begun) or (begun and begun[0].whole != piece.whole):
            return None
        begun.append(piece)
        if len(begun) < piece.count:
            return None
        return unpack(b"".join(one.data for one in self._begun.pop(name)), kind)
