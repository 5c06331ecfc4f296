"""A site's pages as columns, which load and divide several times as fast as records do."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import repeat
from typing import TypeVar, overload

from msgspec import Struct, structs

from streamnem.core.pages import Page, precedence

T = TypeVar("T")

Rows = Sequence[int]

_ADDRESS = "\t"


class Listing(Struct, frozen=True, array_like=True):
    """One version of each page, by address. A wrapping is a URL with a tab in the place of its address."""

    addresses: list[str] = []
    titles: list[str] = []
    wrappings: list[str] = []
    versions: list[int] = []

    @staticmethod
    def of(pages: Sequence[Page]) -> "Listing":
        """List pages that `latest` has sorted."""
        return Listing(
            [page.address for page in pages],
            [page.title for page in pages],
            [page.url.replace(page.address, _ADDRESS) for page in pages],
            [page.version for page in pages],
        )

    def __len__(self) -> int:
        return len(self.addresses)

    def urls(self) -> list[str]:
        return list(map(str.replace, self.wrappings, repeat(_ADDRESS), self.addresses))

    def pages(self, site: str) -> list[Page]:
        return list(map(Page, repeat(site), self.addresses, self.urls(), self.titles, self.versions))

    def only(self, rows: Rows) -> "Listing":
        return Listing(*(take(column, rows) for column in structs.astuple(self)))

    def updated(self, other: "Listing") -> tuple["Listing", list[int]]:
        """Return the latest of both listings' pages, and the rows there of those that only `other` has."""
        if not self or not other:
            return self or other, [] if self else list(range(len(other)))
        # For each of the other's pages that wins: the rows here that come before it, and its own row.
        steps: list[tuple[slice, int]] = []
        added, done = list[int](), 0
        for row, address in enumerate(other.addresses):
            at = bisect_left(self.addresses, address, done)
            is_known = at < len(self.addresses) and self.addresses[at] == address
            if not is_known:
                added.append(at + len(added))
            if not is_known or precedence(other._page(row)) > precedence(self._page(at)):
                steps.append((slice(done, at), row))
                done = at + is_known
        columns = zip(structs.astuple(self), structs.astuple(other), strict=True)
        return Listing(*(_woven(own, theirs, steps, done) for own, theirs in columns)), added

    def _page(self, row: int) -> Page:
        address = self.addresses[row]
        return Page(
            "", address, self.wrappings[row].replace(_ADDRESS, address), self.titles[row], self.versions[row]
        )


@overload
def take(column: list[T], rows: Rows) -> list[T]: ...  # type: ignore[overload-overlap]
@overload
def take(column: Rows, rows: Rows) -> Rows: ...
def take(column: Sequence[T], rows: Rows) -> Sequence[T]:
    """Return some rows of a column. All of them in order are the column itself, and no copy."""
    if isinstance(rows, range):
        return column if len(rows) == len(column) else column[rows.start : rows.stop : rows.step]
    return [column[row] for row in rows]


def _woven(own: list[T], other: list[T], steps: list[tuple[slice, int]], rest: int) -> list[T]:
    woven: list[T] = []
    for before, row in steps:
        woven += own[before]
        woven.append(other[row])
    woven += own[rest:]
    return woven
