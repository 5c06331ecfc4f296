"""How a generation is cut into parts, each small enough for one Kafka message."""

import time
from collections.abc import Iterator, Sequence
from secrets import token_hex

import numpy as np
from msgspec import Struct, field
from xxhash import xxh3_64_intdigest

from streamnem.core.names import name_key
from streamnem.core.rescoring.publish import Publication
from streamnem.core.results import ClassSummary, Entity
from streamnem.core.settings import Settings
from streamnem.tables.encoding import number, pack

# A part's name is that of a value, then its number among that value's pieces.
Part = tuple[bytes, bytes]

PART_BYTES = 500_000
ENTITIES_A_CHUNK = 128
SCORE_SCALE = 10_000  # Scores have four decimals.

CHUNK = b"e"  # + class number + chunk number -> entities, best first
KEYS = b"k"  # + class number -> the name keys, best first, each between line breaks
RANKS = b"r"  # + class number -> Ranks
PATTERNS = b"p"
REFUSALS = b"n"
WATCH = b"w"


class Manifest(Struct, kw_only=True):
    """The marker that closes a generation.

    `basis` identifies the seeds, feedback and settings that it rests on. `covers` gives, for each
    stream of pages, the position up to which it has taken them in.
    """

    id: str = field(default_factory=lambda: token_hex(8))
    number: int = 0
    at: float = field(default_factory=time.time)
    basis: str = ""
    covers: dict[int, int] = {}
    settings: Settings = Settings()
    rounds: int = 0
    classes: list[ClassSummary] = []
    parts: int = 0


class Ranks(Struct, frozen=True, array_like=True):
    """Arrays over one class: scores and offsets into its keys by rank, and sorted key hashes with their ranks."""

    scores: bytes
    offsets: bytes
    hashes: bytes
    ranks: bytes


def generation_parts(publication: Publication, manifest: Manifest) -> Iterator[Part]:
    """Yield the parts of a generation. When the last is out, `manifest` is complete."""
    for name, value in _values(publication, manifest):
        for piece, at in enumerate(range(0, len(value), PART_BYTES)):
            manifest.parts += 1
            yield name + number(piece, 2), value[at : at + PART_BYTES]


def key_hash(key: bytes) -> int:
    return xxh3_64_intdigest(key)


def _values(publication: Publication, manifest: Manifest) -> Iterator[Part]:
    manifest.settings, manifest.rounds = publication.settings, publication.rounds
    for place in range(publication.classes):
        yield from _class_values(number(place), *publication.of_class(place), manifest)
    yield PATTERNS, pack(publication.patterns)
    yield REFUSALS, pack(publication.refusals)
    yield WATCH, pack(publication.watch)


def _class_values(
    place: bytes, summary: ClassSummary, entities: Sequence[Entity], manifest: Manifest
) -> Iterator[Part]:
    manifest.classes.append(summary)
    for chunk, at in enumerate(range(0, len(entities), ENTITIES_A_CHUNK)):
        yield CHUNK + place + number(chunk), pack(entities[at : at + ENTITIES_A_CHUNK])
    keys = [name_key(entity.name).encode() for entity in entities]
    yield KEYS + place, pack(b"\n".join([b"", *keys, b""]))
    scores = np.array([round(entity.score * SCORE_SCALE) for entity in entities], np.uint16)
    offsets = np.cumsum([0, *(len(key) + 1 for key in keys)], dtype=np.uint32)
    hashes = np.fromiter(map(key_hash, keys), np.uint64, len(keys))
    order = hashes.argsort().astype(np.uint32)
    yield (
        RANKS + place,
        pack(Ranks(scores.tobytes(), offsets.tobytes(), hashes[order].tobytes(), order.tobytes())),
    )
