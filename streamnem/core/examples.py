"""The way back from a place in a folded title to what the page said."""

from bisect import bisect_left

from streamnem.core.names import STRAY, fold
from streamnem.core.results import Example


def example_of(url: str, title: str, start: int, end: int) -> Example:
    """Locate in the page's own title what lies between two offsets of the folded title."""
    if not (title.isascii() or (_is_unmoved(title, start) and _is_unmoved(title, end))):
        # One character may fold to several, as ½ does. A name that has any of them has all of it.
        start, end = _unfolded(title, start), max(_unfolded(title, end), _unfolded(title, end - 1) + 1)
    if title[start] in STRAY or title[end - 1] in STRAY:
        name = title[start:end]
        start, end = end - len(name.lstrip(STRAY)), start + len(name.rstrip(STRAY))
    return Example(url, title, start, end)


def _is_unmoved(title: str, offset: int) -> bool:
    return offset <= len(title) and len(fold(title[:offset])) == offset


def _unfolded(title: str, offset: int) -> int:
    """Return the length of the longest start of `title` that folds to at most `offset` characters."""
    return bisect_left(range(len(title) + 1), offset + 1, key=lambda size: len(fold(title[:size]))) - 1
