"""A page: the record that every reader makes and every site miner stores."""

from collections.abc import Iterable
from itertools import compress, count, islice
from operator import attrgetter, eq

from msgspec import Struct


class Page(Struct, frozen=True, array_like=True, gc=False):
    """One version of one page.

    `site` is the registrable domain. `address` is the page's identity: the URL without scheme,
    credentials, mirror prefix, tracking parameters or closing slash, as `sub.example.com/film/17?tab=cast`.
    `url` is as recorded, less credentials. An empty `title` withdraws the page. `version` is in
    nanoseconds since 1970; the highest wins. No field holds a line break, a tab or another control character.
    """

    site: str
    address: str
    url: str
    title: str
    version: int


precedence = attrgetter("version", "title", "url")  # Of two versions of a page. Ties go by content.


def latest(pages: Iterable[Page]) -> list[Page]:
    """Keep the highest version of each page, withdrawals included. Sorted by address."""
    ordered = sorted(pages, key=attrgetter("address"))
    addresses, is_last = [page.address for page in ordered], [True] * len(ordered)
    for at in compress(count(), map(eq, addresses, islice(addresses, 1, None))):
        ordered[at + 1], is_last[at] = max(ordered[at : at + 2], key=precedence), False
    return list(compress(ordered, is_last))
