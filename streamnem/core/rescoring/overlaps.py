"""How far each candidate's names overlap with what is known of each class."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from streamnem.core.hashes import MAX_SIZE, name_sizes
from streamnem.core.rescoring.chance import WEIGHTS, crowding
from streamnem.core.rescoring.instances import NEVER, Instances
from streamnem.core.rescoring.judgements import Brief, Case
from streamnem.core.rescoring.members import Members, Places

# Any large site has this share of a class's mined names. So little is not judged, or shown as a near miss.
NEGLIGIBLE = 0.04
# A candidate with fewer names is judged as if it had this many. Headlines make countless tiny ones.
SMALLEST = 20


@dataclass(frozen=True)
class Share:
    """The witnesses that a candidate extracts, as places in its unit's names.

    `weight` counts them by their weights, and `trials` is the most that it could have extracted.
    `crowding` is the homonym rate that its size alone makes.
    """

    places: Places
    weight: float
    trials: int
    crowding: float

    @property
    def rate(self) -> float:
        return self.weight / max(self.trials, 1)


@dataclass(frozen=True)
class Overlap:
    """One candidate and one class. `since` is the round in which each `mined` name was found on another site."""

    case: Case
    place: int
    label: int
    names: int
    seeds: Share
    mined: Share
    since: Places
    objections: int

    @property
    def seed_hashes(self) -> list[int]:
        hashes: list[int] = self.case.evidence.names[self.seeds.places].tolist()
        return hashes

    @property
    def witnesses(self) -> Places:
        return np.concatenate([self.seeds.places, self.mined.places])


class Knowledge:
    """The user's seeds, what the last round mined, and which of both are this round's seeds."""

    def __init__(self, brief: Brief, instances: Instances, promoted: Members) -> None:
        self._brief, self._instances, self._promoted = brief, instances, promoted
        self._classes = classes = len(brief.labels)
        self._is_mined = brief.seeds.rows_of(instances.members) < 0
        mined = instances.members.take(self._is_mined)
        self._seeds, self._mined = _Witnesses(brief.seeds, classes), _Witnesses(mined, classes)
        alone = self._is_mined & (instances.round_elsewhere == NEVER)
        pairs = instances.site[alone] * classes + instances.members.classes[alone]
        sites = int(instances.site.max(initial=0)) + 2  # The last row, of zeros, stands for all later sites.
        self._only_on_site = np.bincount(pairs, minlength=sites * classes).reshape(sites, classes)
        self._judged_by_user = {
            *brief.guidance.sites,
            *(sample.site for sample in brief.guidance.samples.values()),
        }

    def overlaps(self, case: Case) -> Iterator[Overlap]:
        """Yield the overlaps that are worth judging, by candidate and then by class."""
        if not (visible := case.visible(self._promoted.hashes)):
            return
        brief, instances, names = self._brief, self._instances, case.evidence.names
        seeds, seed_classes = brief.seeds.classes_of(names)
        refused, refused_classes = brief.refused.classes_of(names)
        known, rows = instances.members.find(names)
        since = instances.known_since(rows, case.site)
        usable = self._is_mined[rows] & (since != NEVER)
        known, since, known_classes = known[usable], since[usable], instances.members.classes[rows[usable]]
        elsewhere = self._mined.counts - self._only_on_site[min(case.site, len(self._only_on_site) - 1)]
        least_rate = 0.0 if case.evidence.site in self._judged_by_user else NEGLIGIBLE

        for place in visible:
            extracts, size = case.extracts[place], case.sizes[place]
            has_seed, has_known, trials = extracts[seeds], extracts[known], np.minimum(elsewhere, size)
            seeded = np.bincount(seed_classes[has_seed], minlength=self._classes)
            mined = np.bincount(known_classes[has_known], minlength=self._classes)
            enough = seeded + mined * (mined >= least_rate * trials) >= brief.settings.min_seeds
            for label in np.flatnonzero(enough).tolist():
                own_seeds, own = (
                    seeds[has_seed & (seed_classes == label)],
                    has_known & (known_classes == label),
                )
                yield Overlap(
                    case,
                    place,
                    label,
                    size,
                    self._seeds.share(case, place, label, own_seeds, int(self._seeds.counts[label])),
                    self._mined.share(case, place, label, known[own], int(elsewhere[label])),
                    since[own],
                    int(np.count_nonzero(extracts[refused[refused_classes == label]])),
                )


class _Witnesses:
    """How many seeds, or mined names, each class has, and how long they are."""

    def __init__(self, members: Members, classes: int) -> None:
        self.counts = members.sizes(classes)
        cells = members.classes * (MAX_SIZE + 1) + name_sizes(members.hashes).astype(np.intp)
        by_size = np.bincount(cells, minlength=classes * (MAX_SIZE + 1)).reshape(classes, MAX_SIZE + 1)
        self._by_size, self._sizes = by_size, by_size / self.counts.clip(1)[:, None]
        self._usual_weight = self._sizes @ WEIGHTS

    def share(self, case: Case, place: int, label: int, places: Places, known: int) -> Share:
        """Weights count relative to what is usual in the class, so that a class of short names is not held back."""
        weight = WEIGHTS[name_sizes(case.evidence.names[places])].sum() / (self._usual_weight[label] or 1)
        own, size = case.size_counts[place], case.sizes[place]
        lists = (self._sizes[label], own) if known < size else (own / size, self._by_size[label])
        extra = crowding(*lists)
        return Share(
            places, min(float(weight), len(places)), min(known, max(case.sizes[place], SMALLEST)), extra
        )
