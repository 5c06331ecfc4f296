"""Taking a bucket's new pages into its sites, from stored bytes to stored bytes, so that any process can do it."""

from collections import Counter
from itertools import compress, count
from operator import not_

from msgspec import Raw, Struct, msgpack, structs
from xxhash import xxh3_128_digest

from streamnem.core.pages import Page, latest
from streamnem.core.settings import Settings
from streamnem.core.sites.lessons import Lesson, study_unit
from streamnem.core.sites.listing import Listing, take
from streamnem.core.sites.url_patterns import URL_PATTERNS, Unit
from streamnem.core.titles import without_boilerplate
from streamnem.tables.blocks import pages_of, records_in, sites_of
from streamnem.tables.encoding import pack
from streamnem.tables.indexes import SiteIndex, UnitIndex
from streamnem.tables.shelves import Shelf


class BucketSummary(Struct):
    """The rules by which a bucket was digested, and its counts."""

    rules: tuple[str, int, str, bool] | None = None
    forgotten: frozenset[str] = frozenset()
    pages: int = 0
    sites: int = 0
    url_patterns: int = 0
    small_pages: int = 0
    small_sites: int = 0


class StoredSite(Struct, frozen=True):
    shelf: Shelf = Shelf()
    index: bytes = b""


class Backlog(Struct):
    """The `sites` to digest again, and the pages of the `small` ones, which are too few for a URL pattern."""

    bucket: int
    settings: Settings
    forgotten: frozenset[str]
    summary: BucketSummary
    inbox: dict[bytes, bytes]
    sites: dict[str, StoredSite]
    small: bytes

    @property
    def same_rules(self) -> bool:
        return self.summary.rules == self.settings.for_sites


class Digested(Struct):
    """The values that changed, by site, and the inbox entries that they took in. An empty value is gone."""

    bucket: int
    summary: BucketSummary
    inbox: list[bytes]
    small: bytes = b""
    older: dict[str, bytes] = {}
    recent: dict[str, bytes] = {}
    indexes: dict[str, bytes] = {}


def digest_bucket(backlog: Backlog) -> Digested:
    settings = backlog.settings
    summary = structs.replace(backlog.summary, rules=settings.for_sites, forgotten=backlog.forgotten)
    done = Digested(backlog.bucket, summary, list(backlog.inbox))
    sites = _sort_by_site(backlog, done)
    for site in sorted(sites):
        stored = backlog.sites.get(site, StoredSite())
        earlier = msgpack.decode(stored.index, type=SiteIndex) if stored.index else SiteIndex()
        _count(summary, earlier, -1)
        if site in backlog.forgotten:
            done.older[site] = done.recent[site] = done.indexes[site] = b""
            continue
        shelf, listing, added = stored.shelf.added(Listing.of(latest(pages_of(sites.pop(site)))))
        index = _index(site, listing, added, earlier.units if backlog.same_rules else [], settings)
        _count(summary, index, +1)
        done.recent[site], done.indexes[site] = shelf.recent, msgpack.encode(index)
        if shelf.older != stored.shelf.older:
            done.older[site] = shelf.older
    return done


def _sort_by_site(backlog: Backlog, done: Digested) -> dict[str, list[Raw]]:
    """Return the records to add to each site that may have enough, and keep those of the others as small."""
    new, small = records_in(backlog.inbox.values()), records_in([backlog.small])
    names = sites_of(new)
    touched = {*names, *backlog.forgotten}
    is_touched = [site in touched for site in sites_of(small)] if backlog.same_rules else [True] * len(small)
    again = list(compress(small, is_touched))
    names += sites_of(again)

    large = [site for site, records in Counter(names).items() if records >= backlog.settings.url_frequency]
    sites: dict[str, list[Raw]] = {site: [] for site in (*large, *backlog.sites, *backlog.forgotten)}
    few: list[Raw] = []
    for site, record in zip(names, new + again, strict=True):
        sites.get(site, few).append(record)
    pages = latest(pages_of(few))
    _count_small(done.summary, pages_of(again), -1)
    _count_small(done.summary, pages, +1)
    done.small = pack([*compress(small, map(not_, is_touched)), *pages])
    return sites


def _index(
    site: str, pages: Listing, added: list[int], earlier: list[UnitIndex], settings: Settings
) -> SiteIndex:
    is_new = [False] * len(pages)
    for row in added:
        is_new[row] = True
    live = range(len(pages)) if all(pages.titles) else list(compress(count(), pages.titles))
    lessons = {url: lesson for unit in earlier for url, lesson in unit.lessons.items()}
    known, units = {unit.mark: unit for unit in earlier}, []
    for unit in URL_PATTERNS[settings.url_patterns](
        site, take(pages.addresses, live), settings.url_frequency
    ):
        unit = unit.within(live)
        own = pages.only(unit.rows)
        mark = _mark(unit, own, settings)
        learnt = (
            known[mark].lessons
            if mark in known
            else _study(unit, own, take(is_new, unit.rows), lessons, settings)
        )
        units.append(UnitIndex.of(unit, mark, learnt, len(pages)))
    return SiteIndex(units, len(live))


def _mark(unit: Unit, pages: Listing, settings: Settings) -> bytes:
    """Identify all that a unit's evidence depends on. A page that was only fetched again changes none of it."""
    columns = pages.addresses, pages.wrappings, pages.titles
    return xxh3_128_digest(msgpack.encode([settings.for_sites, unit.scopes, columns]))


def _study(
    unit: Unit, pages: Listing, is_new: list[bool], earlier: dict[str, Lesson], settings: Settings
) -> dict[str, Lesson]:
    if settings.contexts == "windows":
        return {}
    return study_unit(
        unit, without_boilerplate(pages.addresses, pages.titles), is_new, earlier, settings.aliases
    )


def _count(summary: BucketSummary, index: SiteIndex, sign: int) -> None:
    summary.pages += sign * index.pages
    summary.sites += sign * (index.pages > 0)
    summary.url_patterns += sign * len(index.units)


def _count_small(summary: BucketSummary, pages: list[Page], sign: int) -> None:
    live = [page.site for page in pages if page.title]
    summary.small_pages += sign * len(live)
    summary.small_sites += sign * len(set(live))
