"""The titles to learn from. Sampling by hash keeps them, and so the templates, nearly the same as a site grows."""

from collections.abc import Iterable, Sequence
from heapq import nsmallest
from itertools import compress, count
from operator import not_

from xxhash import xxh3_64_intdigest

from streamnem.core.sites.listing import Rows, take
from streamnem.core.titles import Titles

# Distinct masked titles in the order of their hashes, each with a row that has it.
Sample = dict[str, int]


def sample_of(masked: Sequence[str], rows: Rows, size: int) -> Sample:
    by_title = dict(zip(masked, rows, strict=True))
    by_title.pop("", None)
    return {
        title: by_title[title]
        for _, title in nsmallest(size, list(zip(_hashes(by_title), by_title, strict=True)))
    }


def grown_sample(titles: list[str], is_new: list[bool], sampled: list[int]) -> Sample:
    """Add to a sample the new titles that belong in it. It has the rows `sampled` of those that are not new."""
    if not sampled:
        return {}
    rows = [*take(list(compress(count(), map(not_, is_new))), sampled), *compress(count(), is_new)]
    masked = Titles.of(take(titles, rows)).masked
    hashes = _hashes(masked)
    belong = [place for place, own in enumerate(hashes) if own <= hashes[len(sampled) - 1]]
    return sample_of([masked[place] for place in belong], take(rows, belong), len(belong))


def _hashes(masked: Iterable[str]) -> list[int]:
    return list(map(xxh3_64_intdigest, map(str.encode, masked)))
