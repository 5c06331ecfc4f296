"""Making the reports that a bucket owes, from stored bytes to stored bytes, so that any process can do it."""

from collections.abc import Iterator
from itertools import compress

from msgspec import Struct, msgpack

from streamnem.core.evidence import Evidence, Sources
from streamnem.core.settings import Settings
from streamnem.core.sites.carrying import NOTHING
from streamnem.core.sites.listing import Listing
from streamnem.core.sites.site_miner import template_evidence, window_evidence
from streamnem.tables.digest import StoredSite
from streamnem.tables.encoding import number, pack, unpack
from streamnem.tables.evidence import Report
from streamnem.tables.indexes import SiteIndex, UnitIndex


class OwedUnit(Struct, frozen=True):
    """A unit to report: its place in its site, which of its templates are `wanted`, and the report's mark."""

    key: bytes
    site: str
    place: int
    wanted: list[bool]
    mark: bytes


class Owed(Struct):
    """The units of a bucket to report and to retract. `last` has what the evidence table here holds of them."""

    bucket: int
    settings: Settings
    watched: tuple[str, ...]
    units: list[OwedUnit] = []
    retracted: list[bytes] = []
    sites: dict[str, StoredSite] = {}
    last: dict[bytes, Report] = {}


def report_units(owed: Owed) -> list[Report]:
    retractions = [Report(number(owed.bucket, 2) + url) for url in owed.retracted]
    return [*retractions, *(report for site in owed.sites for report in _reports(site, owed))]


def _reports(site: str, owed: Owed) -> Iterator[Report]:
    listing, units = (
        owed.sites[site].shelf.pages(),
        msgpack.decode(owed.sites[site].index, type=SiteIndex).units,
    )
    for asked in (asked for asked in owed.units if asked.site == site):
        unit = units[asked.place]
        pages = listing.only(unit.rows_in(listing))
        evidence, sources = _evidence(pages, unit, asked, owed)
        content = (pack(evidence, quickly=True), pack(sources, quickly=True)) if evidence.candidates else ()
        yield Report(asked.key, asked.mark, *content)


def _evidence(pages: Listing, unit: UnitIndex, asked: OwedUnit, owed: Owed) -> tuple[Evidence, Sources]:
    if owed.settings.contexts == "windows":
        return window_evidence(asked.site, pages, unit.url, owed.watched, owed.settings)
    templates = [(scope, template) for scope in unit.scopes for template in unit.lessons[scope[0]].templates]
    stored = owed.last[asked.key]
    last = (unpack(stored.evidence, Evidence), unpack(stored.pages, Sources)) if stored.evidence else NOTHING
    return template_evidence(asked.site, pages, compress(templates, asked.wanted), owed.settings, last)
