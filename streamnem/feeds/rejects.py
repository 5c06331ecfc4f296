"""Bad records: counted by reason, and handed to whoever keeps them."""

import re
from collections import Counter
from collections.abc import Callable

from msgspec import Struct

from streamnem.core.urls import without_credentials
from streamnem.feeds.limits import MAX_URL

EXCERPT_CHARACTERS = 300

_WORD = re.compile(r'(?:\\"|[^\s"])++')
_PASSWORD = re.compile(r":(?!//)")


class Reject(Struct, frozen=True, gc=False):
    """A bad record. `line` counts from 1, and counts records in an archive. `text` is how it began."""

    reason: str
    source: str
    line: int
    text: str


class BadRecord(Exception):
    """Raised with the reason why one record cannot be used."""


class Rejects:
    """The tally of bad records. `keep` is called with each one."""

    def __init__(self, keep: Callable[[Reject], object] | None = None) -> None:
        self.counts: Counter[str] = Counter()
        self.first: dict[str, Reject] = {}
        self._keep = keep

    @property
    def total(self) -> int:
        return self.counts.total()

    def add(self, reject: Reject) -> None:
        self.counts[reject.reason] += 1
        self.first.setdefault(reject.reason, reject)
        if self._keep:
            self._keep(reject)


def excerpt(record: str | bytes) -> str:
    """Return the start of a record as one printable line with no credentials."""
    # Cutting to length first could remove the "@" by which a password is known.
    start = record[: EXCERPT_CHARACTERS + MAX_URL]
    text = start if isinstance(start, str) else start.decode(errors="replace")
    if "@" in text:
        text = _WORD.sub(_without_login, text.replace("\\/", "/"))
    text = text.strip()[:EXCERPT_CHARACTERS]
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def _without_login(word: re.Match[str]) -> str:
    """Also remove what looks like a password in a URL that is too broken to parse."""
    login, _, rest = (text := without_credentials(word[0])).rpartition("@")
    if password := _PASSWORD.search(login):
        return login[: login.rfind("/", 0, password.start()) + 1] + rest
    return text
