"""The site miner: from one site's pages to units, and from a unit to evidence. It judges nothing about classes."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, count, groupby

import numpy as np
from msgspec import Struct

from streamnem.core.evidence import READING, Candidate, Evidence, Readings
from streamnem.core.hashes import Hashes, distinct, name_hashes
from streamnem.core.pages import Page
from streamnem.core.settings import Settings
from streamnem.core.sites.templates import learn_patterns
from streamnem.core.sites.url_patterns import Unit, home_patterns, one_slot_patterns, whole_site
from streamnem.core.sites.url_slots import Slugs, url_regex
from streamnem.core.text_patterns import TextPattern
from streamnem.core.titles import Titles, plausible, without_boilerplate

URL_PATTERNS = {"home": home_patterns, "one-slot": one_slot_patterns, "none": whole_site}
ROWS_AT_ONCE = 4_000  # Few enough that their spans and names stay in the processor's cache.
ROWS_TRIED = 300


class Template(Struct, frozen=True, array_like=True):
    """A broad text pattern and its narrower forms, for a range of a unit's rows."""

    url: str
    first: int
    stop: int
    texts: list[TextPattern]


def divide_site(pages: Sequence[Page], settings: Settings) -> tuple[list[Unit], list[Page]]:
    """Divide the latest pages of a site into units. The rest are withdrawals, and pages of no frequent pattern."""
    live = [page for page in pages if page.title]
    units = list(URL_PATTERNS[settings.url_patterns](live, settings.url_frequency))
    housed = {page.address for unit in units for page in unit.pages}
    return units, [page for page in pages if page.address not in housed]


def learn_templates(unit: Unit, settings: Settings) -> tuple[list[Template], list[bytes]]:
    """Return a unit's templates, and for each the hashes of the names that it extracts."""
    if settings.contexts == "windows":
        return [], []
    titles = Titles(without_boilerplate(unit.pages))
    templates = [
        Template(url, first, stop, texts)
        for url, first, stop in [(unit.url, 0, len(unit.pages)), *unit.sections]
        for texts in learn_patterns(titles.masked[first:stop])
    ]
    if unit.sections:
        rows = range(0, len(unit.pages), len(unit.pages) // ROWS_TRIED + 1)
        templates = [t for t in templates if t.url != unit.url or _spans_sections(t, unit, titles, rows)]
    hashes: list[list[Hashes]] = [[] for _ in templates]
    for at, rows in _in_pieces([range(t.first, t.stop) for t in templates]):
        hashes[at].append(name_hashes(titles.read(templates[at].texts[0], rows)[1], settings.aliases))
    return templates, [distinct(np.concatenate(own)).tobytes() for own in hashes]


def _spans_sections(template: Template, unit: Unit, titles: Titles, rows: range) -> bool:
    """A unit's own template is worth reading only if it is not just that of one section."""
    matched = [row for row, _, _ in titles.read(template.texts[0], rows)[0]]
    inside = (bisect_left(matched, stop) - bisect_left(matched, first) for _, first, stop in unit.sections)
    return not matched or max(inside) < len(matched)


def template_evidence(pages: list[Page], templates: list[Template], settings: Settings) -> Evidence:
    """Return what these templates of a unit extract."""
    requests: list[_Request] = []
    for template in templates:
        broad = len(requests)
        requests += [
            _Request(template.url, range(template.first, template.stop), text, broad)
            for text in template.texts
        ]
    return _evidence(pages, Titles(without_boilerplate(pages)), requests, settings)


def window_evidence(pages: list[Page], url: str, watched: tuple[str, ...], settings: Settings) -> Evidence:
    """Return what is extracted by the windows that enough watched names generate in a unit."""
    from streamnem.core.sites.windows import window_patterns

    titles, requests = Titles([page.title for page in pages]), list[_Request]()
    for text, generators in sorted(window_patterns(titles.folded, watched).items()):
        if len(generators) >= settings.min_seeds:
            requests.append(_Request(url, range(len(pages)), text, len(requests), sorted(generators)))
    return _evidence(pages, titles, requests, settings)


class _Request(Struct, frozen=True):
    """A candidate whose readings are still to be found."""

    url: str
    rows: range
    text: TextPattern
    broad: int
    generators: list[str] = []


def _in_pieces(ranges: list[range]) -> Iterator[tuple[int, range]]:
    """Yield each range's place with each piece of it. Equal ranges take their turns piece by piece."""
    for rows, same in groupby(range(len(ranges)), key=ranges.__getitem__):
        places = list(same)
        for start in range(0, len(rows), ROWS_AT_ONCE):
            yield from ((at, rows[start : start + ROWS_AT_ONCE]) for at in places)


def _evidence(pages: list[Page], titles: Titles, requests: list[_Request], settings: Settings) -> Evidence:
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    generators = [[numbers[name] for name in request.generators] for request in requests]
    found: list[list[Readings]] = [[] for _ in requests]
    slugs = Slugs(pages if requests else [])
    for at, rows in _in_pieces([request.rows for request in requests]):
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
        url: url_regex(url, pages[rows.start : rows.stop])
        for url, rows in {(r.url, r.rows) for r in requests}
    }
    candidates = []
    for r, pieces, generated_by in zip(requests, found, generators, strict=True):
        kept = np.concatenate([readings[good[readings["name"]]] for readings in pieces])
        kept["name"] = place[kept["name"]]
        by = place[generated_by].tolist()
        candidates.append(Candidate(r.url, regexes[r.url], len(r.rows), r.text, r.broad, kept.tobytes(), by))
    spellings = [spelt[at] for at in first] if settings.contexts == "windows" else []
    return Evidence(pages[0].site, hashes.tobytes(), candidates, spellings)
