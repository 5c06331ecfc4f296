"""A page: the record that every reader makes and every site miner stores."""

from collections.abc import Iterable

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


def latest(pages: Iterable[Page]) -> list[Page]:
    """Keep the highest version of each page, withdrawals included. Ties go by content. Sorted by address."""
    best: dict[str, Page] = {}
    for page in pages:
        held = best.setdefault(page.address, page)
        if held is not page and (page.version, page.title, page.url) > (held.version, held.title, held.url):
            best[page.address] = page
    return [best[address] for address in sorted(best)]
