"""Reading one closed generation."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator
from functools import cached_property, lru_cache, partial
from typing import Literal, TypeVar

import numpy as np
from ahocorasick_rs import BytesAhoCorasick
from msgspec import Raw, Struct, msgpack

from streamnem.core.hashes import among, name_hashes
from streamnem.core.names import name_key
from streamnem.core.results import Entity, Pattern
from streamnem.core.watch import Watch
from streamnem.tables import parts
from streamnem.tables.encoding import number, unpack
from streamnem.tables.parts import ENTITIES_A_CHUNK, SCORE_SCALE, Manifest, Ranks
from streamnem.tables.store import Moment

T = TypeVar("T")

CHUNKS_CACHED = 64
FIRST_WINDOW, LAST_WINDOW = 64, 16_384  # How many keys are searched at a time.
_ENTITY = msgpack.Decoder(Entity)


class Change(Struct, frozen=True):
    """An entity that came, whose score changed, or that went."""

    kind: Literal["added", "changed", "withdrawn"]
    entity: Entity


class Values:
    """The stored values of a generation. It refers to no reader, so a snapshot goes with its last one."""

    def __init__(self, moment: Moment, prefix: bytes) -> None:
        self._moment, self._prefix = moment, prefix

    def get(self, name: bytes, kind: type[T]) -> T | None:
        pieces: list[bytes] = []
        while piece := self._moment.get(self._prefix + name + number(len(pieces), 2)):
            pieces.append(piece)
        return unpack(b"".join(pieces), kind) if pieces else None

    def chunk(self, place: bytes, chunk: int) -> list[Raw]:
        return self.get(parts.CHUNK + place + number(chunk), list[Raw]) or []


class Results:
    """A generation. Within a class, entities are ranked by falling score and then by name key."""

    def __init__(self, moment: Moment, prefix: bytes, manifest: Manifest) -> None:
        values = Values(moment, prefix)
        self.value = values.get
        self.manifest = manifest
        self.classes = {
            c.label: ClassResults(values, number(n), c.names) for n, c in enumerate(manifest.classes)
        }

    @cached_property
    def patterns(self) -> dict[str, Pattern]:
        """The patterns by id: every accepted one, and the nearest misses."""
        return {pattern.id: pattern for pattern in self.value(parts.PATTERNS, list[Pattern]) or []}

    @cached_property
    def watch(self) -> Watch:
        return self.value(parts.WATCH, Watch) or Watch()

    def entities(self) -> Iterator[Entity]:
        """Yield every entity, class by class, in constant memory."""
        for own in self.classes.values():
            yield from map(own.entity, range(own.size))

    def lookup(self, name: str) -> list[Entity]:
        """Return the entities of this name, in any class."""
        key = name_key(name)
        return [own.entity(rank) for own in self.classes.values() if (rank := own.rank_of(key)) is not None]

    def refusals(self, name: str) -> list[Pattern]:
        """Return the patterns that would extract this name, had they been accepted."""
        wanted = name_hashes([name_key(name)], self.manifest.settings.aliases)
        refused = self.value(parts.REFUSALS, dict[str, bytes]) or {}
        return [
            self.patterns[p]
            for p, names in refused.items()
            if among(wanted, np.frombuffer(names, np.uint64))[0]
        ]

    def changes(self, earlier: "Results") -> Iterator[Change]:
        """Yield what differs from an earlier generation."""
        for label, own in self.classes.items():
            before = earlier.classes[label].scores_by_hash() if label in earlier.classes else {}
            for rank, key, score in own.rows():
                if before.get(key) != score:
                    yield Change("changed" if key in before else "added", own.entity(rank))
        for label, own in earlier.classes.items():
            now = self.classes[label].scores_by_hash() if label in self.classes else {}
            yield from (
                Change("withdrawn", own.entity(rank)) for rank, key, _ in own.rows() if key not in now
            )


class ClassResults:
    """The entities of one class, by rank. The indexes are loaded when first needed."""

    def __init__(self, values: Values, place: bytes, size: int) -> None:
        self._value, self._place = values.get, place
        self._load_chunk = partial(values.chunk, place)
        self._chunk = lru_cache(CHUNKS_CACHED)(self._load_chunk)
        self.size = size

    def entity(self, rank: int) -> Entity:
        chunk, at = divmod(rank, ENTITIES_A_CHUNK)
        return _ENTITY.decode(self._chunk(chunk)[at])

    def key(self, rank: int) -> str:
        return self._keys[self._offsets[rank] + 1 : self._offsets[rank + 1]].decode()

    def rank_of(self, key: str) -> int | None:
        wanted = parts.key_hash(key.encode(errors="replace"))
        hashes = memoryview(self._ranks.hashes).cast("Q")
        at = bisect_left(hashes, wanted)
        return (
            memoryview(self._ranks.ranks).cast("I")[at] if at < self.size and hashes[at] == wanted else None
        )

    def rank_after(self, score: float, key: str) -> int:
        """Return the first rank that follows this score and key, whether or not they are in this generation."""
        mark = -round(score * SCORE_SCALE), key
        return bisect_right(range(self.size), mark, key=lambda rank: (-self._scores[rank], self.key(rank)))

    def count_from(self, min_score: float) -> int:
        """Return how many entities have at least this score."""
        if min_score <= 0:
            return self.size
        return bisect_right(self._scores, -min_score, key=lambda score: -score / SCORE_SCALE)

    def search(self, text: str, start: int = 0, *, prefix: bool = False) -> Iterator[int]:
        """Yield the ranks, from `start`, of the names that hold `text` or begin with it."""
        needle = b"\n" * prefix + name_key(text).encode(errors="replace")
        # Ten times as fast as `bytes.find`. It finds every match in a window, so windows start small.
        find = BytesAhoCorasick([needle]).find_matches_as_indexes
        offsets, window = self._offsets, FIRST_WINDOW
        while start < self.size:
            base, stop = offsets[start], min(start + window, self.size)
            for _, at, _ in find(memoryview(self._keys)[base : offsets[stop]]):
                if (rank := bisect_right(offsets, base + at) - 1) >= start:
                    yield rank
                    start = rank + 1
            start, window = stop, min(2 * window, LAST_WINDOW)

    def supported_by(self, patterns: Collection[str], start: int = 0) -> Iterator[int]:
        """Yield the ranks, from `start`, of the entities that one of these patterns extracts."""
        if not patterns:
            return
        # Most chunks name none of the patterns, which their bytes show without decoding.
        named = re.compile(b"|".join(re.escape(pattern.encode()) for pattern in patterns)).search
        for first in range(start - start % ENTITIES_A_CHUNK, self.size, ENTITIES_A_CHUNK):
            chunk = self._load_chunk(first // ENTITIES_A_CHUNK)
            if named(b"".join(chunk)):
                for rank, stored in enumerate(chunk, first):
                    if rank >= start and any(s.pattern in patterns for s in _ENTITY.decode(stored).supports):
                        yield rank

    def rows(self) -> Iterator[tuple[int, int, int]]:
        """Yield the rank, the key's hash and the scaled score of each entity, best first."""
        hashes = np.empty(self.size, np.uint64)
        hashes[np.frombuffer(self._ranks.ranks, np.uint32)] = np.frombuffer(self._ranks.hashes, np.uint64)
        return zip(range(self.size), hashes.tolist(), self._scores, strict=True)

    def scores_by_hash(self) -> dict[int, int]:
        return {key: score for _, key, score in self.rows()}

    @cached_property
    def _ranks(self) -> Ranks:
        return self._value(parts.RANKS + self._place, Ranks) or Ranks(b"", b"", b"", b"")

    @cached_property
    def _keys(self) -> bytes:
        return self._value(parts.KEYS + self._place, bytes) or b""

    @cached_property
    def _scores(self) -> "memoryview[int]":
        return memoryview(self._ranks.scores).cast("H")

    @cached_property
    def _offsets(self) -> "memoryview[int]":
        return memoryview(self._ranks.offsets).cast("I")
