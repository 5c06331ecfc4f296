"""Finds mined names in texts, and says how likely each mention is to mean the entity."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from streamnem.core.pages import Page
from streamnem.core.results import Entity
from streamnem.errors import StreamnemError
from streamnem.text.mentions.crawl import Gazetteer
from streamnem.text.mentions.features import Matrix
from streamnem.text.mentions.form import Candidate
from streamnem.text.mentions.general import Model, shipped
from streamnem.text.mentions.profiles import Description
from streamnem.text.mentions.reading import MAX_TEXT, Reading
from streamnem.text.mentions.results import MIN_PROBABILITY, Alternative, Mention

MAX_LOG_ODDS = 50
# Texts judged at once. A small batch is freed before the garbage collector has walked it many times.
BATCH_CHARACTERS = 3_000


class _Hit(Struct, frozen=True, gc=False):
    """A name in a text. The candidates from `first` on are the entities that bear it."""

    name: str
    start: int
    end: int
    first: int
    bearers: int


class Finder:
    """Build one for each result, and keep it. It holds no reference to the state, and threads may share it.

    `pages` are stored pages, which add to the profiles, and `added` is the user's own profile text.
    """

    def __init__(
        self,
        entities: Iterable[Entity],
        pages: Iterable[Page] = (),
        added: Iterable[Description] = (),
        model: Model | None = None,
    ) -> None:
        self._gazetteer = Gazetteer(entities, pages, added)
        self._model = model or shipped(organisation=False)

    def knows(self, entity: Description) -> bool:
        return self._gazetteer.knows(entity)

    def find(
        self, texts: Sequence[str], min_probability: float = MIN_PROBABILITY, *, adaptive: bool = False
    ) -> list[list[Mention]]:
        """Return each text's mentions, in order. Only with `adaptive` does one text bear on another."""
        if any(len(text) > MAX_TEXT for text in texts):
            raise StreamnemError(f"A text is over {MAX_TEXT:,} characters. Split it.")
        batches = [texts] if adaptive else _batches(texts)
        return [found for batch in batches for found in self._find(batch, min_probability, adaptive)]

    def _find(self, texts: Sequence[str], min_probability: float, adaptive: bool) -> list[list[Mention]]:
        candidates: list[Candidate] = []
        readings = list(map(Reading, texts))
        hits = [self._hits(reading, candidates) for reading in readings]
        rows, log_odds = self._model.score(candidates)
        if adaptive:
            self._adapt(candidates, rows, log_odds)
        odds = list(map(math.exp, log_odds.clip(-MAX_LOG_ODDS, MAX_LOG_ODDS).tolist()))
        return [
            _longest(
                [m for hit in found if (m := self._mention(text, hit, candidates, odds, min_probability))]
            )
            for text, found in zip(readings, hits, strict=True)
        ]

    def _hits(self, text: Reading, candidates: list[Candidate]) -> list[_Hit]:
        hits = []
        for name, start, end in self._gazetteer.spans(text):
            profiles = self._gazetteer.profiles(name)
            hits.append(_Hit(name, start, end, len(candidates), len(profiles)))
            candidates += [Candidate.around(text, (start, end), profile) for profile in profiles]
        return hits

    def _adapt(self, candidates: list[Candidate], rows: Matrix, log_odds: Matrix) -> None:
        from streamnem.text.mentions.adaptive import adapt  # scikit-learn takes a second to import.

        groups: dict[tuple[str, str], list[int]] = defaultdict(list)
        for place, candidate in enumerate(candidates):
            groups[candidate.profile.name.folded, candidate.profile.kind].append(place)
        for places in groups.values():
            own = [candidates[place] for place in places]
            log_odds[places] = adapt(self._model, own, rows[places], log_odds[places])

    def _mention(
        self, text: Reading, hit: _Hit, candidates: list[Candidate], odds: list[float], min_probability: float
    ) -> Mention | None:
        """The entities of one name share the probability that the mention means any of them."""
        places = range(hit.first, hit.first + hit.bearers)
        total = sum(odds[hit.first : places.stop])
        if total / (1 + total) < min_probability:
            return None
        best, *others = [
            Alternative(candidates[place].profile.kind, round(odds[place] / (1 + total), 4))
            for place in sorted(places, key=odds.__getitem__, reverse=True)
        ]
        start, end = text.original(hit.start, hit.end)
        name = self._gazetteer.entity(hit.name, best.label).name
        return Mention(start, end, text.given[start:end], name, best.label, best.probability, tuple(others))


def _batches(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    first = size = 0
    for place, text in enumerate(texts):
        size += len(text)
        if size > BATCH_CHARACTERS:
            yield texts[first : place + 1]
            first, size = place + 1, 0
    yield texts[first:]


def _longest(mentions: list[Mention]) -> list[Mention]:
    """Where mentions overlap, keep the longer."""
    if len(mentions) < 2:
        return mentions
    kept, taken = [], set[int]()
    for mention in sorted(mentions, key=lambda m: (m.start - m.end, -m.probability, m.start)):
        if taken.isdisjoint(span := range(mention.start, mention.end)):
            taken.update(span)
            kept.append(mention)
    return sorted(kept, key=lambda mention: mention.start)
