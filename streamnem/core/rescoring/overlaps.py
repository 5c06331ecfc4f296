"""How far each candidate's names overlap with what is known of each class."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from streamnem.core.rescoring.chance import witness_weights
from streamnem.core.rescoring.equations import Floats
from streamnem.core.rescoring.instances import NEVER, Instances
from streamnem.core.rescoring.judgements import Brief, Case
from streamnem.core.rescoring.members import Members, Places


@dataclass(frozen=True)
class Share:
    """The witnesses that a candidate extracts, as places in its unit's names.

    `weight` counts them by their weights, and `trials` is the most that it could have extracted.
    """

    places: Places
    weight: float
    trials: int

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
    seeds_found_elsewhere: bool


class Knowledge:
    """The user's seeds, what the last round mined, and which of both are this round's seeds."""

    def __init__(self, brief: Brief, instances: Instances, promoted: Members) -> None:
        self._brief, self._instances, self._promoted = brief, instances, promoted
        self._classes = classes = len(brief.labels)
        self._is_mined = brief.seeds.rows_of(instances.members) < 0
        mined = instances.members.take(self._is_mined)
        self._seeds, self._seed_weight = brief.seeds.sizes(classes), self._usual_weight(brief.seeds)
        self._mined, self._mined_weight = mined.sizes(classes), self._usual_weight(mined)
        alone = self._is_mined & (instances.round_elsewhere == NEVER)
        pairs = instances.site[alone] * classes + instances.members.classes[alone]
        self._only_on_site = np.bincount(pairs)

    def overlaps(self, case: Case) -> Iterator[Overlap]:
        visible = case.visible(self._promoted.hashes)
        if not visible:
            return
        brief, instances, names = self._brief, self._instances, case.evidence.names
        (seeds, seed_classes), (refused, refused_classes) = (
            m.classes_of(names) for m in (brief.seeds, brief.refused)
        )
        known, rows = instances.members.find(names)
        since = instances.known_since(rows, case.site)
        found_elsewhere = np.zeros(len(names), np.bool_)
        found_elsewhere[known[since != NEVER]] = True
        usable = self._is_mined[rows] & (since != NEVER)
        known, since, known_classes = known[usable], since[usable], instances.members.classes[rows[usable]]
        counts = np.bincount(np.concatenate([seed_classes, known_classes]))
        for label in np.flatnonzero(counts >= brief.settings.min_seeds).tolist():
            own_seeds, own_refused = seeds[seed_classes == label], refused[refused_classes == label]
            own_known, own_since = known[known_classes == label], since[known_classes == label]
            elsewhere = self._mined_elsewhere(case.site, label)
            for place in visible:
                extracts, size = case.extracts[place], case.sizes[place]
                seeded, mined = own_seeds[extracts[own_seeds]], extracts[own_known]
                if len(seeded) + np.count_nonzero(mined) >= brief.settings.min_seeds:
                    yield Overlap(
                        case,
                        place,
                        label,
                        size,
                        _share(case, seeded, self._seed_weight[label], min(size, int(self._seeds[label]))),
                        _share(case, own_known[mined], self._mined_weight[label], min(size, elsewhere)),
                        own_since[mined],
                        int(np.count_nonzero(extracts[own_refused])),
                        bool(found_elsewhere[seeded].all()),
                    )

    def _mined_elsewhere(self, site: int, label: int) -> int:
        pair = site * self._classes + label
        return int(self._mined[label] - self._only_on_site[pair : pair + 1].sum())

    def _usual_weight(self, members: Members) -> Floats:
        weights = np.bincount(members.classes, witness_weights(members.hashes), self._classes)
        usual: Floats = weights / members.sizes(self._classes).clip(1)
        return usual


def _share(case: Case, places: Places, usual_weight: float, trials: int) -> Share:
    """Weights count relative to what is usual in the class, so that a class of short names is not held back."""
    weight = witness_weights(case.evidence.names[places]).sum() / usual_weight if len(places) else 0.0
    return Share(places, min(float(weight), len(places)), trials)
