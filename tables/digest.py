"""The site miner's work on one bucket, from stored bytes to stored bytes, so that any process can do it."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import compress
from operator import attrgetter

from msgspec import Struct, msgpack
from xxhash import xxh3_128_digest

from streamnem.core.evidence import Evidence, Sources
from streamnem.core.pages import Page, latest
from streamnem.core.settings import Settings
from streamnem.core.sites.site_miner import (
    Template,
    divide_site,
    learn_templates,
    template_evidence,
    window_evidence,
)
from streamnem.core.sites.url_patterns import Unit
from streamnem.tables.encoding import number, pack, unpack
from streamnem.tables.evidence import Report

SMALL_SITES = ""  # Sites with too few pages for any URL pattern share one value.


class UnitIndex(Struct, frozen=True, array_like=True):
    """A row of a site's URL-pattern frequency table. `names` has hashes, for each template."""

    url: str
    pages: int
    mark: bytes
    names: list[bytes]
    templates: bytes


class SiteIndex(Struct, frozen=True, array_like=True):
    pages: int
    units: list[UnitIndex]


class BucketSummary(Struct):
    """The rules by which a bucket was digested, and its counts."""

    rules: tuple[str, int, str, bool] | None = None
    forgotten: frozenset[str] = frozenset()
    pages: int = 0
    sites: int = 0
    url_patterns: int = 0
    small_pages: int = 0
    small_sites: int = 0


class Backlog(Struct):
    bucket: int
    settings: Settings
    forgotten: frozenset[str]
    summary: BucketSummary
    inbox: dict[bytes, bytes]
    pages: dict[str, bytes]
    indexes: dict[str, bytes]


class Digested(Struct):
    """The values that changed, by site, and the inbox entries that they took in."""

    bucket: int
    summary: BucketSummary
    inbox: list[bytes]
    pages: dict[str, bytes | None] = {}
    indexes: dict[str, bytes | None] = {}


class OwedUnit(Struct, frozen=True):
    """A unit to report: its place in its site, which of its templates are `wanted`, and the report's mark."""

    site: str
    place: int
    url: str
    templates: bytes
    wanted: list[bool]
    mark: bytes


class Owed(Struct):
    """The units of a bucket to report and to retract."""

    bucket: int
    settings: Settings
    watched: tuple[str, ...]
    units: list[OwedUnit] = []
    retracted: list[bytes] = []
    pages: dict[str, bytes] = {}


def digest_bucket(backlog: Backlog) -> Digested:
    """Divide again each site that has new pages, or every site if the rules have changed."""
    summary, settings = backlog.summary, backlog.settings
    done = Digested(backlog.bucket, summary, list(backlog.inbox))
    sites: defaultdict[str, list[Page]] = defaultdict(list)
    _sort_by_site(backlog.inbox.values(), sites)
    new_rules = (summary.rules, summary.forgotten) != (settings.for_sites, backlog.forgotten)
    summary.rules, summary.forgotten = settings.for_sites, backlog.forgotten

    if small := backlog.pages.get(SMALL_SITES):
        _sort_by_site(_blocks(small), sites)
    small_pages: list[Page] = []
    for site in sorted(sites.keys() | (backlog.indexes.keys() if new_rules else set())):
        pages, earlier = sites.pop(site, []), SiteIndex(0, [])
        if site in backlog.indexes:
            pages += (page for block in _blocks(backlog.pages[site]) for page in unpack(block, list[Page]))
            earlier = msgpack.decode(backlog.indexes[site], type=SiteIndex)
            _count(summary, earlier, -1)
            done.pages[site] = done.indexes[site] = None
        if site in backlog.forgotten:
            continue
        pages = latest(pages)
        if len(pages) < settings.url_frequency:
            small_pages += pages
        else:
            _store_site(site, pages, earlier.units, settings, done)

    done.pages[SMALL_SITES] = msgpack.encode([pack(small_pages)])
    live = [page.site for page in small_pages if page.title]
    summary.small_pages, summary.small_sites = len(live), len(set(live))
    return done


def report_units(owed: Owed) -> list[Report]:
    bucket = number(owed.bucket, 2)
    reports = [Report(bucket + url) for url in owed.retracted]
    blocks = {site: _blocks(value) for site, value in owed.pages.items()}
    for unit in owed.units:
        pages = unpack(blocks[unit.site][unit.place], list[Page])
        evidence = _evidence(pages, unit, owed)
        sources = Sources("\n".join([p.url for p in pages]), "\n".join([p.title for p in pages]))
        content = (pack(evidence), pack(sources)) if evidence.candidates else ()
        reports.append(Report(bucket + unit.url.encode(), unit.mark, *content))
    return reports


def _evidence(pages: list[Page], unit: OwedUnit, owed: Owed) -> Evidence:
    if owed.settings.contexts == "windows":
        return window_evidence(pages, unit.url, owed.watched, owed.settings)
    templates = compress(unpack(unit.templates, list[Template]), unit.wanted)
    return template_evidence(pages, list(templates), owed.settings)


def _store_site(
    site: str, pages: list[Page], earlier: list[UnitIndex], settings: Settings, done: Digested
) -> None:
    units, rest = divide_site(pages, settings)
    known = {row.mark: row for row in earlier}
    rows = [known.get(mark := _mark(unit, settings)) or _index(unit, mark, settings) for unit in units]
    index = SiteIndex(sum(row.pages for row in rows) + sum(1 for page in rest if page.title), rows)
    done.pages[site] = msgpack.encode([*(pack(unit.pages) for unit in units), pack(rest)])
    done.indexes[site] = msgpack.encode(index)
    _count(done.summary, index, +1)


def _mark(unit: Unit, settings: Settings) -> bytes:
    """Identify all that a unit's evidence depends on. A page that was only fetched again changes none of it."""
    urls, titles = ([*map(attrgetter(name), unit.pages)] for name in ("url", "title"))
    return xxh3_128_digest(msgpack.encode([settings.for_sites, unit.url, unit.sections, urls, titles]))


def _index(unit: Unit, mark: bytes, settings: Settings) -> UnitIndex:
    templates, names = learn_templates(unit, settings)
    return UnitIndex(unit.url, len(unit.pages), mark, names, pack(templates))


def _count(summary: BucketSummary, index: SiteIndex, sign: int) -> None:
    summary.pages += sign * index.pages
    summary.sites += sign * (index.pages > 0)
    summary.url_patterns += sign * len(index.units)


def _sort_by_site(blocks: Iterable[bytes], sites: defaultdict[str, list[Page]]) -> None:
    for block in blocks:
        for page in unpack(block, list[Page]):
            sites[page.site].append(page)


def _blocks(value: bytes) -> list[bytes]:
    return msgpack.decode(value, type=list[bytes])
