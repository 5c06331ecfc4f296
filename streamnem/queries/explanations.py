"""The evidence for a name, down to the user's seeds."""

from typing import Annotated

from msgspec import Meta, Struct, field

from streamnem.core.feedback import Guidance
from streamnem.core.names import name_key
from streamnem.core.results import Entity, Example, Pattern
from streamnem.errors import StreamnemError
from streamnem.queries.entities import entities_named
from streamnem.queries.missing import PAGES_SEARCHED, Cause, why_missing
from streamnem.queries.parameters import Label, Name, Parameters
from streamnem.queries.patterns import Said, said
from streamnem.queries.scope import classes_meant
from streamnem.tables.results import Results
from streamnem.tables.state import State

SUPPORTS_SHOWN = 50


class Explain(Parameters, frozen=True):
    name: Name
    label: Label = field(default="", name="class")
    pages: Annotated[
        int, Meta(ge=0, le=10**9, description="How many stored titles to search for a missing name.")
    ] = PAGES_SEARCHED


class Extraction(Struct, frozen=True):
    """A pattern that extracts the name from so many pages."""

    pattern: Pattern
    pages: int
    example: Example | None


class Link(Struct, frozen=True):
    """`pattern` first extracted `name`. The last link's pattern has one of the user's seeds as a voucher."""

    name: str
    round: int
    pattern: Pattern


class Membership(Struct, frozen=True):
    """Why a name is in one class. Each link's name vouched for the pattern of the link before."""

    entity: Entity
    extractions: list[Extraction]
    chain: list[Link]
    feedback: Said


class Explanation(Struct, frozen=True):
    """`missing` says why, if the name has no membership."""

    generation: int
    name: str
    memberships: list[Membership]
    missing: list[Cause]


def explain(state: State, asked: Explain) -> Explanation:
    """Show the evidence for a name and its chain back to the seeds, or why it was not mined."""
    if not name_key(asked.name):
        raise StreamnemError("The name is blank. Give a name to explain.")
    results, guidance = state.generations.current(), state.feedback.guidance()
    labels = classes_meant(state, results, asked.label)
    memberships = [
        _membership(e, results, guidance) for e in entities_named(state, results, asked.name, labels)
    ]
    missing = [] if memberships else why_missing(state, results, guidance, asked.name, labels, asked.pages)
    return Explanation(results.manifest.number, asked.name, memberships, missing)


def _membership(entity: Entity, results: Results, guidance: Guidance) -> Membership:
    # A provisional name may rest on a pattern of the generation before.
    extractions = [
        Extraction(results.patterns[support.pattern], support.pages, support.example)
        for support in entity.supports[:SUPPORTS_SHOWN]
        if support.pattern in results.patterns
    ]
    verdict = guidance.names.get(entity.label, {}).get(name_key(entity.name))
    return Membership(entity, extractions, _chain(entity, results), said(verdict))


def _chain(entity: Entity, results: Results) -> list[Link]:
    chain: list[Link] = []
    link = _link(entity, results)
    while link:
        chain.append(link)
        if any(voucher.seed for voucher in link.pattern.vouchers):
            break
        followed = {step.pattern.id for step in chain}
        earlier = [
            step
            for voucher in link.pattern.vouchers
            for known in results.lookup(voucher.name)
            if known.label == entity.label
            and (step := _link(known, results))
            and step.pattern.id not in followed
        ]
        link = min(earlier, key=lambda step: step.round, default=None)
    return chain


def _link(entity: Entity, results: Results) -> Link | None:
    pattern = results.patterns.get(entity.supports[0].pattern) if entity.supports else None
    return Link(entity.name, entity.round, pattern) if pattern else None
