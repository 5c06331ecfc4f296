"""The site miner: from one site's pages to units, and from a unit to evidence. It judges nothing about classes."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from msgspec import Struct

from streamnem.core.evidence import READING, Candidate, Evidence
from streamnem.core.hashes import distinct, name_hashes
from streamnem.core.pages import Page
from streamnem.core.settings import Settings
from streamnem.core.sites.templates import learn_patterns
from streamnem.core.sites.url_patterns import Unit, home_patterns, one_slot_patterns, whole_site
from streamnem.core.sites.url_slots import Slugs, url_regex
from streamnem.core.text_patterns import TextPattern
from streamnem.core.titles import Titles, plausible, without_boilerplate
from streamnem.core.watch import WATCHED_NAMES_NEEDED

URL_PATTERNS = {"home": home_patterns, "one-slot": one_slot_patterns, "none": whole_site}
ROWS_AT_ONCE = 20_000  # Few enough that their spans and names stay in the processor's cache.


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
    return templates, [_extracted(template, titles, settings) for template in templates]


def template_evidence(pages: list[Page], templates: list[Template], settings: Settings) -> Evidence:
    """Return what these templates of a unit extract."""
    book = _Book(pages, Titles(without_boilerplate(pages)))
    for template in templates:
        broad = len(book.candidates)
        for text in template.texts:
            book.read(template.url, range(template.first, template.stop), text, broad)
    return book.evidence(settings)


def window_evidence(pages: list[Page], url: str, watched: tuple[str, ...], settings: Settings) -> Evidence:
    """Return what is extracted by the windows that enough watched names generate in a unit."""
    from streamnem.core.sites.windows import window_patterns

    book = _Book(pages, Titles([page.title for page in pages]))
    for text, generators in sorted(window_patterns(book.titles.folded, watched).items()):
        if len(generators) >= max(WATCHED_NAMES_NEEDED, settings.min_seeds):
            book.read(url, range(len(pages)), text, len(book.candidates), sorted(generators))
    return book.evidence(settings)


def _extracted(template: Template, titles: Titles, settings: Settings) -> bytes:
    rows = range(template.first, template.stop)
    pieces = (rows[at : at + ROWS_AT_ONCE] for at in range(0, len(rows), ROWS_AT_ONCE))
    hashes = [name_hashes(titles.read(template.texts[0], piece)[1], settings.aliases) for piece in pieces]
    return distinct(np.concatenate(hashes)).tobytes()


class _Book:
    """Collects the candidates of a unit, and numbers their names."""

    def __init__(self, pages: list[Page], titles: Titles) -> None:
        self.pages, self.titles, self.slugs = pages, titles, Slugs(pages)
        self.candidates: list[tuple[str, TextPattern, int, np.ndarray, list[int]]] = []
        self.urls: dict[str, tuple[str, int]] = {}
        self.numbers: dict[str, int] = {}

    def read(
        self, url: str, rows: range, text: TextPattern, broad: int, generators: Sequence[str] = ()
    ) -> None:
        if url not in self.urls:
            self.urls[url] = url_regex(url, self.pages[rows.start : rows.stop]), len(rows)
        spans, names = self.titles.read(text, rows)
        readings = np.empty(len(spans), READING)
        table = np.fromiter(chain.from_iterable(spans), np.uint32, 3 * len(spans)).reshape(-1, 3)
        readings["row"], readings["start"], readings["end"] = table.T
        readings["name"] = self._number(names)
        readings["in_url"] = self.slugs.spell(readings["row"].tolist(), names)
        self.candidates.append((url, text, broad, readings, self._number(generators)))

    def evidence(self, settings: Settings) -> Evidence:
        spelt = list(self.numbers)
        good = np.fromiter(map(plausible, spelt), np.bool_, len(spelt))
        hashes, first, place = np.unique(name_hashes(spelt, settings.aliases), True, True)
        candidates = []
        for url, text, broad, readings, generators in self.candidates:
            kept = readings[good[readings["name"]]]
            kept["name"] = place[kept["name"]]
            generated_by = sorted(set(place[generators].tolist()))
            candidates.append(Candidate(url, *self.urls[url], text, broad, kept.tobytes(), generated_by))
        spellings = [spelt[at] for at in first] if settings.contexts == "windows" else []
        return Evidence(self.pages[0].site, hashes.tobytes(), candidates, spellings)

    def _number(self, names: Sequence[str]) -> list[int]:
        numbers = self.numbers
        return [numbers.setdefault(name, len(numbers)) for name in names]
