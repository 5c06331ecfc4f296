"""How far each candidate's names overlap with what is known of each class."""

from itertools import repeat

import numpy as np
from msgspec import Struct

from streamnem.core.hashes import MAX_SIZE
from streamnem.core.rescoring.chance import WEIGHTS, crowding
from streamnem.core.rescoring.docket import Case, Docket, Tally
from streamnem.core.rescoring.instances import NEVER, Instances
from streamnem.core.runs import Mask, Numbers

# Any large site has this share of a class's mined names. So little is not judged, or shown as a near miss.
NEGLIGIBLE = 0.04
# A candidate with fewer names is judged as if it had this many. Headlines make countless tiny ones.
SMALLEST = 20


class Share(Struct, frozen=True, gc=False):
    """The witnesses that a candidate extracts, sorted.

    `weight` counts them by their weights, and `trials` is the most that it could have extracted.
    `crowding` is the homonym rate that its size alone makes.
    """

    names: Numbers
    weight: float
    trials: int
    crowding: float

    @property
    def rate(self) -> float:
        return self.weight / max(self.trials, 1)


class Overlap(Struct, frozen=True, gc=False):
    """One candidate of `size` names, and one class. `rows` has the `mined` names' rows among its instances."""

    candidate: int
    case: Case
    place: int
    label: int
    size: int
    seeds: Share
    mined: Share
    rows: Numbers
    objections: int

    @property
    def witnesses(self) -> Numbers:
        return np.sort(np.concatenate([self.seeds.names, self.mined.names]))


class Overlaps:
    """Finds one class's overlaps, round after round."""

    def __init__(self, docket: Docket, label: int) -> None:
        self._docket, self._label = docket, label
        seeds = docket.seeds[label]
        tally = Tally(*docket.extractors.find(seeds), len(docket.candidates))
        self._seeds = _Witnesses(docket, seeds, seeds, tally, np.full(len(docket.candidates), len(seeds)))
        self._objections = docket.extractors.count(docket.refused[label])

    def worth_judging(self, instances: Instances, visible: Mask, judged_by_user: Mask) -> list[Overlap]:
        """Return the overlaps with the user's seeds and with the last round's instances, by candidate."""
        docket, seeds, mined = self._docket, self._seeds, self._mined(instances)
        least = np.where(judged_by_user, 0.0, NEGLIGIBLE) * np.minimum(mined.available, docket.sizes)
        support = seeds.tally.counts + mined.tally.counts * (mined.tally.counts >= least)
        chosen = np.flatnonzero(visible & (support >= docket.brief.settings.min_seeds))
        numbers = chosen.tolist()
        return list(
            map(
                Overlap,
                numbers,
                (docket.candidates[candidate][0] for candidate in numbers),
                (docket.candidates[candidate][1] for candidate in numbers),
                repeat(self._label),
                docket.sizes[chosen].tolist(),
                seeds.shares(chosen),
                mined.shares(chosen),
                map(mined.tally.rows.__getitem__, mined.tally.spans(chosen)),
                self._objections[chosen].tolist(),
            )
        )

    def _mined(self, instances: Instances) -> "_Witnesses":
        """A name that only one site supplies is no witness for that site."""
        docket, is_mined = self._docket, ~instances.seeded
        only_site = np.where(is_mined & (instances.round_elsewhere == NEVER), instances.site, -1)
        candidates, rows = docket.extractors.find(instances.names)
        usable = is_mined.take(rows) & (only_site.take(rows) != docket.sites.take(candidates))
        tally = Tally(candidates.compress(usable), rows.compress(usable), len(docket.candidates))
        mined, alone = (
            instances.names.compress(is_mined),
            np.bincount(only_site + 1, None, docket.site_count + 1),
        )
        return _Witnesses(docket, instances.names, mined, tally, len(mined) - alone[docket.sites + 1])


class _Witnesses:
    """A class's seeds, or its mined names. `tally` has rows of `names`, and `available` is by candidate."""

    def __init__(
        self, docket: Docket, names: Numbers, witnesses: Numbers, tally: Tally, available: Numbers
    ) -> None:
        self._docket, self.tally, self.available = docket, tally, available
        self._extracted = names.take(tally.rows)
        self._by_length = np.bincount(docket.lengths.take(witnesses), minlength=MAX_SIZE + 1)
        self._lengths = self._by_length / max(len(witnesses), 1)
        # Weights count relative to what is usual in the class, so that a class of short names is not held back.
        weights = WEIGHTS.take(docket.lengths.take(names)).take(tally.rows)
        totals = np.bincount(tally.candidates, weights, len(available))
        self._weights = np.minimum(totals / (self._lengths @ WEIGHTS or 1), tally.counts)

    def shares(self, chosen: Numbers) -> list[Share]:
        known, sizes, own = self.available[chosen], self._docket.sizes[chosen], self._docket.by_length[chosen]
        rates = np.where(
            known < sizes, crowding(self._lengths, own), crowding(own / sizes[:, None], self._by_length)
        )
        columns = self._weights[chosen], np.minimum(known, np.maximum(sizes, SMALLEST)), rates
        names = map(self._extracted.__getitem__, self.tally.spans(chosen))
        return list(map(Share, names, *(column.tolist() for column in columns)))
