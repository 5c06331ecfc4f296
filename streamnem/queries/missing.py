"""Why a name was not mined."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Literal

from msgspec import Struct

from streamnem.core.feedback import Guidance
from streamnem.core.names import fold, name_key
from streamnem.core.pages import Page
from streamnem.core.results import Example, Pattern
from streamnem.core.titles import Titles
from streamnem.queries.patterns import judged
from streamnem.queries.spellings import mined_variants, near_spellings, variants
from streamnem.tables.results import Results
from streamnem.tables.state import State

PAGES_SEARCHED = 200_000  # What keeps the answer under half a second.
ENOUGH_HITS = 200
SHOWN = 5

Kind = Literal[
    "rejected",
    "rejected_spelling",
    "rejected_site",
    "other_class",
    "other_spelling",
    "refused_pattern",
    "similar_name",
    "unfitting_title",
    "no_text_pattern",
    "no_url_pattern",
    "no_page",
]

_PAGE_CAUSES: dict[Kind, str] = {
    "rejected_site": "It is in titles of a site that the user rejected.",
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
    if rejection := _rejection(key, guidance, labels, results.manifest.settings.aliases):
        return [rejection]
    classes = [results.classes[label] for label in labels]
    causes = []
    if others := [entity.label for entity in results.lookup(name)]:
        causes.append(Cause("other_class", f"It was mined as {', '.join(others)}."))
    if spelt := _some(mined_variants(key, own) for own in classes):
        causes.append(Cause("other_spelling", "It was mined in another spelling.", names=spelt))
        # `refusals` leaves out a name that the class has in any spelling, so only the pages can tell.
        found = _search_titles(state, results, guidance, key, labels, budget)
        return causes + [cause for cause in found if _is_users(cause)]
    causes += _refused([p for p in results.refusals(name) if p.label in labels], guidance)
    longer = ([own.entity(rank).name for rank in islice(own.search(key), SHOWN)] for own in classes)
    names = _some([*longer, *(near_spellings(key, own) for own in classes)])
    similar = [Cause("similar_name", "Names like it were mined.", names=names)] if names else []
    if causes:
        return causes + similar
    return similar + _search_titles(state, results, guidance, key, labels, budget)


def _rejection(key: str, guidance: Guidance, labels: list[str], aliases: bool) -> Cause | None:
    keys = [k for label in ["", *labels] for k, right in guidance.names.get(label, {}).items() if not right]
    if key in keys:
        return Cause("rejected", "The user rejected it. Undo that, or accept the name.")
    if spelt := variants(key, keys, aliases):
        text = f'The user rejected it in the spelling "{spelt[0]}". Undo that, or accept the name.'
        return Cause("rejected_spelling", text)
    return None


def _refused(patterns: Iterable[Pattern], guidance: Guidance) -> list[Cause]:
    """The user's own rejections leave nothing else to explain, and chance says little beside a near miss."""
    ranked = sorted(patterns, key=lambda p: (-p.intra, -p.seeds, p.id))
    rejected, near = (
        [p for p in ranked if p.verdict == "rejected"],
        [p for p in ranked if p.verdict != "rejected"],
    )
    return [
        Cause(
            "refused_pattern",
            f"A pattern on {p.site} would extract it as {p.label}, and was refused: {judged(p, guidance).reason}.",
            p,
        )
        for p in (rejected or near or ranked)[:SHOWN]
    ]


def _is_users(cause: Cause) -> bool:
    return cause.kind == "rejected_site" or bool(cause.pattern and cause.pattern.verdict == "rejected")


def _some(lists: Iterable[list[str]]) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(lists)))[:SHOWN]


def _search_titles(
    state: State, results: Results, guidance: Guidance, key: str, labels: list[str], budget: int
) -> list[Cause]:
    by_site = defaultdict(list)
    for pattern in results.patterns.values():
        if pattern.label in labels:
            by_site[pattern.site].append(pattern)
    hits: defaultdict[Kind, list[Example]] = defaultdict(list)
    refused: dict[str, Pattern] = {}
    fitting, searched, extent = None, 0, "all"
    for url, pages in state.sites.pages():
        if searched >= budget or sum(map(len, hits.values())) >= ENOUGH_HITS:
            extent = "the first"
            break
        searched += len(pages)
        for page, example in islice(_holding(pages, key), SHOWN):
            patterns = [p for p in by_site[page.site] if re.fullmatch(p.url_regex, page.address)]
            refused |= {p.id: p for p in patterns if p.verdict != "accepted" and _extracts(p, page, key)}
            own = next((p for p in patterns if p.verdict == "accepted"), None)
            fitting = fitting or own
            kind: Kind = "unfitting_title" if own else "no_text_pattern" if url else "no_url_pattern"
            hits["rejected_site" if guidance.sites.get(page.site) is False else kind].append(example)
    frequency = results.manifest.settings.url_frequency
    causes = _refused(refused.values(), guidance) or [
        Cause(
            kind,
            text.format(frequency=frequency),
            fitting if kind == "unfitting_title" else None,
            hits[kind][:SHOWN],
        )
        for kind, text in _PAGE_CAUSES.items()
        if hits[kind]
    ]
    advice = "" if extent == "all" else " To search further, raise --pages (over HTTP, `pages`)."
    return causes or [
        Cause("no_page", f"No title holds it, of {extent} {searched:,} pages stored here.{advice}")
    ]


def _extracts(pattern: Pattern, page: Page, key: str) -> bool:
    return key in map(name_key, Titles.of([page.title]).read(pattern.cuts)[1])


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
