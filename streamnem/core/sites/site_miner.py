"""From a unit's pages and templates to its evidence. A site miner judges nothing about classes."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, count, groupby

import numpy as np
from msgspec import Struct

from streamnem.core.evidence import READING, Candidate, Evidence, Readings
from streamnem.core.hashes import name_hashes
from streamnem.core.settings import Settings
from streamnem.core.sites.listing import Listing, take
from streamnem.core.sites.templates import Template
from streamnem.core.sites.url_patterns import Scope
from streamnem.core.sites.url_slots import Slugs, url_regex
from streamnem.core.text_patterns import TextPattern
from streamnem.core.titles import Titles, pieces, plausible, without_boilerplate


def template_evidence(
    site: str, pages: Listing, templates: Iterable[tuple[Scope, Template]], settings: Settings
) -> Evidence:
    """Return what these templates of a unit extract."""
    requests: list[_Request] = []
    for (url, first, stop), template in templates:
        broad = len(requests)
        requests += [_Request(url, range(first, stop), text, broad) for text in template]
    titles = Titles(without_boilerplate(pages.addresses, pages.titles))
    return _evidence(site, pages.addresses, titles, requests, settings)


def window_evidence(
    site: str, pages: Listing, url: str, watched: tuple[str, ...], settings: Settings
) -> Evidence:
    """Return what is extracted by the windows that enough watched names generate in a unit."""
    from streamnem.core.sites.windows import window_patterns

    titles, requests = Titles(pages.titles), list[_Request]()
    for text, generators in sorted(window_patterns(titles.folded, watched).items()):
        if len(generators) >= settings.min_seeds:
            requests.append(_Request(url, range(len(pages)), text, len(requests), sorted(generators)))
    return _evidence(site, pages.addresses, titles, requests, settings)


class _Request(Struct, frozen=True):
    """A candidate whose readings are still to be found."""

    url: str
    rows: range
    text: TextPattern
    broad: int
    generators: list[str] = []


def _evidence(
    site: str, addresses: list[str], titles: Titles, requests: list[_Request], settings: Settings
) -> Evidence:
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    generators = [[numbers[name] for name in request.generators] for request in requests]
    found: list[list[Readings]] = [[] for _ in requests]
    slugs = Slugs(addresses if requests else [])
    for scope, same in groupby(range(len(requests)), key=lambda at: requests[at].rows):
        places = list(same)
        for rows, at in ((rows, at) for rows in pieces(scope) for at in places):
            spans, names = titles.read(requests[at].text, rows)
            found[at].append(readings := np.empty(len(spans), READING))
            table = np.fromiter(chain.from_iterable(spans), np.uint32, 3 * len(spans)).reshape(-1, 3)
            readings["row"], readings["start"], readings["end"] = table.T
            readings["name"] = list(map(numbers.__getitem__, names))
            readings["in_url"] = slugs.spell(readings["row"].tolist(), names)

    spelt = list(numbers)
    good = np.fromiter(map(plausible, spelt), np.bool_, len(spelt))
    hashes, first, place = np.unique(name_hashes(spelt, settings.aliases), True, True)
    regexes = {
        url: url_regex(url, take(addresses, rows)) for url, rows in {(r.url, r.rows) for r in requests}
    }
    candidates = []
    for r, own, generated_by in zip(requests, found, generators, strict=True):
        kept = np.concatenate([readings[good[readings["name"]]] for readings in own])
        kept["name"] = place[kept["name"]]
        by = place[generated_by].tolist()
        candidates.append(Candidate(r.url, regexes[r.url], len(r.rows), r.text, r.broad, kept.tobytes(), by))
    spellings = [spelt[at] for at in first] if settings.contexts == "windows" else []
    return Evidence(site, hashes.tobytes(), candidates, spellings)
