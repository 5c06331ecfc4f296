"""The refused patterns that came closest, for people to review."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import groupby

from streamnem.core.mapper import Mapper
from streamnem.core.rescoring.brief import Brief
from streamnem.core.rescoring.docket import Case
from streamnem.core.rescoring.extractions import Pages, PagesOf
from streamnem.core.rescoring.judgements import Judgement
from streamnem.core.rescoring.rescorer import Outcome
from streamnem.core.results import Example

NEAR_MISSES_A_UNIT, NEAR_MISSES_A_CLASS = 2, 50


class NearMisses:
    """`examples` is by unit and candidate. Classes have theirs in the same large units, which are read once."""

    def __init__(self, outcome: Outcome, pages_of: PagesOf, each: Mapper) -> None:
        self.by_class = [
            list(_nearest([j for j in outcome.judged if j.label == label], outcome.brief))
            for label in range(len(outcome.instances))
        ]
        places: defaultdict[Case, set[int]] = defaultdict(set)
        for j in (j for own in self.by_class for j in own):
            places[j.case].add(j.place)
        self.examples = dict(zip(places, each(partial(_examples, pages_of), places.items()), strict=True))


def _examples(pages_of: PagesOf, unit: tuple[Case, set[int]]) -> dict[int, tuple[Example, ...]]:
    case, places = unit
    pages = Pages([case.key], pages_of)
    return {at: pages.examples(case.key, case.evidence.candidates[at].readings) for at in places}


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
