"""The way back from a place in a folded title to what the page said."""

from bisect import bisect_left
from functools import cache
from unicodedata import category, normalize

import numpy as np

from streamnem.core.names import STRAY, fold
from streamnem.core.results import Example
from streamnem.core.runs import Mask, Numbers
from streamnem.core.texts import Texts

_IS_STRAY = np.array([chr(byte) in STRAY for byte in range(256)])
_FIRST_BYTE = 0xC0  # In UTF-8, the first byte of a longer character is this or more, and its others are less.


def example_of(url: str, title: str, start: int, end: int) -> Example:
    """Locate in the page's own title what lies between two offsets of the folded title."""
    if not (title.isascii() or (_is_unmoved(title, start) and _is_unmoved(title, end))):
        # One character may fold to several, as ½ does. A name that has any of them has all of it.
        start, end = _unfolded(title, start), max(_unfolded(title, end), _unfolded(title, end - 1) + 1)
    if title[start] in STRAY or title[end - 1] in STRAY:
        name = title[start:end]
        start, end = end - len(name.lstrip(STRAY)), start + len(name.rstrip(STRAY))
    return Example(url, title, start, end)


def locate(titles: Texts, rows: Numbers, starts: Numbers, ends: Numbers) -> Texts:
    """Return the names in these rows of `Texts.of_lines`. Correct `starts` and `ends` as `example_of` does."""
    offsets = _Offsets(titles)
    names = offsets.between(rows, starts, ends)
    first, last = (titles.data.take(at, mode="clip") for at in (names.starts, names.starts + names.sizes - 1))
    odd = np.flatnonzero(offsets.may_move.take(rows) | _IS_STRAY.take(first) | _IS_STRAY.take(last))
    if not len(odd):
        return names
    spans = zip(titles.take(rows[odd]).strings(), starts[odd].tolist(), ends[odd].tolist(), strict=True)
    examples = [example_of("", *span) for span in spans]
    starts[odd], ends[odd] = [e.start for e in examples], [e.end for e in examples]
    moved = offsets.between(rows[odd], starts[odd], ends[odd])
    names.starts[odd], names.sizes[odd] = moved.starts, moved.sizes
    return names


class _Offsets:
    """Where the characters of titles lie in UTF-8. `may_move` marks the titles in which folding may shift them."""

    def __init__(self, titles: Texts) -> None:
        self._data = titles.data
        wide = np.flatnonzero(titles.data > 0x7F)
        octets = titles.data.take(wide)
        tails = wide.compress(octets < _FIRST_BYTE)
        self._characters_before = tails - np.arange(len(tails))
        self._line_starts = titles.starts - tails.searchsorted(titles.starts)
        moving = wide.compress(octets >= _FIRST_BYTE).compress(_moving(octets.tobytes().decode()))
        self.may_move = np.zeros(len(titles), np.bool_)
        self.may_move[titles.starts.searchsorted(moving, "right") - 1] = True

    def between(self, rows: Numbers, starts: Numbers, ends: Numbers) -> Texts:
        lines = self._line_starts.take(rows)
        first, stop = (
            at + self._characters_before.searchsorted(at, "right") for at in (lines + starts, lines + ends)
        )
        return Texts(self._data, first, stop - first)


def _moving(text: str) -> Mask:
    codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    table = np.bincount(codes) > 0
    table[table] = list(map(_may_move, np.flatnonzero(table).tolist()))
    return table.take(codes)


@cache
def _may_move(code: int) -> bool:
    """Tell whether a character folds to several, or may join the one before it.

    Marks do that, and so do Korean vowels and finals, and some letters past U+FFFF.
    """
    first = normalize("NFKD", chr(code))[0]
    joins = category(first).startswith("M") or "\u1160" <= first <= "\u11ff" or first > "\uffff"
    return joins or len(fold(chr(code))) != 1


def _is_unmoved(title: str, offset: int) -> bool:
    return offset <= len(title) and len(fold(title[:offset])) == offset


def _unfolded(title: str, offset: int) -> int:
    """Return the length of the longest start of `title` that folds to at most `offset` characters."""
    return bisect_left(range(len(title) + 1), offset + 1, key=lambda size: len(fold(title[:size]))) - 1
