"""A site's index: its table of URL patterns, and what was learnt of each."""

from msgspec import Struct

from streamnem.core.sites.lessons import Lesson
from streamnem.core.sites.listing import Listing
from streamnem.core.sites.url_patterns import Scope, Unit
from streamnem.tables.encoding import pack, unpack


class UnitIndex(Struct, frozen=True, array_like=True):
    """`lessons` are by URL pattern, in the order of `scopes`. No `rows` stands for all of the site's."""

    url: str
    mark: bytes
    lessons: dict[str, Lesson]
    scopes: list[Scope]
    rows: bytes

    @staticmethod
    def of(unit: Unit, mark: bytes, lessons: dict[str, Lesson], site_size: int) -> "UnitIndex":
        rows = b"" if unit.rows == range(site_size) else pack(list(unit.rows))
        return UnitIndex(unit.url, mark, lessons, unit.scopes, rows)

    def rows_in(self, site: Listing) -> list[int] | range:
        return unpack(self.rows, list[int]) if self.rows else range(len(site))


class SiteIndex(Struct, frozen=True, array_like=True):
    units: list[UnitIndex] = []
    pages: int = 0


# The same stored values with only the fields that a watch list is checked against, which decode far sooner.


class LessonNames(Struct, frozen=True, array_like=True, gc=False):
    names: list[memoryview]


class UnitNames(Struct, frozen=True, array_like=True, gc=False):
    url: str
    mark: bytes
    lessons: dict[str, LessonNames]


class SiteNames(Struct, frozen=True, array_like=True, gc=False):
    units: list[UnitNames]
