"""Taking a bucket's new pages into its sites, from stored bytes to stored bytes, so that any process can do it."""

from collections import Counter
from itertools import compress, count

from msgspec import Struct, msgpack, structs
from xxhash import xxh3_128_digest

from streamnem.core.pages import Page, latest
from streamnem.core.settings import Settings
from streamnem.core.sites.lessons import Lesson, study_unit
from streamnem.core.sites.listing import Listing, take
from streamnem.core.sites.url_patterns import URL_PATTERNS, Unit
from streamnem.core.titles import without_boilerplate
from streamnem.tables.encoding import pack, unpack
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
        shelf, listing, added = stored.shelf.added(Listing.of(latest(sites.pop(site))))
        index = _index(site, listing, added, earlier.units if backlog.same_rules else [], settings)
        _count(summary, index, +1)
        done.recent[site], done.indexes[site] = shelf.recent, msgpack.encode(index)
        if shelf.older != stored.shelf.older:
            done.older[site] = shelf.older
    return done


def _sort_by_site(backlog: Backlog, done: Digested) -> dict[str, list[Page]]:
    """Return the pages to add to each site that may have enough, and keep those of the others as small."""
    pages = [page for block in backlog.inbox.values() for page in unpack(block, list[Page])]
    small = unpack(backlog.small, list[Page]) if backlog.small else []
    if small and backlog.same_rules:
        touched = {page.site for page in pages} | backlog.forgotten
        pages += [page for page in small if page.site in touched]
        small = [page for page in small if page.site not in touched]
    else:
        pages, small = pages + small, []
    records = Counter([page.site for page in pages])
    large = [site for site, number in records.items() if number >= backlog.settings.url_frequency]
    sites: dict[str, list[Page]] = {site: [] for site in (*large, *backlog.sites, *backlog.forgotten)}
    few: list[Page] = []
    for page in pages:
        sites.get(page.site, few).append(page)
    small += latest(few)
    live = [page.site for page in small if page.title]
    done.small, done.summary.small_pages, done.summary.small_sites = pack(small), len(live), len(set(live))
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
