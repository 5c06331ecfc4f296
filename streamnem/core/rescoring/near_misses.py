"""The refused patterns that came closest, for people to review."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby

from streamnem.core.rescoring.brief import Brief
from streamnem.core.rescoring.docket import Case
from streamnem.core.rescoring.extractions import Pages, PagesOf
from streamnem.core.rescoring.judgements import Judgement
from streamnem.core.rescoring.rescorer import Outcome
from streamnem.core.results import Example

NEAR_MISSES_A_UNIT, NEAR_MISSES_A_CLASS = 2, 50


class NearMisses:
    """Classes mostly have theirs in the same large units, so the examples of all are taken together."""

    def __init__(self, outcome: Outcome, pages_of: PagesOf) -> None:
        self.by_class = [list(_nearest(judged, outcome.brief)) for judged in outcome.judged]
        places: defaultdict[Case, set[int]] = defaultdict(set)
        for j in (j for own in self.by_class for j in own):
            places[j.case].add(j.place)
        self.examples: dict[tuple[Case, int], tuple[Example, ...]] = {}
        for case, own in places.items():
            pages, candidates = Pages([case.key], pages_of), case.evidence.candidates
            self.examples |= {(case, at): pages.examples(case.key, candidates[at].readings) for at in own}


def _nearest(judged: list[Judgement], brief: Brief) -> Iterator[Judgement]:
    """Those that the user rejected are always shown."""
    refused = sorted(
        (j for j in judged if not j.accepted and (j.by_user or j.verdict != "outdone")), key=_distance
    )
    shown, rejected = Counter[Case](), sum(j.by_user for j in refused)
    for _, tied in groupby(refused, _distance):
        for j in sorted(tied, key=lambda j: j.id(brief)):
            if j.by_user or (shown.total() < NEAR_MISSES_A_CLASS and shown[j.case] < NEAR_MISSES_A_UNIT):
                shown[j.case] += 1
                rejected -= j.by_user
                yield j
        if shown.total() >= NEAR_MISSES_A_CLASS and not rejected:
            return


def _distance(j: Judgement) -> tuple[float, int, int]:
    return -j.score, -j.support, -len(j.candidate.found)
