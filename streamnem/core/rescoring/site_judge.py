"""Judging patterns by default: sites are the witnesses, and an overlap must beat the homonym rate."""

from collections import defaultdict
from itertools import groupby
from operator import attrgetter

import numpy as np

from streamnem.core.mapper import Mapper
from streamnem.core.rescoring import equations
from streamnem.core.rescoring.docket import Case, Docket
from streamnem.core.rescoring.encyclopedias import refuse_general
from streamnem.core.rescoring.instances import Instances
from streamnem.core.rescoring.judgements import Judgement, Key
from streamnem.core.rescoring.overlaps import Overlap, Overlaps
from streamnem.core.rescoring.rivals import settle_rivals
from streamnem.core.rescoring.seeds import Seeds
from streamnem.core.rescoring.standard import Standard
from streamnem.core.rescoring.verdicts import apply_verdicts
from streamnem.core.results import Verdict
from streamnem.core.runs import Mask, count_shared

# An intra-class score this high gives a class a claim on a pattern.
CONVINCING = 0.7
# Rejected names are set against the known ones plus this share of the rest, which nobody objected to.
UNCONTESTED = 0.25

# The classes that overlap with one candidate, each with its intra-class score.
Claims = list[tuple[Overlap, float]]


class SiteJudge:
    """Remembers its verdicts from round to round. A pattern that loses its acceptance never regains it.

    `shaken` tells whether one did in the last round, so that what it vouched for must be judged again.
    """

    def __init__(self, docket: Docket, each: Mapper) -> None:
        self._each = each
        self._brief = brief = docket.brief
        self._classes = [Overlaps(docket, label) for label in range(len(brief.labels))]
        sites = {*brief.guidance.sites, *(sample.site for sample in brief.guidance.samples.values())}
        self._judged_by_user = np.array(
            [case.evidence.site in sites for case, _ in docket.candidates], np.bool_
        )
        self._accepted: dict[Key, Judgement] = {}
        self._eldest: dict[tuple[Case, int], Judgement] = {}
        self._fallen: dict[Key, Verdict] = {}
        self.shaken = False

    def judge(self, number: int, seeds: Seeds, instances: list[Instances]) -> list[Judgement]:
        judged: list[Judgement] = []
        for claims in self._claims(seeds.visible(), instances):
            for overlap, intra in claims:
                judged.append(j := _judgement(overlap, intra, claims))
                self._decide(j, overlap, self._date(j, overlap, instances[j.label], number))
        units = [list(in_unit) for _, in_unit in groupby(judged, key=attrgetter("case"))]
        for in_unit in filter(_is_in_play, units):
            refuse_general(in_unit, self._brief)
        apply_verdicts(judged, self._brief)
        for in_unit in filter(_is_in_play, units):
            settle_rivals(in_unit)
        self._remember(judged)
        return judged

    def _claims(self, visible: Mask, instances: list[Instances]) -> list[Claims]:
        def overlaps_of(label: int) -> list[Overlap]:
            return self._classes[label].worth_judging(instances[label], visible, self._judged_by_user)

        claims: defaultdict[int, Claims] = defaultdict(list)
        for overlaps in self._each(overlaps_of, range(len(instances))):
            if overlaps:
                standard = Standard(overlaps, self._brief.settings)
                for overlap in overlaps:
                    claims[overlap.candidate].append((overlap, standard.intra(overlap)))
        return [claims[candidate] for candidate in sorted(claims)]

    def _remember(self, judged: list[Judgement]) -> None:
        verdicts = {j.key: j.verdict for j in judged}
        lost = {key: verdicts.get(key, "weak") for key in self._accepted if verdicts.get(key) != "accepted"}
        fallen = {key: verdict for key, verdict in lost.items() if verdict != "outdone"}
        self._fallen |= fallen
        self.shaken = bool(fallen)
        self._accepted = {j.key: j for j in judged if j.accepted}
        self._eldest = {(j.case, j.label): j for j in sorted(self._accepted.values(), key=lambda j: -j.round)}

    def _date(self, j: Judgement, overlap: Overlap, instances: Instances, number: int) -> bool:
        """Give a pattern its round and vouchers. Return false if those that it had have gone, or it is too late.

        Names that came through a pattern must not keep it up. One that takes another's place in a unit takes
        its round too, so that the names do not seem younger than what they have vouched for.
        """
        j.round, j.vouchers = number, j.known
        earlier = self._accepted.get(j.key) or self._eldest.get((j.case, j.label))
        may_be_new = number <= self._brief.settings.rounds
        if not earlier:
            return may_be_new
        older = j.known.compress(instances.known_since(overlap.rows, j.case.site) < earlier.round)
        grounded = len(j.seeds) + 2 * len(older) >= max(1, len(earlier.vouchers))
        if grounded:
            j.round, j.vouchers = earlier.round, older
        if earlier.key == j.key and len(earlier.vouchers) and not overlap.objections:
            # The more is known elsewhere, the smaller a share of it one site has. That is no new doubt.
            j.intra = max(j.intra, earlier.intra)
        return grounded or (earlier.key != j.key and may_be_new)

    def _decide(self, j: Judgement, overlap: Overlap, grounded: bool) -> None:
        settings = self._brief.settings
        passes_unopposed = equations.combined(j.inter, j.intra, settings.balance) >= settings.pattern_score
        support = j.support + UNCONTESTED * overlap.size
        j.intra *= support / (support + overlap.objections)
        j.score = equations.combined(j.inter, j.intra, settings.balance)
        if j.key in self._fallen:
            j.verdict = self._fallen[j.key]
        elif not (passes_unopposed and grounded):
            j.verdict = "mixed" if j.inter < j.intra else "weak"
        elif j.score < settings.pattern_score:
            j.verdict = "rejected"


def _judgement(o: Overlap, intra: float, claims: Claims) -> Judgement:
    inter = 1.0
    if rivals := [r for r, theirs in claims if theirs >= CONVINCING and r is not o and _is_rival(r, o)]:
        # Equal priors compare classes by hit rate. By count, the largest class would take every site.
        rates = np.array([max(own.seeds.rate, own.mined.rate) for own in (o, *rivals)])
        inter = float(equations.pattern_inter(np.ones(len(rates)), rates)[0])
    return Judgement(o.case, o.place, o.label, o.size, o.seeds.names, o.mined.names, inter, intra)


def _is_in_play(in_unit: list[Judgement]) -> bool:
    return any(j.accepted for j in in_unit)


def _is_rival(other: Overlap, own: Overlap) -> bool:
    """Names that are known in both classes say nothing against either."""
    return 2 * count_shared(other.witnesses, own.witnesses) < len(other.witnesses)
