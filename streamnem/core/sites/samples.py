"""The titles to learn from. Sampling by hash keeps them, and so the templates, nearly the same as a site grows."""

from collections.abc import Sequence
from heapq import nsmallest
from itertools import compress, count, takewhile
from operator import not_

from xxhash import xxh3_64_intdigest

from streamnem.core.sites.listing import Rows, take
from streamnem.core.titles import Titles

# Distinct masked titles in the order of their hashes, each with a row that has it.
Sample = dict[str, int]


def sample_of(masked: Sequence[str], rows: Rows, size: int) -> Sample:
    by_title = dict(zip(masked, rows, strict=True))
    by_title.pop("", None)
    return {title: by_title[title] for title in nsmallest(size, by_title, key=_hash)}


def grown_sample(titles: list[str], is_new: list[bool], sampled: list[int]) -> Sample:
    """Add to a sample the new titles that belong in it. It has the rows `sampled` of those that are not new."""
    if not sampled:
        return {}
    rows = [*take(list(compress(count(), map(not_, is_new))), sampled), *compress(count(), is_new)]
    masked = Titles.of(take(titles, rows)).masked
    last = _hash(masked[len(sampled) - 1])
    return dict(takewhile(lambda item: _hash(item[0]) <= last, sample_of(masked, rows, len(rows)).items()))


def _hash(masked: str) -> int:
    return xxh3_64_intdigest(masked.encode())
