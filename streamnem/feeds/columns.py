"""Finding the URL, title, status and time among a record's columns or keys."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

# Best first, as `plain_name` spells them.
USUAL_NAMES = {
    "url": ("url", "address", "link", "pageurl", "uri", "href", "loc", "网址", "链接"),
    "title": ("title", "title1", "pagetitle", "htmltitle", "metatitle", "标题"),
    "status": ("statuscode", "httpstatuscode", "httpstatus", "responsecode", "status", "状态码"),
    "fetched_at": ("fetchedat",),
    "location": ("redirecturl", "location"),
}


@dataclass(frozen=True)
class Columns:
    """The names of a feed's columns or keys. One left as `None` is found by its usual names."""

    url: str | None = None
    title: str | None = None
    status: str | None = None
    fetched_at: str | None = None


USUAL_COLUMNS = Columns()


def plain_name(name: object) -> str:
    """Return a column's name without the case, spaces and punctuation in which spellings differ."""
    return re.sub(r"[\W_]+", "", str(name)).casefold()


def find_column(header: Sequence[object], names: Iterable[str]) -> int | None:
    """Return the position of the first of `names` that `header` has."""
    plain = [plain_name(cell) for cell in header]
    return next((plain.index(name) for name in names if name in plain), None)


@lru_cache(maxsize=256)
def find_columns(header: tuple[object, ...], columns: Columns) -> tuple[int | None, ...]:
    """Return the positions of the URL, title, status, time and redirect's target in `header`."""
    return tuple(
        find_column(header, [plain_name(given)] if (given := getattr(columns, field, None)) else usual)
        for field, usual in USUAL_NAMES.items()
    )
