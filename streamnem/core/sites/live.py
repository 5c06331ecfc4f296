"""Live matching: the accepted patterns, applied to each new page at once."""

import re
from collections import defaultdict
from collections.abc import Iterable

from streamnem.core.examples import example_of
from streamnem.core.feedback import Guidance
from streamnem.core.names import name_key
from streamnem.core.pages import Page
from streamnem.core.results import Entity, Pattern, Support
from streamnem.core.titles import Titles, plausible, without_boilerplate


class LiveMatcher:
    def __init__(self, patterns: Iterable[Pattern], guidance: Guidance) -> None:
        self._guidance = guidance
        self._patterns: defaultdict[str, list[Pattern]] = defaultdict(list)
        # Where two accepted patterns fit one page, the rescorer found the narrower to be right.
        for pattern in sorted(patterns, key=lambda p: (-p.cuts.size, -p.seeds - p.known, p.id)):
            allowed = guidance.patterns.get(pattern.id, guidance.sites.get(pattern.site, True))
            if pattern.verdict == "accepted" and allowed and pattern.site not in guidance.forgotten:
                self._patterns[pattern.site].append(pattern)

    def match(self, pages: Iterable[Page]) -> list[Entity]:
        """Return provisional entities, each with its pattern's score. A page gives a class at most one."""
        by_site: defaultdict[str, list[Page]] = defaultdict(list)
        for page in pages:
            if page.site in self._patterns and page.title:
                by_site[page.site].append(page)
        found: dict[tuple[str, str], Entity] = {}
        for site, own in by_site.items():
            for entity in self._match_site(own, self._patterns[site]):
                if not self._is_rejected(entity.label, key := name_key(entity.name)):
                    found.setdefault((entity.label, key), entity)
        return list(found.values())

    def _match_site(self, pages: list[Page], patterns: list[Pattern]) -> Iterable[Entity]:
        titles, claimed = (
            Titles.of(without_boilerplate([p.address for p in pages], [p.title for p in pages])),
            set(),
        )
        for pattern in patterns:
            fits = re.compile(pattern.url_regex).fullmatch
            for (row, start, end), name in zip(*titles.read(pattern.cuts), strict=True):
                if (row, pattern.label) not in claimed and fits(pages[row].address) and plausible(name):
                    claimed.add((row, pattern.label))
                    example = example_of(pages[row].url, pages[row].title, start, end)
                    supports = (Support(pattern.id, 1, example),)
                    yield Entity(
                        pattern.label, example.name, pattern.score, supports=supports, provisional=True
                    )

    def _is_rejected(self, label: str, key: str) -> bool:
        verdicts = self._guidance.names
        return not verdicts.get(label, {}).get(key, verdicts.get("", {}).get(key, True))
