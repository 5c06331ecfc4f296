"""The summary of one class's result."""

from collections import Counter

import numpy as np

from streamnem.core.rescoring.rescorer import Outcome
from streamnem.core.rescoring.roster import Roster
from streamnem.core.results import REASONS, ClassSummary, Pattern
from streamnem.core.settings import Settings

SITES_LISTED, BEST_LISTED, UNMATCHED_LISTED = 10, 10, 100


def summarize(
    outcome: Outcome,
    label: str,
    roster: Roster,
    patterns: list[Pattern],
    sites: dict[str, int],
    unmatched: list[str],
) -> ClassSummary:
    """`sites` has how many names each supplies, and `unmatched` the seeds that no pattern extracts."""
    return ClassSummary(
        label=label,
        names=len(roster),
        seeds=len(outcome.brief.guidance.seeds[label]),
        patterns=sum(pattern.verdict == "accepted" for pattern in patterns),
        site_count=len(sites),
        sites=dict(Counter(sites).most_common(SITES_LISTED)),
        best=tuple(roster.names.take(np.flatnonzero(~roster.seed)[:BEST_LISTED]).strings()),
        unmatched_count=len(unmatched),
        unmatched=tuple(unmatched[:UNMATCHED_LISTED]),
        names_by_round=tuple(np.bincount(roster.round, minlength=outcome.rounds + 1).cumsum()[1:].tolist()),
        advice="" if sites else _advice(patterns, outcome.brief.settings),
    )


def _advice(patterns: list[Pattern], settings: Settings) -> str:
    if not patterns:
        return (
            f"No URL pattern with {settings.url_frequency} or more pages has {settings.min_seeds} of its "
            "seeds in one place of its titles. Add seeds that one crawled site has pages for, spelt as "
            "in its titles, or crawl more of that site."
        )
    best = patterns[0]
    return (
        f"The nearest pattern, {best.url} with the title {best.text}, was refused: "
        f"{REASONS[best.verdict]}. Add more seeds or, if it is right, accept the pattern {best.id}."
    )
