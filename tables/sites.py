"""A site miner's tables: the pages of each site, their URL patterns, and what has been reported of them.

New pages wait in their bucket's inbox, so storing a block also marks its sites dirty. Digesting a
bucket empties the inbox in the same write that stores the result.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from msgspec import Struct, msgpack
from xxhash import xxh3_128_digest

from streamnem.core.mapper import Mapper
from streamnem.core.pages import Page, latest
from streamnem.core.settings import Settings
from streamnem.core.titles import pieces
from streamnem.core.watch import Watch
from streamnem.tables.blocks import BUCKETS, Block, bucket_of, records_in, sites_of
from streamnem.tables.digest import Backlog, BucketSummary, StoredSite, digest_bucket
from streamnem.tables.encoding import number, unpack
from streamnem.tables.evidence import EvidenceTable, Report
from streamnem.tables.indexes import SiteIndex, SiteNames
from streamnem.tables.reports import Owed, OwedUnit, report_units
from streamnem.tables.shelves import Shelf
from streamnem.tables.store import Store, Writes

# Each key is one of these, a bucket in two bytes, and then:
INBOX = b"i/"  # the block's hash -> pages
OLDER = b"p/"  # a site -> most of its pages
RECENT = b"n/"  # a site -> its pages since those were written
SMALL = b"s/"  # nothing -> the pages of the sites that have too few for a URL pattern
INDEX = b"u/"  # a site -> SiteIndex
SUMMARY = b"b/"  # nothing -> BucketSummary
REPORTED = b"d/"  # a unit's URL pattern -> the mark of its last acknowledged report

ALL_BUCKETS = range(BUCKETS)

_NAMES = msgpack.Decoder(SiteNames)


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
            for table, values in ((OLDER, done.older), (RECENT, done.recent), (INDEX, done.indexes)):
                writes |= {_key(table, done.bucket, site): value or None for site, value in values.items()}
            writes[_key(SMALL, done.bucket)] = done.small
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
                (
                    site.decode(),
                    place,
                    unit,
                    [own for lesson in unit.lessons.values() for own in lesson.names],
                )
                for site, value in self._scan(INDEX, bucket)
                for place, unit in enumerate(_NAMES.decode(value).units)
            ]
            answers = iter(watch.wanted([own for *_, names in units for own in names]))
            for site, place, unit, names in units:
                wanted = list(islice(answers, len(names)))
                mark = unit.mark + bytes(wanted) + by_hits
                if (by_hits or any(wanted)) and reported.pop(unit.url.encode(), None) != mark:
                    owed.units.append(
                        OwedUnit(number(bucket, 2) + unit.url.encode(), site, place, wanted, mark)
                    )
            owed.retracted = list(reported)
            if owed.units or owed.retracted:
                yield owed

    def reports(self, owed: Iterable[Owed], mapper: Mapper = map) -> Iterator[list[Report]]:
        """Make the reports that are owed, a bucket at a time. Digest nothing between `owed` and this."""
        return mapper(report_units, map(self._with_pages, owed))

    def acknowledge(self, reports: Iterable[Report], also: Writes | None = None) -> None:
        """Note, together with `also`, that the rescorer has these reports. Until then they stay owed."""
        marks = {REPORTED + report.key: report.mark or None for report in reports}
        self._store.write({**marks, **(also or {})})

    def drop(self, buckets: Iterable[int], also: Writes | None = None) -> None:
        """Delete all that is stored of these buckets."""
        tables = (INBOX, OLDER, RECENT, SMALL, INDEX, SUMMARY, REPORTED)
        self._store.write(also or {}, clear=[_key(table, bucket) for bucket in buckets for table in tables])

    def totals(self, buckets: Iterable[int] = ALL_BUCKETS) -> Totals:
        summaries = [self._summary(bucket) for bucket in buckets]
        return Totals(
            sum(s.pages + s.small_pages for s in summaries),
            sum(s.sites + s.small_sites for s in summaries),
            sum(s.url_patterns for s in summaries),
        )

    def pages(self) -> Iterator[tuple[str, list[Page]]]:
        """Yield the digested pages, some at a time, with their URL pattern, or "" if they have none."""
        for bucket in ALL_BUCKETS:
            if small := self._store.get(_key(SMALL, bucket)):
                yield "", [page for page in latest(unpack(small, list[Page])) if page.title]
            for site in self._sites_in(bucket):
                yield from _by_unit(site, self._stored(bucket, site))

    def _backlog(self, bucket: int, settings: Settings, forgotten: frozenset[str]) -> Backlog:
        """The sites to digest again are those with new pages, or all if the rules have changed."""
        inbox, sites = dict(self._scan(INBOX, bucket)), self._sites_in(bucket)
        if sites and not self._outdated(bucket, settings, forgotten):
            touched = set(sites_of(records_in(inbox.values())))
            sites = [site for site in sites if site in touched]
        return Backlog(
            bucket,
            settings,
            _forgotten_in(bucket, forgotten),
            self._summary(bucket),
            inbox,
            {site: self._stored(bucket, site) for site in sites},
            self._store.get(_key(SMALL, bucket)) or b"",
        )

    def _with_pages(self, owed: Owed) -> Owed:
        owed.sites = {
            site: self._stored(owed.bucket, site) for site in sorted({unit.site for unit in owed.units})
        }
        owed.last = {unit.key: EvidenceTable(self._store).stored(unit.key) for unit in owed.units}
        return owed

    def _sites_in(self, bucket: int) -> list[str]:
        return [site.decode() for site, _ in self._scan(INDEX, bucket)]

    def _stored(self, bucket: int, site: str) -> StoredSite:
        older, recent, index = (
            self._store.get(_key(table, bucket, site)) or b"" for table in (OLDER, RECENT, INDEX)
        )
        return StoredSite(Shelf(older, recent), index)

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


def _by_unit(site: str, stored: StoredSite) -> Iterator[tuple[str, list[Page]]]:
    listing = stored.shelf.pages()
    homes = {unit.url: unit.rows_in(listing) for unit in msgpack.decode(stored.index, type=SiteIndex).units}
    housed = set(chain.from_iterable(homes.values()))
    homeless = [row for row, title in enumerate(listing.titles) if title and row not in housed]
    for url, rows in (*homes.items(), ("", homeless)):
        yield from ((url, listing.only(piece).pages(site)) for piece in pieces(rows))


def _key(table: bytes, bucket: int, site: str = "") -> bytes:
    return table + number(bucket, 2) + site.encode()


def _forgotten_in(bucket: int, forgotten: frozenset[str]) -> frozenset[str]:
    return frozenset(site for site in forgotten if bucket_of(site) == bucket)
