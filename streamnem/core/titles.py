"""Titles in the forms that text patterns read."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress, count
from typing import TypeVar

from streamnem.core.names import STRAY, fold
from streamnem.core.text_patterns import Cut, Span, TextPattern, narrow, whole

T = TypeVar("T")

MAX_NAME = 200
ROWS_AT_ONCE = 4_000
# A title is boilerplate when this many pages have it, several times as many as is usual in the unit,
# and more than remakes and namesakes would explain: this share of the unit, or this many pages.
REPEATS, TIMES_USUAL, REPEATED_SHARE, REPEATS_ALWAYS = 3, 3, 0.003, 30
USUAL = 0.9  # The quantile. Where popular things have many pages under one title, that is usual too.

_DIGITS = bytes.maketrans(b"123456789", b"0" * 9)
_OPENING, _CLOSING = "([《【", ")]》】"
_BRACKET = re.compile(f"[{re.escape(_OPENING + _CLOSING)}]")


class Titles:
    """The titles of some pages: folded, and also with each digit masked as 0."""

    def __init__(self, folded: Sequence[str], masked: Sequence[str]) -> None:
        self.folded, self.masked = folded, masked
        self._spans: dict[tuple[tuple[Cut, ...], bool], list[Span]] = {}

    @staticmethod
    def of(titles: Sequence[str]) -> "Titles":
        folded = [title.lower() if title.isascii() else fold(title) for title in titles]
        return Titles(folded, [title.encode().translate(_DIGITS).decode() for title in folded])

    def read(self, pattern: TextPattern) -> tuple[list[Span], list[str]]:
        """Return where a pattern finds a name, and the names."""
        spans, folded = self._after(pattern.cuts, pattern.any_digits), self.folded
        return spans, [folded[row][start:end].strip(STRAY) for row, start, end in spans]

    def _after(self, cuts: tuple[Cut, ...], any_digits: bool) -> list[Span]:
        """Patterns of one template begin with the same cuts, so those are remembered."""
        if (cuts, any_digits) not in self._spans:
            titles = self.masked if any_digits else self.folded
            spans = narrow(titles, self._after(cuts[:-1], any_digits), cuts[-1]) if cuts else whole(titles)
            self._spans[cuts, any_digits] = spans
        return self._spans[cuts, any_digits]


def pieces(rows: Sequence[T]) -> Iterator[Sequence[T]]:
    """Cut rows into pieces whose spans and names stay in the processor's cache."""
    return (rows[start : start + ROWS_AT_ONCE] for start in range(0, len(rows), ROWS_AT_ONCE))


def without_boilerplate(addresses: list[str], titles: list[str]) -> list[str]:
    """Return the pages' titles, with those that many URLs share, such as "Page not found", made empty."""
    if len(titles) - len(set(titles)) + 1 < REPEATS:
        return titles
    counts = Counter(titles)
    usual = sorted(counts.values())[int(USUAL * (len(counts) - 1))]
    limit = max(REPEATS, TIMES_USUAL * usual, min(REPEATED_SHARE * len(titles), REPEATS_ALWAYS))
    if not (repeated := {title for title, n in counts.items() if n >= limit}):
        return titles
    # Pages that differ only in their query, such as page 2 of a film's reviews, count once.
    rows = compress(count(), map(repeated.__contains__, titles))
    suspects = {(titles[row], addresses[row].partition("?")[0]) for row in rows}
    if len({path for _, path in suspects}) > 1:
        repeated = {title for title, n in Counter(title for title, _ in suspects).items() if n >= limit}
    return ["" if title in repeated else title for title in titles]


def plausible(name: str) -> bool:
    """A name that is overlong, has half a pair of brackets or trails off was cut in the wrong place."""
    if not 0 < len(name) <= MAX_NAME or name.endswith(".."):
        return False
    return not _BRACKET.search(name) or all(
        (a in name) == (b in name) for a, b in zip(_OPENING, _CLOSING, strict=True)
    )
