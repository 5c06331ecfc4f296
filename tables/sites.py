"""A site miner's tables: the pages of each site, their URL patterns, and what has been reported of them.

New pages wait in their bucket's inbox, so storing a block also marks its sites dirty. Digesting a
bucket empties the inbox in the same write that stores the result.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, Protocol, TypeVar

from msgspec import Struct, msgpack
from xxhash import xxh3_128_digest

from streamnem.core.pages import Page
from streamnem.core.settings import Settings
from streamnem.core.watch import Watch
from streamnem.tables.blocks import BUCKETS, Block, bucket_of
from streamnem.tables.digest import (
    Backlog,
    BucketSummary,
    Owed,
    OwedUnit,
    SiteIndex,
    digest_bucket,
    report_units,
)
from streamnem.tables.encoding import number, unpack
from streamnem.tables.evidence import Report
from streamnem.tables.store import Store, Writes

# Each key is one of these, a bucket in two bytes, and then:
INBOX = b"i/"  # the block's hash -> pages
PAGES = b"p/"  # a site -> blocks of pages, one a unit and last the rest. No site: the small sites' pages.
INDEX = b"u/"  # a site -> SiteIndex
SUMMARY = b"b/"  # nothing -> BucketSummary
REPORTED = b"d/"  # a unit's URL pattern -> the mark of its last acknowledged report

ALL_BUCKETS = range(BUCKETS)

T = TypeVar("T")


class Mapper(Protocol):
    """The built-in `map`, or one that uses other processes."""

    def __call__(self, function: Callable[[Any], T], jobs: Iterable[Any], /) -> Iterator[T]: ...


class Totals(Struct, frozen=True):
    """What has been digested."""

    pages: int = 0
    sites: int = 0
    url_patterns: int = 0


class SiteTables:
    """One thread may `add` while another does the rest."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, blocks: Iterable[Block], also: Writes | None = None, *, sync: bool = False) -> None:
        """Store blocks, together with `also`. Adding a page twice changes nothing."""
        writes = {_key(INBOX, block.bucket) + xxh3_128_digest(block.data): block.data for block in blocks}
        self._store.write({**writes, **(also or {})}, sync=sync)

    def dirty(
        self, settings: Settings, forgotten: frozenset[str], buckets: Iterable[int] = ALL_BUCKETS
    ) -> list[int]:
        """Return the buckets that have new pages, or were digested under other rules."""
        return [b for b in buckets if self._outdated(b, settings, forgotten) or any(self._scan(INBOX, b))]

    def digest(
        self, buckets: Iterable[int], settings: Settings, forgotten: frozenset[str], mapper: Mapper = map
    ) -> Iterator[int]:
        """Sort the new pages of `buckets` into their sites and units. Yields each bucket when it is stored."""
        # The largest go first, so that no process is left alone with one at the end.
        ordered = sorted(
            buckets, key=lambda bucket: -sum(len(block) for _, block in self._scan(INBOX, bucket))
        )
        backlogs = (self._backlog(bucket, settings, forgotten) for bucket in ordered)
        for done in mapper(digest_bucket, backlogs):
            writes: dict[bytes, bytes | None] = {_key(INBOX, done.bucket) + key: None for key in done.inbox}
            writes |= {_key(PAGES, done.bucket, site): value for site, value in done.pages.items()}
            writes |= {_key(INDEX, done.bucket, site): value for site, value in done.indexes.items()}
            self._store.write({**writes, _key(SUMMARY, done.bucket): msgpack.encode(done.summary)})
            yield done.bucket

    def owed(self, watch: Watch, settings: Settings, buckets: Iterable[int] = ALL_BUCKETS) -> Iterator[Owed]:
        """Yield, for each bucket, the units whose evidence under `watch` is not what was last reported."""
        # Windows are cut around the watched names, so their evidence changes with every name watched.
        by_hits = f"{watch.version} {settings.min_seeds}".encode() if settings.contexts == "windows" else b""
        for bucket in buckets:
            reported = dict(self._scan(REPORTED, bucket))
            owed = Owed(bucket, settings, watch.names)
            units = [
                (site.decode(), place, unit)
                for site, value in self._scan(INDEX, bucket)
                for place, unit in enumerate(msgpack.decode(value, type=SiteIndex).units)
            ]
            answers = iter(watch.wanted([names for *_, unit in units for names in unit.names]))
            for site, place, unit in units:
                wanted = list(islice(answers, len(unit.names)))
                mark = unit.mark + bytes(wanted) + by_hits
                if (by_hits or any(wanted)) and reported.pop(unit.url.encode(), None) != mark:
                    owed.units.append(OwedUnit(site, place, unit.url, unit.templates, wanted, mark))
            owed.retracted = list(reported)
            if owed.units or owed.retracted:
                yield owed

    def reports(self, owed: Iterable[Owed], mapper: Mapper = map) -> Iterator[list[Report]]:
        """Make the reports that are owed, a bucket at a time. Digest nothing between `owed` and this."""
        return mapper(report_units, map(self._with_pages, owed))

    def acknowledge(self, reports: Iterable[Report]) -> None:
        """Note that the rescorer has these reports. Until then they stay owed."""
        self._store.write({REPORTED + report.key: report.mark or None for report in reports})

    def drop(self, buckets: Iterable[int], also: Writes | None = None) -> None:
        """Delete all that is stored of these buckets."""
        tables = (INBOX, PAGES, INDEX, SUMMARY, REPORTED)
        self._store.write(also or {}, clear=[_key(table, bucket) for bucket in buckets for table in tables])

    def totals(self, buckets: Iterable[int] = ALL_BUCKETS) -> Totals:
        summaries = [self._summary(bucket) for bucket in buckets]
        return Totals(
            sum(s.pages + s.small_pages for s in summaries),
            sum(s.sites + s.small_sites for s in summaries),
            sum(s.url_patterns for s in summaries),
        )

    def pages(self, site: str | None = None) -> Iterator[tuple[str, list[Page]]]:
        """Yield the digested pages of one site or of all, with their URL pattern, or "" if they have none."""
        for bucket in ALL_BUCKETS if site is None else [bucket_of(site)]:
            for name, value in self._scan(PAGES, bucket):
                if site is None or name.decode() in ("", site):
                    index = self._store.get(_key(INDEX, bucket) + name)
                    urls = [unit.url for unit in msgpack.decode(index, type=SiteIndex).units] if index else []
                    for url, block in zip([*urls, ""], msgpack.decode(value, type=list[bytes]), strict=True):
                        yield (
                            url,
                            [p for p in unpack(block, list[Page]) if p.title and site in (None, p.site)],
                        )

    def _backlog(self, bucket: int, settings: Settings, forgotten: frozenset[str]) -> Backlog:
        return Backlog(
            bucket,
            settings,
            _forgotten_in(bucket, forgotten),
            self._summary(bucket),
            inbox=dict(self._scan(INBOX, bucket)),
            pages={site.decode(): value for site, value in self._scan(PAGES, bucket)},
            indexes={site.decode(): value for site, value in self._scan(INDEX, bucket)},
        )

    def _with_pages(self, owed: Owed) -> Owed:
        for site in {unit.site for unit in owed.units}:
            owed.pages[site] = self._store.get(_key(PAGES, owed.bucket, site)) or b""
        return owed

    def _outdated(self, bucket: int, settings: Settings, forgotten: frozenset[str]) -> bool:
        summary = self._summary(bucket)
        rules = settings.for_sites, _forgotten_in(bucket, forgotten)
        return summary.rules is not None and (summary.rules, summary.forgotten) != rules

    def _summary(self, bucket: int) -> BucketSummary:
        stored = self._store.get(_key(SUMMARY, bucket))
        return msgpack.decode(stored, type=BucketSummary) if stored else BucketSummary()

    def _scan(self, table: bytes, bucket: int) -> Iterator[tuple[bytes, bytes]]:
        prefix = _key(table, bucket)
        return ((key.removeprefix(prefix), value) for key, value in self._store.scan(prefix))


def _key(table: bytes, bucket: int, site: str = "") -> bytes:
    return table + number(bucket, 2) + site.encode()


def _forgotten_in(bucket: int, forgotten: frozenset[str]) -> frozenset[str]:
    return frozenset(site for site in forgotten if bucket_of(site) == bucket)
