"""Entities as they are stored: a few of neighbouring ranks together, column by column."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise, repeat
from typing import TypeVar

import numpy as np
from msgspec import Struct

from streamnem.core.rescoring.roster import EXAMPLES_A_NAME, Roster
from streamnem.core.results import SCORE_SCALE, Entity, Example, Row, Support
from streamnem.core.runs import Mask, Numbers, bounds_of
from streamnem.core.texts import Texts

T = TypeVar("T")

ENTITIES_A_CHUNK = 128
# Texts are gathered for so many chunks at a time, which keeps them in the processor's cache.
CHUNKS_AT_ONCE = 128


class Chunk(Struct, frozen=True, array_like=True, gc=False):
    """Three tables of 32-bit numbers, and lines of text.

    `entities` has the scaled score, inter and intra, the round, whether it is a seed, and how many supports
    and aliases it has. `supports` has each one's pattern and pages. An entity's first few supports have
    examples, each with a start and an end in `spans`, a URL and a title.
    """

    entities: bytes
    supports: bytes
    spans: bytes
    names: bytes
    aliases: bytes
    urls: bytes
    titles: bytes


def chunks_of(roster: Roster) -> Iterator[Chunk]:
    ranks = np.append(np.arange(0, len(roster), ENTITIES_A_CHUNK), len(roster))
    counts = roster.support_counts, roster.example_counts, roster.alias_counts
    supports, examples, aliases = (bounds_of(own).take(ranks) for own in counts)
    scores = roster.score, roster.inter, roster.intra
    return map(
        Chunk,
        _tables([*scores, roster.round, roster.seed, roster.support_counts, roster.alias_counts], ranks),
        _tables([roster.patterns, roster.pages], supports),
        _tables([roster.starts, roster.ends], examples),
        _lines(roster.names, ranks),
        _lines(roster.aliases, aliases),
        _lines(roster.urls, examples),
        _lines(roster.titles, examples),
    )


def _tables(columns: Sequence[np.ndarray], cuts: Numbers) -> Iterator[bytes]:
    table = np.stack(columns, dtype="<u4", casting="unsafe")
    return (table[:, start:stop].tobytes() for start, stop in pairwise(cuts.tolist()))


def _lines(texts: Texts, cuts: Numbers) -> Iterator[bytes]:
    for at in range(0, len(cuts) - 1, CHUNKS_AT_ONCE):
        some = cuts[at : at + CHUNKS_AT_ONCE + 1]
        own = texts.take(np.arange(some[0], some[-1]))
        lines, offsets = own.lines(), bounds_of(own.sizes + 1).take(some - some[0])
        yield from (bytes(lines[start:stop]) for start, stop in pairwise(offsets.tolist()))


class ChunkReader:
    """A chunk of the class `label`, whose accepted patterns have these ids."""

    def __init__(self, chunk: Chunk, label: str, patterns: Sequence[str]) -> None:
        self._chunk, self._label, self._patterns = chunk, label, patterns
        table = _table(chunk.entities, 7)
        self._scores, self._rounds, self._seeds = table[:3] / SCORE_SCALE, table[3], table[4] > 0
        counts = np.stack([table[5], np.minimum(table[5], EXAMPLES_A_NAME), table[6]])
        # Where each entity's supports, examples and aliases begin.
        self._bounds = np.zeros((3, table.shape[1] + 1), np.intp)
        counts.cumsum(axis=1, out=self._bounds[:, 1:])
        self._counts = counts

    def entities(self, start: int, stop: int) -> list[Entity]:
        """Return the entities between two places."""
        counts, own = self._counts[0, start:stop].tolist(), slice(start, stop)
        patterns, pages = _table(self._chunk.supports, 2)[:, self._span(0, start, stop)].tolist()
        examples = self._examples(self._span(1, start, stop))
        shown = [next(examples) if at < EXAMPLES_A_NAME else None for count in counts for at in range(count)]
        supports = map(Support, map(self._patterns.__getitem__, patterns), pages, shown)
        return list(
            map(
                Entity,
                repeat(self._label),
                _strings(self._chunk.names, own),
                *self._scores[:, own].tolist(),
                self._rounds[own].tolist(),
                _grouped(supports, counts),
                self._aliases(start, stop),
                self._seeds[own].tolist(),
            )
        )

    def rows(self, start: int, stop: int) -> list[Row]:
        """Return the same entities as exports have them."""
        own, examples = slice(start, stop), self._bounds[1, start:stop]
        pages = np.diff(bounds_of(_table(self._chunk.supports, 2)[1]).take(self._bounds[0, start : stop + 1]))
        urls = self._chunk.urls.decode().split("\n")  # The last is empty.
        return list(
            map(
                Row,
                repeat(self._label),
                _strings(self._chunk.names, own),
                self._scores[0, own].tolist(),
                self._rounds[own].tolist(),
                self._seeds[own].tolist(),
                self._counts[0, own].tolist(),
                pages.tolist(),
                self._aliases(start, stop),
                map(urls.__getitem__, np.where(pages, examples, -1).tolist()),
            )
        )

    def supported_by(self, patterns: Mask) -> list[int]:
        """Return the places of the entities that one of the marked patterns extracts."""
        before = bounds_of(patterns.take(_table(self._chunk.supports, 2)[0])).take(self._bounds[0])
        places: list[int] = np.flatnonzero(np.diff(before)).tolist()
        return places

    def _span(self, kind: int, start: int, stop: int) -> slice:
        return slice(self._bounds[kind, start], self._bounds[kind, stop])

    def _examples(self, own: slice) -> Iterator[Example]:
        urls, titles = _strings(self._chunk.urls, own), _strings(self._chunk.titles, own)
        return map(Example, urls, titles, *_table(self._chunk.spans, 2)[:, own].tolist())

    def _aliases(self, start: int, stop: int) -> list[tuple[str, ...]]:
        return _grouped(
            _strings(self._chunk.aliases, self._span(2, start, stop)), self._counts[2, start:stop].tolist()
        )


def _table(data: bytes, columns: int) -> Numbers:
    return np.frombuffer(data, "<u4").reshape(columns, -1)


def _strings(lines: bytes, own: slice) -> list[str]:
    return lines.decode().split("\n", own.stop)[own]


def _grouped(items: Iterable[T], counts: list[int]) -> list[tuple[T, ...]]:
    every = tuple(items)
    return [every[start:stop] for start, stop in pairwise(accumulate(counts, initial=0))]
