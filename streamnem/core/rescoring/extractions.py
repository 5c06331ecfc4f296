"""The pages that a class's patterns read, and what they read there."""

from collections.abc import Callable, Sequence

import numpy as np

from streamnem.core.evidence import Readings, Sources
from streamnem.core.examples import example_of, locate
from streamnem.core.rescoring.judgements import Judgement
from streamnem.core.results import Example
from streamnem.core.runs import Numbers, bounds_of, factorize, joined
from streamnem.core.texts import Texts

PATTERN_EXAMPLES = 12

PagesOf = Callable[[bytes], Sources]


class Pages:
    """The `urls` and `titles` of some units, one unit after another."""

    def __init__(self, units: list[bytes], pages_of: PagesOf) -> None:
        sources = list(map(pages_of, units))
        self.urls = Texts.of_lines(*(own.urls for own in sources))
        self.titles = Texts.of_lines(*(own.titles for own in sources))
        offsets = bounds_of(np.array([len(own.urls) for own in sources], np.intp))[:-1]
        self._firsts = dict(zip(units, self.urls.starts.searchsorted(offsets), strict=True))

    def places(self, unit: bytes, readings: Readings) -> Numbers:
        places: Numbers = readings["row"] + self._firsts[unit]
        return places

    def examples(self, unit: bytes, readings: Readings) -> tuple[Example, ...]:
        """Return a page for each of the first names. Their order is that of hashes, so they are a fair sample."""
        names = readings["name"].astype(np.intp)
        last = np.flatnonzero(np.bincount(names))[:PATTERN_EXAMPLES].max(initial=0)
        sample = readings.compress(names <= last)
        sample = sample.take(factorize(sample["name"])[0])
        urls, titles = (own.take(self.places(unit, sample)).strings() for own in (self.urls, self.titles))
        return tuple(map(example_of, urls, titles, sample["start"].tolist(), sample["end"].tolist()))


class Extractions:
    """Arrays over the readings of all accepted patterns, one pattern after another.

    Each has its `pattern` and that one's `round`, its `page`, and its instance's `row`. Its name is `spelt`
    between `start` and `end` of the page's own title. `first` has each instance's first reading.
    """

    def __init__(
        self, supplies: Sequence[tuple[Judgement, Readings, Numbers]], pages: Pages, instances: int
    ) -> None:
        self.pages, sizes = pages, [len(rows) for *_, rows in supplies]
        self.round = np.array([j.round for j, _, _ in supplies], np.int16).repeat(sizes)
        self.pattern = np.arange(len(supplies), dtype=np.int32).repeat(sizes)
        self.page = joined([pages.places(j.case.key, readings) for j, readings, _ in supplies])
        self.row = joined([rows for *_, rows in supplies])
        self.start = joined([readings["start"] for _, readings, _ in supplies])
        self.end = joined([readings["end"] for _, readings, _ in supplies])
        self.spelt = locate(pages.titles, self.page, self.start, self.end)
        self.first = np.full(instances, len(self.row))
        np.minimum.at(self.first, self.row, np.arange(len(self.row)))
