"""Judging patterns by default: sites are the witnesses, and an overlap must beat the homonym rate."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from streamnem.core.rescoring import equations
from streamnem.core.rescoring.encyclopedias import refuse_general
from streamnem.core.rescoring.instances import Instances
from streamnem.core.rescoring.judgements import Brief, Case, Judgement
from streamnem.core.rescoring.members import Members
from streamnem.core.rescoring.overlaps import Knowledge, Overlap
from streamnem.core.rescoring.rivals import settle_rivals
from streamnem.core.rescoring.standard import Standard
from streamnem.core.rescoring.verdicts import apply_verdicts
from streamnem.core.results import Verdict

# An intra-class score this high gives a class a claim on a pattern.
CONVINCING = 0.7
# Rejected names are set against the known ones plus this share of the rest, which nobody objected to.
UNCONTESTED = 0.25

Key = tuple[Case, int, int]


class SiteJudge:
    """Remembers its verdicts from round to round. A pattern that loses its acceptance never regains it.

    `shaken` tells whether one did in the last round, so that what it vouched for must be judged again.
    """

    def __init__(self, cases: Sequence[Case], brief: Brief) -> None:
        self._cases, self._brief = cases, brief
        self._accepted: dict[Key, Judgement] = {}
        self._eldest: dict[tuple[Case, int], Judgement] = {}
        self._fallen: dict[Key, Verdict] = {}
        self.shaken = False

    def judge(self, number: int, promoted: Members, instances: Instances) -> list[Judgement]:
        knowledge = Knowledge(self._brief, instances, promoted)
        overlaps = [overlap for case in self._cases for overlap in knowledge.overlaps(case)]
        by_class: defaultdict[int, list[Overlap]] = defaultdict(list)
        for overlap in overlaps:
            by_class[overlap.label].append(overlap)
        standards = {label: Standard(own, self._brief.settings) for label, own in by_class.items()}

        judged: list[Judgement] = []
        for _, rivals in groupby(overlaps, key=lambda overlap: (overlap.case, overlap.place)):
            judged += self._judge_candidate([(o, standards[o.label].intra(o)) for o in rivals], number)
        units = [list(in_unit) for _, in_unit in groupby(judged, key=lambda j: j.case)]
        for in_unit in units:
            refuse_general(in_unit, self._brief)
        apply_verdicts(judged, self._brief)
        for in_unit in units:
            settle_rivals(in_unit)
        self._remember(judged)
        return judged

    def _remember(self, judged: list[Judgement]) -> None:
        verdicts = {j.key: j.verdict for j in judged}
        lost = {key: verdicts.get(key, "weak") for key in self._accepted if verdicts.get(key) != "accepted"}
        fallen = {key: verdict for key, verdict in lost.items() if verdict != "outdone"}
        self._fallen |= fallen
        self.shaken = bool(fallen)
        self._accepted = {j.key: j for j in judged if j.accepted}
        self._eldest = {(j.case, j.label): j for j in sorted(self._accepted.values(), key=lambda j: -j.round)}

    def _judge_candidate(self, claims: list[tuple[Overlap, float]], number: int) -> list[Judgement]:
        judged = []
        for o, intra in claims:
            rivals = [r for r, theirs in claims if r is not o and theirs >= CONVINCING and _is_rival(r, o)]
            # Equal priors compare classes by hit rate. By count, the largest class would take every site.
            rates = np.array([max(own.seeds.rate, own.mined.rate) for own in (o, *rivals)])
            inter = float(equations.pattern_inter(np.ones(len(rates)), rates)[0]) if rivals else 1.0
            judged.append(
                Judgement(o.case, o.place, o.label, inter, intra, 0, o.seeds.places, o.mined.places)
            )
            self._decide(judged[-1], o, self._date(judged[-1], o, number))
        return judged

    def _date(self, j: Judgement, overlap: Overlap, number: int) -> bool:
        """Give a pattern its round and vouchers. Return false if those that it had have gone.

        Names that came through a pattern must not keep it up. One that takes another's place in a unit takes
        its round too, so that the names do not seem younger than what they have vouched for.
        """
        j.round, j.vouchers = number, j.known
        earlier = self._accepted.get(j.key) or self._eldest.get((j.case, j.label))
        if not earlier:
            return True
        older = j.known[overlap.since < earlier.round]
        grounded = len(j.seeds) + 2 * len(older) >= max(1, len(earlier.vouchers))
        if grounded:
            j.round, j.vouchers = earlier.round, older
        if earlier.key == j.key and len(earlier.vouchers) and not overlap.objections:
            # The more is known elsewhere, the smaller a share of it one site has. That is no new doubt.
            j.intra = max(j.intra, earlier.intra)
        return grounded or earlier.key != j.key

    def _decide(self, j: Judgement, overlap: Overlap, grounded: bool) -> None:
        settings = self._brief.settings
        passes_unopposed = equations.combined(j.inter, j.intra, settings.balance) >= settings.pattern_score
        support = j.support + UNCONTESTED * overlap.names
        j.intra *= support / (support + overlap.objections)
        j.score = equations.combined(j.inter, j.intra, settings.balance)
        if j.key in self._fallen:
            j.verdict = self._fallen[j.key]
        elif not (passes_unopposed and grounded):
            j.verdict = "mixed" if j.inter < j.intra else "weak"
        elif j.score < settings.pattern_score:
            j.verdict = "rejected"


def _is_rival(other: Overlap, own: Overlap) -> bool:
    """Names that are known in both classes say nothing against either."""
    return bool(np.isin(other.witnesses, own.witnesses).mean() < 0.5)
