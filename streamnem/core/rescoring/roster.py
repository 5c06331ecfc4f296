"""The entities of one class as columns, ranked by falling score and then by name key."""

import numpy as np

from streamnem.core.hashes import Hashes, name_hashes
from streamnem.core.rescoring.equations import scaled
from streamnem.core.rescoring.extractions import Extractions
from streamnem.core.rescoring.rescorer import Outcome
from streamnem.core.rescoring.spellings import Spellings
from streamnem.core.results import SCORE_SCALE
from streamnem.core.runs import (
    Numbers,
    bounds_of,
    run_numbers,
    sorted_pairs,
    spread,
    stable_order,
    starts_of_runs,
)

EXAMPLES_A_NAME, MAX_ALIASES = 3, 20


class Roster:
    """By rank, it has `keys`, `names`, the scaled `score`, `inter` and `intra`, `round`, `seed`, and how many
    supports, examples and aliases each entity has. Those follow in columns of their own, entity by entity.
    """

    def __init__(self, outcome: Outcome, label: int, found: Extractions) -> None:
        self._outcome, self._label = outcome, label
        guidance, name = outcome.brief.guidance, outcome.brief.labels[label]
        seeds, verdicts = guidance.seeds[name], guidance.names.get(name, {})
        spellings = Spellings(found.spelt, dict.fromkeys(verdicts, "") | seeds)
        self._gather_supports(spellings.key_of, len(spellings.keys), found.pattern)
        is_mined = self._support_counts > 0
        first = self._readings.take(self._first_supports.compress(is_mined))
        row, number = np.full(len(is_mined), -1), np.zeros(len(is_mined), np.intp)
        row[is_mined], number[is_mined] = found.row.take(first), found.rounds.take(found.pattern.take(first))

        accepted, rejected = (
            spellings.mark([k for k in verdicts if verdicts[k] is ok]) for ok in (True, False)
        )
        key = self._rank(np.flatnonzero((is_mined | accepted) & ~rejected), row)
        self.keys, self.names = spellings.keys.take(key), spellings.names.take(key)
        self._rows, self.round, self.seed = (
            row.take(key),
            number.take(key),
            spellings.mark(list(seeds)).take(key),
        )
        self.by_key = stable_order(key)
        self._list_supports(key, found)
        self.alias_counts, aliases = _aliases(row, key)
        self.aliases = spellings.names.take(aliases)

    def __len__(self) -> int:
        return len(self.keys)

    def variant_hashes(self) -> Hashes:
        """Return the hash that each name shares with its spelling variants."""
        outcome, hashes = self._outcome, np.empty(len(self), np.uint64)
        is_hashed = (self._rows >= 0) & outcome.brief.settings.aliases
        hashes[is_hashed] = outcome.hashes.take(
            outcome.instances[self._label].names.take(self._rows[is_hashed])
        )
        hashes[~is_hashed] = name_hashes(self.keys.take(np.flatnonzero(~is_hashed)).strings(), aliases=True)
        return hashes

    def _gather_supports(self, key_of: Numbers, keys: int, pattern_of: Numbers) -> None:
        """A support is a run of one pattern's readings of one key, and has the first as its example."""
        key, readings = sorted_pairs(key_of, np.arange(len(key_of), dtype=np.int32))
        runs = np.flatnonzero(starts_of_runs(key, pattern_of.take(readings)))
        self._readings, self._pages = readings.take(runs), np.diff(runs, append=len(readings))
        self._support_counts = np.bincount(key.take(runs), minlength=keys)
        self._first_supports = bounds_of(self._support_counts)[:-1]

    def _rank(self, listed: Numbers, row: Numbers) -> Numbers:
        """Score the listed keys, and return them by rank. One that only the user gave has no row, and scores 1."""
        scores, instances = self._outcome.scores[self._label], self._outcome.instances[self._label]
        columns = [scaled(np.append(own, 1.0)) for own in (scores.score, scores.inter, instances.intra)]
        key = listed.take(stable_order(SCORE_SCALE - columns[0].take(row.take(listed))))
        self.score, self.inter, self.intra = (column.take(row.take(key)) for column in columns)
        return key

    def _list_supports(self, key: Numbers, found: Extractions) -> None:
        self.support_counts, firsts = self._support_counts.take(key), self._first_supports.take(key)
        supports = spread(firsts, self.support_counts)[1]
        self.patterns, self.pages = (
            found.pattern.take(self._readings.take(supports)),
            self._pages.take(supports),
        )
        self.example_counts = np.minimum(self.support_counts, EXAMPLES_A_NAME)
        shown = self._readings.take(spread(firsts, self.example_counts)[1])
        pages = found.page.take(shown)
        self.urls, self.titles = found.pages.urls.take(pages), found.pages.titles.take(pages)
        self.starts, self.ends = found.start.take(shown), found.end.take(shown)


def _aliases(row: Numbers, listed: Numbers) -> tuple[Numbers, Numbers]:
    """Return how many aliases each listed key has, and those: the first other keys of the same row."""
    order = stable_order(row + 1)
    starts = starts_of_runs(row.take(order)) | (row.take(order) < 0)
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    own = places.take(listed)
    groups, bounds = run_numbers(starts).take(own), np.append(np.flatnonzero(starts), len(order))
    counts = np.minimum(np.diff(bounds).take(groups) - 1, MAX_ALIASES)
    entities, others = spread(bounds.take(groups), counts)
    return counts, order.take(others + (others >= own.take(entities)))
