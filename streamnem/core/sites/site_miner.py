"""From a unit's pages and templates to its evidence. A site miner judges nothing about classes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, count, groupby

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from streamnem.core.evidence import READING, Candidate, Evidence, Readings, Sources
from streamnem.core.hashes import Hashes, name_hashes
from streamnem.core.runs import factorize
from streamnem.core.settings import Settings
from streamnem.core.sites.carrying import NOTHING, Carried
from streamnem.core.sites.listing import Listing, Rows, take
from streamnem.core.sites.templates import Template
from streamnem.core.sites.url_patterns import Scope
from streamnem.core.sites.url_slots import Slugs, url_regex
from streamnem.core.text_patterns import TextPattern
from streamnem.core.texts import to_lines
from streamnem.core.titles import Titles, pieces, plausible, without_boilerplate


class _Request(Struct, frozen=True):
    """A candidate whose readings are still to be found."""

    url: str
    rows: range
    text: TextPattern
    broad: int
    generators: list[str] = []


def template_evidence(
    site: str,
    pages: Listing,
    templates: Iterable[tuple[Scope, Template]],
    settings: Settings,
    last: tuple[Evidence, Sources] = NOTHING,
) -> tuple[Evidence, Sources]:
    """Return what these templates of a unit extract. Its `last` evidence saves work, and changes nothing."""
    requests: list[_Request] = []
    for (url, first, stop), template in templates:
        broad = len(requests)
        requests += [_Request(url, range(first, stop), text, broad) for text in template]
    return _evidence(
        site, pages, without_boilerplate(pages.addresses, pages.titles), requests, settings, last
    )


def window_evidence(
    site: str, pages: Listing, url: str, watched: tuple[str, ...], settings: Settings
) -> tuple[Evidence, Sources]:
    """Return what is extracted by the windows that enough watched names generate in a unit."""
    from streamnem.core.sites.windows import window_patterns

    requests: list[_Request] = []
    for text, generators in sorted(window_patterns(Titles.of(pages.titles).folded, watched).items()):
        if len(generators) >= settings.min_seeds:
            requests.append(_Request(url, range(len(pages)), text, len(requests), sorted(generators)))
    return _evidence(site, pages, pages.titles, requests, settings, NOTHING)


def _evidence(
    site: str,
    pages: Listing,
    titles: list[str],
    requests: list[_Request],
    settings: Settings,
    last: tuple[Evidence, Sources],
) -> tuple[Evidence, Sources]:
    sources = Sources(to_lines(pages.urls()), to_lines(titles))
    carried = Carried(last, sources, settings.aliases)
    # Until the names are sorted, the new ones are numbered after those that were carried over.
    numbers: defaultdict[str, int] = defaultdict(count(len(carried.names)).__next__)
    generators = [[numbers[name] for name in request.generators] for request in requests]
    held = [carried.split(request.url, request.text, request.rows) for request in requests]
    found = [[readings] for readings, _ in held]
    for rows, places in groupby(range(len(requests)), key=lambda at: held[at][1]):
        for at, readings in _read(
            pages.addresses, titles, rows, {at: requests[at].text for at in places}, numbers
        ):
            found[at].append(readings)

    spelt = list(numbers)
    is_good = np.concatenate(
        [np.ones(len(carried.names), np.bool_), np.fromiter(map(plausible, spelt), np.bool_)]
    )
    kept = [_in_order(own.compress(is_good[own["name"]])) for own in map(np.concatenate, found)]
    hashes = np.concatenate([carried.names, name_hashes(spelt, settings.aliases)])
    used, place = _sorted_names(hashes, [*(readings["name"] for readings in kept), *generators])
    regexes = {
        url: url_regex(url, take(pages.addresses, rows)) for url, rows in {(r.url, r.rows) for r in requests}
    }
    candidates = []
    for r, readings, generated_by in zip(requests, kept, generators, strict=True):
        readings["name"], by = place[readings["name"]], place[generated_by].tolist()
        candidates.append(
            Candidate(
                r.url, regexes[r.url], r.rows.start, len(r.rows), r.text, r.broad, readings.tobytes(), by
            )
        )
    spellings = take(spelt, used.tolist()) if settings.contexts == "windows" else []
    evidence = Evidence(site, hashes[used].tobytes(), candidates, settings.aliases, spellings)
    return evidence, sources


def _read(
    addresses: list[str],
    titles: list[str],
    rows: Rows,
    texts: dict[int, TextPattern],
    numbers: dict[str, int],
) -> Iterator[tuple[int, Readings]]:
    """Yield what each text pattern finds in these rows, piece by piece. `numbers` gives each name its own."""
    for piece in pieces(rows):
        own, slugs, in_unit = (
            Titles.of(take(titles, piece)),
            Slugs(take(addresses, piece)),
            np.fromiter(piece, np.uint32),
        )
        for at, text in texts.items():
            spans, names = own.read(text)
            readings = np.empty(len(spans), READING)
            places, readings["start"], readings["end"] = (
                np.fromiter(chain.from_iterable(spans), np.uint32).reshape(-1, 3).T
            )
            readings["row"], readings["in_url"] = in_unit[places], slugs.spell(places.tolist(), names)
            readings["name"] = list(map(numbers.__getitem__, names))
            yield at, readings


def _in_order(readings: Readings) -> Readings:
    return readings.take(readings["row"].argsort(kind="stable"))


def _sorted_names(
    hashes: Hashes, uses: list[NDArray[np.uint32] | list[int]]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return the number of one name for each hash that is used, by hash, and each name's place in that order."""
    is_used, place = np.zeros(len(hashes), np.bool_), np.zeros(len(hashes), np.intp)
    for numbers in uses:
        is_used[numbers] = True
    first, place[is_used] = factorize(hashes[is_used])
    return np.flatnonzero(is_used)[first], place
