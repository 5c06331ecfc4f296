"""Judging patterns by default: sites are the witnesses, and an overlap must beat the homonym rate."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from streamnem.core import equations
from streamnem.core.chance import homonym_chance, witness_weights
from streamnem.core.hashes import among
from streamnem.core.instances import NEVER, Instances
from streamnem.core.judgements import Brief, Case, Judgement
from streamnem.core.members import Members, Places
from streamnem.core.rivals import settle_rivals
from streamnem.core.watch import WATCHED_NAMES_NEEDED

# The odds, before any name is seen, that a candidate with a few known names lists the class.
PRIOR_ODDS = 0.16
# Another class has a claim on a pattern when its own intra-class score is this high.
RIVAL_INTRA = 0.7
# Rejected names are set against the known ones plus this share of the rest, which nobody objected to.
UNCONTESTED = 0.25

_QUALIFIER = re.compile(r" ?\(.*[^\W\d].*\)")


@dataclass(frozen=True)
class Witnesses:
    """The names of one class that a unit holds, as places in its names, and how many there are to hold.

    `since` is the round in which each of `known` was first mined on another site.
    """

    seeds: Places
    seed_total: int
    known: Places
    known_total: int
    since: Places
    refused: Places


class SiteJudge:
    """Remembers its verdicts from round to round. A pattern that loses its acceptance never regains it."""

    def __init__(self, cases: Sequence[Case], brief: Brief) -> None:
        self._cases, self._brief = cases, brief
        self._accepted: dict[tuple[Case, int, int], Judgement] = {}
        self._fallen: dict[tuple[Case, int, int], Judgement] = {}

    def judge(self, number: int, promoted: Members, instances: Instances) -> list[Judgement]:
        knowledge = _Knowledge(self._brief, instances)
        judged: list[Judgement] = []
        for case in self._cases:
            if visible := self._visible(case, promoted):
                witnesses = knowledge.witnesses(case)
                own = [j for place in visible for j in self._scored(case, place, witnesses, knowledge)]
                for judgement in own:
                    self._review(judgement, witnesses[judgement.label], number)
                settle_rivals(own)
                judged += own
        accepted = {(j.case, j.place, j.label): j for j in judged if j.accepted}
        self._fallen |= {
            key: j
            for j in judged
            if (key := (j.case, j.place, j.label)) in self._accepted and j.verdict in _FINAL
        }
        self._accepted = accepted
        return judged

    def _visible(self, case: Case, promoted: Members) -> list[int]:
        """Return the candidates that would have been reported had only this round's seeds been watched."""
        watched = case.extracts[:, among(case.evidence.names, promoted.hashes)].sum(axis=1).tolist()
        needed = max(WATCHED_NAMES_NEEDED, self._brief.settings.min_seeds)
        candidates = enumerate(case.evidence.candidates)
        return [
            at for at, c in candidates if watched[c.broad] >= WATCHED_NAMES_NEEDED and watched[at] >= needed
        ]

    def _scored(
        self, case: Case, place: int, witnesses: dict[int, Witnesses], knowledge: "_Knowledge"
    ) -> Iterator[Judgement]:
        settings, extracts = self._brief.settings, case.extracts[place]
        names = int(np.count_nonzero(extracts))
        judged, rates = [], []
        for label, own in witnesses.items():
            seeds, known = own.seeds[extracts[own.seeds]], own.known[extracts[own.known]]
            if len(seeds) + len(known) < settings.min_seeds:
                continue
            overlaps = (
                (
                    knowledge.weigh(case, seeds, label, True),
                    min(own.seed_total, names),
                    settings.seed_homonyms,
                ),
                (
                    knowledge.weigh(case, known, label, False),
                    min(own.known_total, names),
                    settings.mined_homonyms,
                ),
            )
            intra = PRIOR_ODDS / (PRIOR_ODDS + min(homonym_chance(*overlap) for overlap in overlaps))
            judged.append(Judgement(case, place, label, 0.0, intra, 0.0, seeds, known))
            rates.append(max(overlap / max(trials, 1) for overlap, trials, _ in overlaps))
        for at, j in enumerate(judged):
            # Equal priors compare classes by hit rate. By count, the largest class would take every site.
            rivals = np.array([other is j or other.intra >= RIVAL_INTRA for other in judged], float)
            j.inter = float(equations.pattern_inter(rivals, np.array(rates))[at])
        return iter(judged)

    def _review(self, j: Judgement, witnesses: Witnesses, number: int) -> None:
        settings, key = self._brief.settings, (j.case, j.place, j.label)
        earlier = self._accepted.get(key)
        j.round, j.vouchers = number, j.known
        grounded = True
        if earlier:
            older = np.zeros(len(j.case.evidence.names), np.bool_)
            older[witnesses.known[witnesses.since < earlier.round]] = True
            j.round, j.vouchers = earlier.round, earlier.vouchers[older[earlier.vouchers]]
            # Names that came through a pattern must not keep it up once its own vouchers have gone.
            grounded = len(j.seeds) + 2 * len(j.vouchers) >= len(earlier.vouchers)
        objections = int(j.case.extracts[j.place, witnesses.refused].sum())
        unopposed = max(j.intra, earlier.intra if earlier and not objections else 0.0)
        support = j.support + UNCONTESTED * len(j.kept)
        j.intra = unopposed * support / (support + objections)
        j.score = equations.combined(j.inter, j.intra, settings.balance)
        if key in self._fallen:
            j.verdict = self._fallen[key].verdict
        elif j.score < settings.pattern_score or not grounded:
            opposed = (
                equations.combined(j.inter, unopposed, settings.balance) >= settings.pattern_score > j.score
            )
            j.verdict = "rejected" if opposed else "mixed" if j.inter < j.intra else "weak"
        elif self._is_general(j):
            j.verdict = "general"
        j.apply_feedback(self._brief)

    def _is_general(self, j: Judgement) -> bool:
        """An encyclopedia's one template holds the seeds of any class. Only a qualifier, as in "(film)", narrows it."""
        cuts = j.candidate.text.cuts
        wording = j.candidate.url + "".join(text for kind, text in cuts if kind in ("head", "tail"))
        return any(word in wording for word in self._brief.settings.encyclopedia_words) and not any(
            _QUALIFIER.match(text) for _, text in cuts
        )


