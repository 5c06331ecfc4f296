"""The sites that have patterns, or that the user has judged."""

from collections import defaultdict
from typing import Annotated

from msgspec import Meta, Struct, field

from streamnem.core.feedback import Guidance
from streamnem.core.results import Pattern
from streamnem.queries.parameters import Label, Limit, Offset, Parameters, Text
from streamnem.queries.patterns import Said, said
from streamnem.queries.scope import classes_meant, patterns_of
from streamnem.tables.state import State


class SiteListing(Parameters, frozen=True):
    label: Label = field(default="", name="class")
    search: Annotated[Text, Meta(description="Only sites whose name holds this text.")] = ""
    limit: Limit = 100
    offset: Offset = 0


class SiteSummary(Struct, frozen=True):
    """`names` and `pages` add up what the accepted patterns extract, so two patterns may count one name."""

    site: str
    classes: list[str]
    accepted: int
    refused: int
    names: int
    pages: int
    feedback: Said
    forgotten: bool


class SitePage(Struct, frozen=True):
    generation: int
    total: int
    sites: list[SiteSummary]


def list_sites(state: State, asked: SiteListing) -> SitePage:
    """List the sites that have patterns or feedback, those that supply most names first."""
    results, guidance = state.generations.current(), state.feedback.guidance()
    judged = [] if asked.label else [*guidance.sites, *guidance.forgotten]
    patterns: dict[str, list[Pattern]] = defaultdict(list, {site: [] for site in judged})
    for pattern in patterns_of(results, classes_meant(state, results, asked.label)):
        patterns[pattern.site].append(pattern)
    text = asked.search.strip().lower()
    sites = [_summary(site, own, guidance) for site, own in patterns.items() if text in site]
    sites.sort(key=lambda summary: (-summary.names, summary.site))
    return SitePage(results.manifest.number, len(sites), sites[asked.offset : asked.offset + asked.limit])


def _summary(site: str, patterns: list[Pattern], guidance: Guidance) -> SiteSummary:
    accepted = [pattern for pattern in patterns if pattern.verdict == "accepted"]
    return SiteSummary(
        site,
        classes=sorted({pattern.label for pattern in accepted}),
        accepted=len(accepted),
        refused=len(patterns) - len(accepted),
        names=sum(pattern.names for pattern in accepted),
        pages=sum(pattern.pages for pattern in accepted),
        feedback=said(guidance.sites.get(site)),
        forgotten=site in guidance.forgotten,
    )
