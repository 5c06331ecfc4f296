"""Why a name was not mined."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Literal

from msgspec import Struct

from streamnem.core.feedback import Guidance
from streamnem.core.names import fold, name_key
from streamnem.core.pages import Page
from streamnem.core.results import Example, Pattern
from streamnem.queries.patterns import judged
from streamnem.tables.results import Results
from streamnem.tables.state import State

PAGES_SEARCHED = 200_000  # About a tenth of a second's work.
ENOUGH_HITS = 200
SHOWN = 5

Kind = Literal[
    "rejected",
    "other_class",
    "refused_pattern",
    "similar_name",
    "unfitting_title",
    "no_text_pattern",
    "no_url_pattern",
    "no_page",
]

_PAGE_CAUSES: dict[Kind, str] = {
    "unfitting_title": "It is in titles of a template that has an accepted pattern, "
    "which does not fit them or cuts out other text.",
    "no_text_pattern": "It is in titles of a template that has no accepted pattern. "
    "Seeds that stand in the same place of such titles would teach one.",
    "no_url_pattern": "It is in titles of pages that have no URL pattern: "
    "their site has fewer than {frequency} pages with URLs like theirs.",
}


class Cause(Struct, frozen=True):
    """One reason why a name is missing, with the pattern, the pages or the other names concerned."""

    kind: Kind
    text: str
    pattern: Pattern | None = None
    examples: list[Example] = []
    names: list[str] = []


def why_missing(
    state: State, results: Results, guidance: Guidance, name: str, labels: list[str], budget: int
) -> list[Cause]:
    """Return the causes, the most telling first. At most about `budget` stored titles are searched."""
    key = name_key(name)
    if any(guidance.names.get(label, {}).get(key) is False for label in ["", *labels]):
        return [Cause("rejected", "The user rejected it. Undo that, or accept the name.")]
    causes = []
    if others := [entity.label for entity in results.lookup(name)]:
        causes.append(Cause("other_class", f"It was mined as {', '.join(others)}."))
    refused = sorted((p for p in results.refusals(name) if p.label in labels), key=lambda p: (-p.seeds, p.id))
    for pattern in refused[:SHOWN]:
        reason = judged(pattern, guidance).reason
        text = f"A pattern on {pattern.site} would extract it as {pattern.label}, and was refused: {reason}."
        causes.append(Cause("refused_pattern", text, pattern))
    causes = causes or _search_titles(state, results, key, labels, budget)
    similar = [
        own.entity(rank).name
        for own in map(results.classes.__getitem__, labels)
        for rank in islice(own.search(key), SHOWN)
    ]
    if similar:
        causes.append(Cause("similar_name", "Longer names that hold it were mined.", names=similar[:SHOWN]))
    return causes


def _search_titles(state: State, results: Results, key: str, labels: list[str], budget: int) -> list[Cause]:
    accepted = defaultdict(list)
    for pattern in results.patterns.values():
        if pattern.verdict == "accepted" and pattern.label in labels:
            accepted[pattern.site].append(pattern)
    hits: defaultdict[Kind, list[Example]] = defaultdict(list)
    fitting, searched, extent = None, 0, "all"
    for url, pages in state.sites.pages():
        if searched >= budget or sum(map(len, hits.values())) >= ENOUGH_HITS:
            extent = "the first"
            break
        searched += len(pages)
        for page, example in islice(_holding(pages, key), SHOWN):
            own = next((p for p in accepted[page.site] if re.fullmatch(p.url_regex, page.address)), None)
            fitting = fitting or own
            hits["unfitting_title" if own else "no_text_pattern" if url else "no_url_pattern"].append(example)
    frequency = results.manifest.settings.url_frequency
    causes = [
        Cause(
            kind,
            text.format(frequency=frequency),
            fitting if kind == "unfitting_title" else None,
            hits[kind][:SHOWN],
        )
        for kind, text in _PAGE_CAUSES.items()
        if hits[kind]
    ]
    advice = "" if extent == "all" else " Raise `pages` to search further."
    return causes or [
        Cause("no_page", f"No title holds it, of {extent} {searched:,} pages stored here.{advice}")
    ]


def _holding(pages: list[Page], key: str) -> Iterator[tuple[Page, Example]]:
    """Yield the pages whose title holds the name, and not as part of a longer word."""
    if key not in fold("\n".join([page.title for page in pages])):
        return
    before, after = ("(?<![a-z0-9])", "(?![a-z0-9])")
    whole = re.compile(before * key[0].isascii() + re.escape(key) + after * key[-1].isascii(), re.IGNORECASE)
    for page in pages:
        if whole.search(fold(page.title)):
            # Folding may have moved it, and then the title is shown with nothing marked.
            found = whole.search(page.title)
            yield page, Example(page.url, page.title, *(found.span() if found else (0, 0)))