_FINAL = ("weak", "mixed", "diluted", "rejected")


class _Knowledge:
    """The seeds, and what the last round mined."""

    def __init__(self, brief: Brief, instances: Instances) -> None:
        self._brief, self._instances = brief, instances
        classes = len(brief.labels)
        self._mined = brief.seeds.rows_of(instances.members) < 0
        mined = instances.members.take(self._mined)
        self._totals = {True: brief.seeds.sizes(classes), False: mined.sizes(classes)}
        self._usual_weight = {
            seeded: np.bincount(members.classes, witness_weights(members.hashes), classes)
            / self._totals[seeded].clip(1)
            for seeded, members in ((True, brief.seeds), (False, mined))
        }
        alone = self._mined & (instances.round_elsewhere == NEVER)
        pairs, counts = np.unique(
            instances.site[alone] * classes + instances.members.classes[alone], return_counts=True
        )
        self._alone = {
            divmod(pair, classes): count for pair, count in zip(pairs.tolist(), counts.tolist(), strict=True)
        }

    def witnesses(self, case: Case) -> dict[int, Witnesses]:
        brief, instances, names = self._brief, self._instances, case.evidence.names
        seeds, seed_rows = brief.seeds.find(names)
        refused, refused_rows = brief.refused.find(names)
        known, rows = instances.members.find(names)
        since = instances.known_since(rows, case.site)
        usable = self._mined[rows] & (since != NEVER)
        known, since, known_classes = known[usable], since[usable], instances.members.classes[rows[usable]]
        seed_classes = brief.seeds.classes[seed_rows]
        counts = np.bincount(np.concatenate([seed_classes, known_classes]))
        return {
            label: Witnesses(
                seeds[seed_classes == label],
                int(self._totals[True][label]),
                known[known_classes == label],
                int(self._totals[False][label]) - self._alone.get((case.site, label), 0),
                since[known_classes == label],
                refused[brief.refused.classes[refused_rows] == label],
            )
            for label in np.flatnonzero(counts >= brief.settings.min_seeds).tolist()
        }

    def weigh(self, case: Case, places: Places, label: int, seeded: bool) -> float:
        """Count names by their weight, relative to what is usual for the class's seeds or its mined names."""
        if not len(places):
            return 0.0
        weight = witness_weights(case.evidence.names[places]).sum() / self._usual_weight[seeded][label]
        return min(float(weight), len(places))
