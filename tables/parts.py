"""How a generation is cut into parts, each small enough for one Kafka message."""

import time
from collections.abc import Iterator
from functools import partial
from itertools import chain
from secrets import token_hex

from msgspec import Struct, field, msgpack

from streamnem.core.hashes import Hashes
from streamnem.core.mapper import Mapper
from streamnem.core.rescoring.extractions import PagesOf
from streamnem.core.rescoring.near_misses import NearMisses
from streamnem.core.rescoring.publish import Publication
from streamnem.core.rescoring.rescorer import Outcome
from streamnem.core.results import ClassSummary
from streamnem.core.runs import Numbers
from streamnem.core.settings import Settings
from streamnem.tables.chunks import chunks_of
from streamnem.tables.encoding import number, pack
from streamnem.zstd import zstd

# A part's name is that of a value, then its number among that value's pieces.
Part = tuple[bytes, bytes]

PART_BYTES = 500_000

# Each of these is followed by a class's number.
CHUNK = b"e"  # + chunk number -> Chunk, best first
KEYS = b"k"  # -> the name keys, best first, one a line
RANKS = b"r"  # -> Ranks
VARIANTS = b"v"  # -> by rank, the fingerprint that a name shares with its spelling variants
ACCEPTED = b"a"  # -> the ids of the accepted patterns, as chunks number them
PATTERNS = b"p"  # -> the patterns
REFUSALS = b"n"  # -> by pattern id, the hashes of the names that a refused pattern would add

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
    """Arrays over one class: the scaled scores by rank, and the ranks in the order of their keys."""

    scores: bytes
    by_key: bytes


def generation_parts(
    outcome: Outcome, pages_of: PagesOf, manifest: Manifest, each: Mapper = map
) -> Iterator[Part]:
    """Yield the parts of a generation. When the last is out, `manifest` is complete.

    `each` may use threads.
    """
    manifest.settings, manifest.rounds = outcome.brief.settings, outcome.rounds
    publish = partial(_class_values, outcome, pages_of, NearMisses(outcome, pages_of, each))
    for summary, values in each(publish, range(len(outcome.instances))):
        manifest.classes.append(summary)
        yield from _cut(values, manifest)
    yield from _cut([(WATCH, pack(outcome.watch))], manifest)


def fingerprints(hashes: Hashes) -> Numbers:
    return (hashes >> 48).astype("<u2")


def _cut(values: list[Part], manifest: Manifest) -> Iterator[Part]:
    for name, value in values:
        for piece, at in enumerate(range(0, len(value), PART_BYTES)):
            manifest.parts += 1
            yield name + number(piece, 2), value[at : at + PART_BYTES]


def _class_values(
    outcome: Outcome, pages_of: PagesOf, misses: NearMisses, place: int
) -> tuple[ClassSummary, list[Part]]:
    own, suffix = Publication(outcome, place, pages_of, misses), number(place)
    roster, compressor = own.roster, zstd.ZstdCompressor(level=1)  # Threads would queue for that of `pack`.
    indexes = {
        KEYS: roster.keys.lines(),
        RANKS: Ranks(roster.score.astype("<u2").tobytes(), roster.by_key.astype("<u4").tobytes()),
        VARIANTS: fingerprints(roster.variant_hashes()).tobytes(),
        ACCEPTED: [pattern.id for pattern in own.patterns[: own.summary.patterns]],
        PATTERNS: own.patterns,
        REFUSALS: own.refusals,
    }
    chunks = ((CHUNK + suffix + number(at), chunk) for at, chunk in enumerate(chunks_of(roster)))
    values = chain(chunks, ((name + suffix, value) for name, value in indexes.items()))
    encoded = ((name, msgpack.encode(value)) for name, value in values)
    return own.summary, [(name, compressor.compress(data, compressor.FLUSH_FRAME)) for name, data in encoded]
