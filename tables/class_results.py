"""Reading one class of a closed generation."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property, lru_cache, partial
from itertools import groupby
from typing import TypeVar

import numpy as np
from ahocorasick_rs import BytesAhoCorasick

from streamnem.core.hashes import Hashes
from streamnem.core.names import name_key
from streamnem.core.results import SCORE_SCALE, ClassSummary, Entity, Pattern, Row
from streamnem.core.runs import Numbers
from streamnem.core.texts import Texts, line_bounds
from streamnem.tables import parts
from streamnem.tables.chunks import ENTITIES_A_CHUNK, Chunk, ChunkReader
from streamnem.tables.encoding import number, unpack
from streamnem.tables.store import Moment

T = TypeVar("T")

CHUNKS_CACHED = 64
FIRST_WINDOW, LAST_WINDOW = 64, 16_384  # How many keys are searched at a time.
AFTER_EVERY_KEY = "\U0010ffff" * 2


class Values:
    """The stored values of a generation. It refers to no reader, so a snapshot goes with its last one."""

    def __init__(self, moment: Moment, prefix: bytes) -> None:
        self._moment, self._prefix = moment, prefix

    def get(self, name: bytes, kind: type[T]) -> T:
        pieces: list[bytes] = []
        while not pieces or len(pieces[-1]) == parts.PART_BYTES:
            pieces.append(self._moment.get(self._prefix + name + number(len(pieces), 2)) or b"")
        return unpack(b"".join(pieces), kind)


class ClassResults:
    """The entities of one class, by rank. The indexes are loaded when first needed."""

    def __init__(self, values: Values, place: bytes, summary: ClassSummary) -> None:
        self._values, self._place, self.size = values, place, summary.names
        self._accepted = accepted = lru_cache(partial(values.get, parts.ACCEPTED + place, list[str]))

        def load_chunk(at: int) -> ChunkReader:
            return ChunkReader(values.get(parts.CHUNK + place + number(at), Chunk), summary.label, accepted())

        self._chunk = lru_cache(CHUNKS_CACHED)(load_chunk)

    def entity(self, rank: int) -> Entity:
        chunk, at = divmod(rank, ENTITIES_A_CHUNK)
        return self._chunk(chunk).entities(at, at + 1)[0]

    def entities(self, ranks: Iterable[int]) -> Iterator[Entity]:
        """Yield the entities of rising ranks. It reads a chunk ahead."""
        return self._read(ranks, ChunkReader.entities)

    def rows(self, ranks: Iterable[int]) -> Iterator[Row]:
        return self._read(ranks, ChunkReader.rows)

    def patterns(self) -> list[Pattern]:
        return self._values.get(parts.PATTERNS + self._place, list[Pattern])

    def refusals(self) -> dict[str, bytes]:
        return self._values.get(parts.REFUSALS + self._place, dict[str, bytes])

    def key(self, rank: int) -> str:
        return self._key(rank).decode()

    def rank_of(self, key: str) -> int | None:
        at = self._place_of(wanted := key.encode(errors="replace"))
        return self._by_key[at] if at < self.size and self._key(self._by_key[at]) == wanted else None

    def rank_after(self, score: float, key: str) -> int:
        """Return the first rank that follows this score and key, whether or not they are in this generation."""
        mark = -round(score * SCORE_SCALE), key
        return bisect_right(range(self.size), mark, key=lambda rank: (-self.scores[rank], self.key(rank)))

    def count_from(self, min_score: float) -> int:
        """Return how many entities have at least this score."""
        if min_score <= 0:
            return self.size
        return bisect_right(self.scores, -min_score, key=lambda score: -score / SCORE_SCALE)

    def starting_with(self, prefix: str, start: int = 0) -> Iterator[int]:
        """Return the ranks, from `start`, of the keys that begin so."""
        first, stop = (
            self._place_of(key.encode(errors="replace")) for key in (prefix, prefix + AFTER_EVERY_KEY)
        )
        ranks = np.sort(self._by_key[first:stop])
        return iter(ranks[ranks >= start].data)

    def search(self, text: str, start: int = 0) -> Iterator[int]:
        """Yield the ranks, from `start`, of the names that hold `text`."""
        # Ten times as fast as `bytes.find`. It finds every match in a window, so windows start small.
        find = BytesAhoCorasick([name_key(text).encode(errors="replace")]).find_matches_as_indexes
        offsets, window = self._offsets, FIRST_WINDOW
        while start < self.size:
            base, stop = offsets[start], min(start + window, self.size)
            for _, at, _ in find(memoryview(self._keys)[base : offsets[stop]]):
                if (rank := bisect_right(offsets, base + at) - 1) >= start:
                    yield rank
                    start = rank + 1
            start, window = stop, min(2 * window, LAST_WINDOW)

    def like(self, variant: Hashes) -> Numbers:
        """Return the ranks of the names that may be spelling variants of the one with this hash."""
        stored = np.frombuffer(self._values.get(parts.VARIANTS + self._place, bytes), "<u2")
        return np.flatnonzero(stored == parts.fingerprints(variant))

    def supported_by(self, patterns: Collection[str], start: int = 0) -> Iterator[int]:
        """Yield the ranks, from `start`, of the entities that one of these patterns extracts."""
        marks = np.array([pattern in patterns for pattern in self._accepted()])
        for first in range(start - start % ENTITIES_A_CHUNK, self.size * marks.any(), ENTITIES_A_CHUNK):
            places = self._chunk(first // ENTITIES_A_CHUNK).supported_by(marks)
            yield from (first + at for at in places if first + at >= start)

    def keys(self) -> Texts:
        return Texts.of_lines(self._keys)

    @cached_property
    def scores(self) -> "memoryview[int]":
        """The scaled scores."""
        return memoryview(self._ranks.scores).cast("H")

    def _read(self, ranks: Iterable[int], read: Callable[[ChunkReader, int, int], list[T]]) -> Iterator[T]:
        for chunk, group in groupby(ranks, lambda rank: rank // ENTITIES_A_CHUNK):
            own = list(group)
            found = read(self._chunk(chunk), own[0] % ENTITIES_A_CHUNK, own[-1] % ENTITIES_A_CHUNK + 1)
            yield from found if len(found) == len(own) else [found[rank - own[0]] for rank in own]

    def _place_of(self, key: bytes) -> int:
        keys, offsets = self._keys, self._offsets
        return bisect_left(self._by_key, key, key=lambda rank: keys[offsets[rank] : offsets[rank + 1] - 1])

    def _key(self, rank: int) -> bytes:
        return self._keys[self._offsets[rank] : self._offsets[rank + 1] - 1]

    @cached_property
    def _ranks(self) -> parts.Ranks:
        return self._values.get(parts.RANKS + self._place, parts.Ranks)

    @cached_property
    def _by_key(self) -> "memoryview[int]":
        return memoryview(self._ranks.by_key).cast("I")

    @cached_property
    def _keys(self) -> bytes:
        return self._values.get(parts.KEYS + self._place, bytes)

    @cached_property
    def _offsets(self) -> "memoryview[int]":
        return line_bounds(np.frombuffer(self._keys, np.uint8)).astype(np.uint32).data
