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


class Supports:
    """Each name key's supports, in the order of their patterns. A support is one pattern's readings of one key.

    By key, `counts` tells how many it has. By support, `pages` tells how many readings, and `first` the first.
    """

    def __init__(self, key_of: Numbers, keys: int, pattern_of: Numbers) -> None:
        key, readings = sorted_pairs(key_of, np.arange(len(key_of), dtype=np.int32))
        runs = np.flatnonzero(starts_of_runs(key, pattern_of.take(readings)))
        self.first, self.pages = readings.take(runs), np.diff(runs, append=len(readings))
        self.counts = np.bincount(key.take(runs), minlength=keys)
        self._starts = bounds_of(self.counts)[:-1]

    def of(self, keys: Numbers, counts: Numbers) -> Numbers:
        """Return the first so many supports of each of these keys."""
        return spread(self._starts.take(keys), counts)[1]

    def at_first(self, by_reading: Numbers, default: int) -> Numbers:
        """Return, by key, the value at its first reading."""
        values, is_mined = np.full(len(self.counts), default), self.counts > 0
        values[is_mined] = by_reading.take(self.first.take(self._starts.compress(is_mined)))
        return values


class Roster:
    """Columns by rank. Supports, examples and aliases have columns of their own, entity after entity.

    Scores are scaled. A name that only the user gave has no instance, which is row -1, and scores 1.
    """

    def __init__(self, outcome: Outcome, label: int, found: Extractions) -> None:
        self._outcome, self._label = outcome, label
        guidance, name = outcome.brief.guidance, outcome.brief.labels[label]
        seeds, verdicts = guidance.seeds[name], guidance.names.get(name, {})
        spellings = Spellings(found.spelt, dict.fromkeys(verdicts, "") | seeds)
        supports = Supports(spellings.key_of, len(spellings.keys), found.pattern)
        rows = supports.at_first(found.row, -1)
        listed = (rows >= 0) | spellings.mark(verdicts)
        listed &= ~spellings.mark(key for key, is_right in verdicts.items() if not is_right)

        keys = self._rank(np.flatnonzero(listed), rows)
        self.keys, self.names = spellings.keys.take(keys), spellings.names.take(keys)
        self.by_key, self.seed = stable_order(keys), spellings.mark(seeds).take(keys)
        self.round = supports.at_first(found.round, 0).take(keys)
        self._list_supports(keys, supports, found)
        self._list_examples(keys, supports, found)
        self.alias_counts, aliases = _aliases(rows, keys)
        self.aliases = spellings.names.take(aliases)

    def __len__(self) -> int:
        return len(self.keys)

    def variant_hashes(self) -> Hashes:
        """Return the hash that each name shares with its spelling variants. With aliases, its instance has it."""
        outcome, hashes = self._outcome, np.empty(len(self), np.uint64)
        known = (self._rows >= 0) & outcome.brief.settings.aliases
        hashes[known] = outcome.hashes.take(outcome.instances[self._label].names.take(self._rows[known]))
        hashes[~known] = name_hashes(self.keys.take(np.flatnonzero(~known)).strings(), aliases=True)
        return hashes

    def _rank(self, keys: Numbers, rows: Numbers) -> Numbers:
        """Score these keys, and return them by rank."""
        scores, instances = self._outcome.scores[self._label], self._outcome.instances[self._label]
        score, inter, intra = (
            scaled(np.append(own, 1.0)) for own in (scores.score, scores.inter, instances.intra)
        )
        keys = keys.take(stable_order(SCORE_SCALE - score.take(rows.take(keys))))
        self._rows = rows.take(keys)
        self.score, self.inter, self.intra = (column.take(self._rows) for column in (score, inter, intra))
        return keys

    def _list_supports(self, keys: Numbers, supports: Supports, found: Extractions) -> None:
        self.support_counts = supports.counts.take(keys)
        own = supports.of(keys, self.support_counts)
        self.patterns, self.pages = found.pattern.take(supports.first.take(own)), supports.pages.take(own)

    def _list_examples(self, keys: Numbers, supports: Supports, found: Extractions) -> None:
        self.example_counts = np.minimum(self.support_counts, EXAMPLES_A_NAME)
        readings = supports.first.take(supports.of(keys, self.example_counts))
        pages = found.page.take(readings)
        self.urls, self.titles = found.pages.urls.take(pages), found.pages.titles.take(pages)
        self.starts, self.ends = found.start.take(readings), found.end.take(readings)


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
