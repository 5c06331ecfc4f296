"""The user's verdicts on patterns and sites, which stand over the scores."""

from collections.abc import Sequence

import numpy as np

from streamnem.core.feedback import PatternSample
from streamnem.core.hashes import among, name_hashes
from streamnem.core.names import name_key
from streamnem.core.rescoring.brief import Brief
from streamnem.core.rescoring.judgements import Judgement

# New pages can change a template, and with it the pattern's id. The narrowest pattern of the same site
# and class that extracts this share of the names which the user saw then takes over the verdict.
SAME_PATTERN = 0.75


def apply_verdicts(judged: Sequence[Judgement], brief: Brief) -> None:
    guidance = brief.guidance
    for j in judged if guidance.sites else ():
        verdict = guidance.sites.get(j.case.evidence.site)
        if verdict is False:
            j.verdict = "rejected"
        elif verdict and j.verdict in ("weak", "general"):
            j.verdict = "accepted"
    by_id = {j.id(brief): j for j in judged} if guidance.patterns else {}
    for pattern, verdict in guidance.patterns.items():
        if found := by_id.get(pattern) or _successor(judged, guidance.samples.get(pattern), brief):
            found.verdict, found.by_user = "accepted" if verdict else "rejected", True


def _successor(judged: Sequence[Judgement], sample: PatternSample | None, brief: Brief) -> Judgement | None:
    if not sample or not sample.names:
        return None
    names = name_hashes([name_key(name) for name in sample.names], brief.settings.aliases)
    matches = [
        (-found, j.size, j.id(brief), j)
        for j in judged
        if j.case.evidence.site == sample.site and brief.labels[j.label] == sample.label
        if (found := np.count_nonzero(among(names, j.hashes))) >= SAME_PATTERN * len(names)
    ]
    return min(matches, key=lambda match: match[:3])[-1] if matches else None
