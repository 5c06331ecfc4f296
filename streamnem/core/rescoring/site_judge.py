"""Judging patterns by default: sites are the witnesses, and an overlap must beat the homonym rate."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from streamnem.core.rescoring import equations
from streamnem.core.rescoring.chance import homonym_chance, shortfall_chance
from streamnem.core.rescoring.instances import Instances
from streamnem.core.rescoring.judgements import Brief, Case, Judgement
from streamnem.core.rescoring.members import Members
from streamnem.core.rescoring.overlaps import Knowledge, Overlap
from streamnem.core.rescoring.rivals import settle_rivals
from streamnem.core.rescoring.verdicts import apply_verdicts
from streamnem.core.results import Verdict
from streamnem.core.settings import Settings

# The odds, before any name is seen, that a candidate with a few known names lists the class.
PRIOR_ODDS = 0.16
# An intra-class score this high gives a class a claim on a pattern.
CONVINCING = 0.7
# Seeds are taken for homonyms where they are this much sparser than in the class's leading pattern,
# and chance would make them so less often than this.
SPARSE_RATIO, SPARSE_CHANCE = 0.4, 0.05
# A class is close-knit if this share of its leading pattern is known elsewhere, of so many names or more.
CLOSE_KNIT, MEASURABLE = 0.4, 30
# Mined names make far more candidates worth a test than seeds do, so their overlap needs more proof.
MINED_TRIES = 10
# Rejected names are set against the known ones plus this share of the rest, which nobody objected to.
UNCONTESTED = 0.25

_QUALIFIER = re.compile(r" ?\(.*[^\W\d].*\)")
_FINAL = ("weak", "mixed", "diluted", "rejected")

Key = tuple[Case, int, int]


class SiteJudge:
    """Remembers its verdicts from round to round. A pattern that loses its acceptance never regains it."""

    def __init__(self, cases: Sequence[Case], brief: Brief) -> None:
        self._cases, self._brief = cases, brief
        self._accepted: dict[Key, Judgement] = {}
        self._fallen: dict[Key, Verdict] = {}

    def judge(self, number: int, promoted: Members, instances: Instances) -> list[Judgement]:
        knowledge = Knowledge(self._brief, instances, promoted)
        overlaps = [overlap for case in self._cases for overlap in knowledge.overlaps(case)]
        by_class: defaultdict[int, list[Overlap]] = defaultdict(list)
        for overlap in overlaps:
            by_class[overlap.label].append(overlap)
        standards = {label: _Standard(own, self._brief.settings) for label, own in by_class.items()}

        judged: list[Judgement] = []
        for _, rivals in groupby(overlaps, key=lambda overlap: (overlap.case, overlap.place)):
            judged += self._judge_candidate([(o, standards[o.label].intra(o)) for o in rivals], number)
        apply_verdicts(judged, self._brief)
        for _, in_unit in groupby(judged, key=lambda j: j.case):
            settle_rivals(list(in_unit))

        self._fallen |= {j.key: j.verdict for j in judged if j.key in self._accepted and j.verdict in _FINAL}
        self._accepted = {j.key: j for j in judged if j.accepted}
        return judged

    def _judge_candidate(self, claims: list[tuple[Overlap, float]], number: int) -> list[Judgement]:
        # Equal priors compare classes by hit rate. By count, the largest class would take every site.
        rates = np.array([max(o.seeds.rate, o.mined.rate) for o, _ in claims])
        judged = []
        for at, (o, intra) in enumerate(claims):
            priors = np.array([other is o or theirs >= CONVINCING for other, theirs in claims], float)
            inter = float(equations.pattern_inter(priors, rates)[at]) if len(claims) > 1 else 1.0
            judged.append(
                j := Judgement(o.case, o.place, o.label, inter, intra, 0, o.seeds.places, o.mined.places)
            )
            self._decide(j, o, number)
        return judged

    def _decide(self, j: Judgement, overlap: Overlap, number: int) -> None:
        settings, earlier = self._brief.settings, self._accepted.get(j.key)
        j.round, j.vouchers, grounded = number, j.known, True
        if earlier:
            j.round, j.vouchers = earlier.round, j.known[overlap.since < earlier.round]
            # Names that came through a pattern must not keep it up once its own vouchers have gone.
            grounded = len(j.seeds) + 2 * len(j.vouchers) >= len(earlier.vouchers)
            # The more is known elsewhere, the smaller a share of it one site has. That is no new doubt.
            if len(earlier.vouchers) and not overlap.objections:
                j.intra = max(j.intra, earlier.intra)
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
        elif _is_general(j, settings):
            j.verdict = "general"


class _Standard:
    """What the patterns that hold a class's seeds are like, to measure the others by."""

    def __init__(self, overlaps: list[Overlap], settings: Settings) -> None:
        self._settings = settings
        self._leader = max(overlaps, key=lambda o: (len(o.seeds.places), -o.names))

    def intra(self, o: Overlap) -> float:
        """In place of (3): how far the seeds and other sites agree with a pattern, beyond chance."""
        candidate = o.case.evidence.candidates[o.place]
        # A URL pattern has room for many rare templates, and one of them may be lucky.
        tries = MINED_TRIES * candidate.pages / len(candidate.readings)
        mined = homonym_chance(o.mined.weight, o.mined.trials, self._settings.mined_homonyms) * tries
        return _belief(min(self._seed_chance(o), mined))

    def _seed_chance(self, o: Overlap) -> float:
        if self._is_sparse(o) or self._is_a_stranger(o):
            return 1.0
        return homonym_chance(o.seeds.weight, o.seeds.trials, self._settings.seed_homonyms)

    def _is_sparse(self, o: Overlap) -> bool:
        found, leading = len(o.seeds.places), len(self._leader.seeds.places)
        size = min(o.names / self._leader.names, 1.0)
        is_few = found < SPARSE_RATIO * size * leading
        return is_few and shortfall_chance(found, found + leading, size / (1 + size)) < SPARSE_CHANCE

    def _is_a_stranger(self, o: Overlap) -> bool:
        """In a class whose sites share many names, a site that shares only a few famous seeds is none of them."""
        leader = self._leader
        return (
            min(o.mined.trials, leader.mined.trials) >= MEASURABLE
            and leader.mined.rate >= CLOSE_KNIT
            and o.mined.rate < self._settings.mined_homonyms
            and o.seeds_found_elsewhere
            and len(o.seeds.places) < SPARSE_RATIO * len(leader.seeds.places)
        )


def _belief(chance: float) -> float:
    return PRIOR_ODDS / (PRIOR_ODDS + chance)


def _is_general(j: Judgement, settings: Settings) -> bool:
    """An encyclopedia's one template holds the seeds of any class. Only a qualifier, as in "(film)", narrows it."""
    cuts = j.candidate.text.cuts
    wording = j.candidate.url + "".join(text for kind, text in cuts if kind in ("head", "tail"))
    narrowed = any(_QUALIFIER.match(text) for _, text in cuts)
    return not narrowed and any(word in wording for word in settings.encyclopedia_words)
