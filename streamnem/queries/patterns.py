"""Hybrid patterns, and the order in which a person should review them."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from streamnem.core.feedback import Guidance
from streamnem.core.results import REASONS, Pattern, Verdict
from streamnem.queries.parameters import Label, Limit, Name, Offset, Parameters, Site
from streamnem.queries.scope import classes_meant, known_pattern, patterns_of
from streamnem.tables.state import State

# What the user has said of a pattern, a site or a name, if anything.
Said = Literal["accepted", "rejected"] | None


class PatternListing(Parameters, frozen=True):
    label: Label = field(default="", name="class")
    site: Site = ""
    verdict: Annotated[
        Verdict | Literal["refused", "all"], Meta(description="`refused` is any verdict but `accepted`.")
    ] = "accepted"
    limit: Limit = 100
    offset: Offset = 0


class PatternId(Parameters, frozen=True):
    id: Name


class Review(Parameters, frozen=True):
    label: Label = field(default="", name="class")
    site: Site = ""
    limit: Limit = 20
    offset: Offset = 0


class Judged(Struct, frozen=True):
    """A pattern, the reason for its verdict, and what the user has said of it."""

    pattern: Pattern
    reason: str
    feedback: Said


class PatternPage(Struct, frozen=True):
    generation: int
    total: int
    patterns: list[Judged]


def list_patterns(state: State, asked: PatternListing) -> PatternPage:
    """List patterns, those that extract most names first."""
    results, guidance = state.generations.current(), state.feedback.guidance()
    patterns = [
        pattern
        for pattern in patterns_of(results, classes_meant(state, results, asked.label), asked.site)
        if asked.verdict in ("all", pattern.verdict)
        or (asked.verdict == "refused" and pattern.verdict != "accepted")
    ]
    patterns.sort(key=lambda p: (p.verdict != "accepted", -p.names, p.id))
    return _page(results.manifest.number, patterns, asked, guidance)


def show_pattern(state: State, asked: PatternId) -> Judged:
    """Show one pattern. `/entities?pattern=ID` lists its names."""
    return judged(known_pattern(state.generations.current(), asked.id), state.feedback.guidance())


def review_queue(state: State, asked: Review) -> PatternPage:
    """List the patterns that the user has not judged, those whose answer decides most names first."""
    results, guidance = state.generations.current(), state.feedback.guidance()
    patterns = [
        pattern
        for pattern in patterns_of(results, classes_meant(state, results, asked.label), asked.site)
        if pattern.decides
        and pattern.id not in guidance.patterns
        and pattern.site not in guidance.sites
        and pattern.site not in guidance.forgotten
    ]
    # A large template yields a near miss for every class and every cut. Ask about its likeliest first.
    refused = sorted(
        (p for p in patterns if p.verdict != "accepted"),
        key=lambda p: (p.score, p.seeds + p.known, p.id),
    )
    patterns = [p for p in patterns if p.verdict == "accepted"] + list({p.url: p for p in refused}.values())
    patterns.sort(key=lambda p: (-p.decides, p.id))
    return _page(results.manifest.number, patterns, asked, guidance)


def judged(pattern: Pattern, guidance: Guidance) -> Judged:
    verdict = guidance.patterns.get(pattern.id)
    reason = REASONS[pattern.verdict]
    if verdict is not None and verdict == (pattern.verdict == "accepted"):
        reason = f"the user {said(verdict)} it"
    elif pattern.verdict == "rejected" and guidance.sites.get(pattern.site) is False:
        reason = "the user rejected its site"
    return Judged(pattern, reason, said(verdict))


def said(verdict: bool | None) -> Said:
    return None if verdict is None else "accepted" if verdict else "rejected"


def _page(
    generation: int, patterns: list[Pattern], asked: PatternListing | Review, guidance: Guidance
) -> PatternPage:
    shown = patterns[asked.offset : asked.offset + asked.limit]
    return PatternPage(generation, len(patterns), [judged(pattern, guidance) for pattern in shown])
