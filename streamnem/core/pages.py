"""A page: the record that every reader makes and every site miner stores."""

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
