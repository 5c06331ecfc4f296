"""All the evidence of one rescoring, with its names and candidates numbered once for every round.

Names are numbered in the order of their hashes, and candidates in that of their units' keys.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from streamnem.core.evidence import Evidence
from streamnem.core.hashes import MAX_SIZE, name_sizes
from streamnem.core.rescoring.brief import Brief
from streamnem.core.runs import (
    Mask,
    Numbers,
    bounds_of,
    factorize,
    joined,
    present,
    sorted_pairs,
    split_like,
    spread,
    starts_of_runs,
)


@dataclass(frozen=True, eq=False)
class Case:
    """The evidence of one unit. `site` numbers its site, in the order of the sites' names.

    `names` has the number of each of the unit's names.
    """

    key: bytes
    site: int
    evidence: Evidence
    names: Numbers

    def extracts(self, place: int) -> Mask:
        """Tell whether a candidate extracts each of the unit's names."""
        return present(self.evidence.candidates[place].readings["name"], len(self.names))


class Index:
    """The candidates that have each name. `held` lists the names of each candidate, with any repeats."""

    def __init__(self, held: list[Numbers], names: int) -> None:
        self._size = len(held)
        holders = np.repeat(np.arange(len(held), dtype=np.int32), [len(own) for own in held])
        pairs = sorted_pairs(joined(held), holders)
        firsts = starts_of_runs(*pairs)
        self._candidates = pairs[1].compress(firsts)
        self._bounds = bounds_of(np.bincount(pairs[0].compress(firsts), minlength=names)).astype(np.int32)

    def find(self, names: Numbers) -> tuple[Numbers, Numbers]:
        """Return, for each time that a candidate has one of `names`, the candidate and the name's row."""
        starts = self._bounds.take(names)
        rows, entries = spread(starts, self._bounds[1:].take(names) - starts)
        return self._candidates.take(entries), rows

    def count(self, names: Numbers) -> Numbers:
        """Return how many of `names` each candidate has."""
        return np.bincount(self.find(names)[0], minlength=self._size)

    def count_kinds(self, kinds: Numbers, limit: int) -> Numbers:
        """Return a table of how many names of each kind each candidate has."""
        cells = self._candidates * limit + kinds.repeat(np.diff(self._bounds))
        return np.bincount(cells, minlength=self._size * limit).reshape(self._size, limit)


class Tally:
    """Pairs of a candidate and a row, by candidate."""

    def __init__(self, candidates: Numbers, rows: Numbers, size: int) -> None:
        self.candidates, self.rows = sorted_pairs(candidates, rows)
        self._bounds = self.candidates.searchsorted(np.arange(size + 1))
        self.counts = np.diff(self._bounds)

    def spans(self, candidates: Numbers) -> list[slice]:
        """Return where the rows of these candidates lie."""
        return list(map(slice, self._bounds[candidates].tolist(), self._bounds[candidates + 1].tolist()))


class Docket:
    """`hashes` and `lengths` are by name, and `seeds` and `refused` by class.

    By candidate, `candidates` has its case and its place there, `broad` the candidate whose narrower form
    it is, `sizes` how many names it extracts, and `by_length` how many of each length.
    """

    def __init__(self, evidence: Iterable[tuple[bytes, Evidence]], brief: Brief) -> None:
        self.brief = brief
        units = {key: own for key, own in evidence if own.site not in brief.guidance.forgotten}
        keys, classes = sorted(units), len(brief.labels)
        names = self._number([*brief.seeds, *brief.refused, *(units[key].names for key in keys)])
        self.seeds, self.refused = names[:classes], names[classes : 2 * classes]
        sites = {site: place for place, site in enumerate(sorted({own.site for own in units.values()}))}
        self.site_count = len(sites)
        self.cases = [
            Case(key, sites[units[key].site], units[key], own)
            for key, own in zip(keys, names[2 * classes :], strict=True)
        ]
        self.candidates = [(case, at) for case in self.cases for at in range(len(case.evidence.candidates))]
        self.sites = np.array([case.site for case, _ in self.candidates], np.int32)
        self.broad = np.array(
            [n - at + case.evidence.candidates[at].broad for n, (case, at) in enumerate(self.candidates)],
            np.intp,
        )
        self.extractors = Index(
            [case.names.take(case.evidence.candidates[at].readings["name"]) for case, at in self.candidates],
            len(self.hashes),
        )
        self.lengths = name_sizes(self.hashes).astype(np.uint8)
        self.by_length = self.extractors.count_kinds(self.lengths, MAX_SIZE + 1)
        self.sizes = self.by_length.sum(axis=1)

    def _number(self, lists: list[Numbers]) -> list[Numbers]:
        hashes = np.concatenate([np.empty(0, np.uint64), *lists])
        first, numbers = factorize(hashes)
        self.hashes = hashes.take(first)
        return split_like(numbers, lists)
