"""Reading one closed generation."""

from collections.abc import Iterator
from functools import cached_property
from typing import Literal

import numpy as np
from msgspec import Struct

from streamnem.core.hashes import among, name_hashes
from streamnem.core.names import name_key
from streamnem.core.results import Entity, Pattern, Row
from streamnem.core.runs import Numbers, factorize
from streamnem.core.watch import Watch
from streamnem.tables.class_results import ClassResults, Values
from streamnem.tables.encoding import number
from streamnem.tables.parts import WATCH, Manifest
from streamnem.tables.store import Moment


class Changes(Struct, frozen=True):
    """The ranks of the entities of one class that came, whose score changed, or that went."""

    kind: Literal["added", "changed", "withdrawn"]
    label: str
    of_class: ClassResults
    ranks: list[int]


class Results:
    """A generation. Within a class, entities are ranked by falling score and then by name key."""

    def __init__(self, moment: Moment, prefix: bytes, manifest: Manifest) -> None:
        self._values, self.manifest = Values(moment, prefix), manifest
        self.classes = {
            c.label: ClassResults(self._values, number(n), c) for n, c in enumerate(manifest.classes)
        }

    @cached_property
    def patterns(self) -> dict[str, Pattern]:
        """The patterns by id: every accepted one, and the nearest misses."""
        return {pattern.id: pattern for own in self.classes.values() for pattern in own.patterns()}

    @cached_property
    def watch(self) -> Watch:
        return self._values.get(WATCH, Watch) if self.manifest.parts else Watch()

    def entities(self) -> Iterator[Entity]:
        """Yield every entity, class by class, in constant memory."""
        for own in self.classes.values():
            yield from own.entities(range(own.size))

    def rows(self) -> Iterator[Row]:
        """Yield the same as exports have them."""
        for own in self.classes.values():
            yield from own.rows(range(own.size))

    def lookup(self, name: str) -> list[Entity]:
        """Return the entities of this name, in any class."""
        key = name_key(name)
        return [own.entity(rank) for own in self.classes.values() if (rank := own.rank_of(key)) is not None]

    def refusals(self, name: str) -> list[Pattern]:
        """Return the patterns that would extract this name, had they been accepted."""
        wanted = name_hashes([name_key(name)], self.manifest.settings.aliases)
        return [
            self.patterns[pattern]
            for own in self.classes.values()
            for pattern, names in own.refusals().items()
            if among(wanted, np.frombuffer(names, np.uint64))[0]
        ]

    def changes(self, earlier: "Results") -> Iterator[Changes]:
        """Yield what differs from an earlier generation."""
        for label in self.classes | earlier.classes:
            now, before = self.classes.get(label), earlier.classes.get(label)
            was, will_be = _counterparts(now, before)
            if now:
                yield Changes("added", label, now, np.flatnonzero(was < 0).tolist())
                yield Changes(
                    "changed",
                    label,
                    now,
                    np.flatnonzero((was >= 0) & (was != np.asarray(now.scores))).tolist(),
                )
            if before:
                yield Changes("withdrawn", label, before, np.flatnonzero(will_be < 0).tolist())


def _counterparts(one: ClassResults | None, other: ClassResults | None) -> tuple[Numbers, Numbers]:
    """Return, for the entities of each, their scaled scores in the other, or -1."""
    if not (one and other):
        return np.full(one.size if one else 0, -1), np.full(other.size if other else 0, -1)
    first, keys = factorize(np.concatenate([one.keys().hashes(), other.keys().hashes()]))
    scores, ones, others = np.full((2, len(first)), -1), keys[: one.size], keys[one.size :]
    scores[0, ones], scores[1, others] = one.scores, other.scores
    return scores[1].take(ones), scores[0].take(others)
