"""Listing entities, and looking names up."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections import defaultdict
from collections.abc import Iterator
from heapq import heapify, heappop, merge
from itertools import chain, groupby, islice, takewhile
from typing import Annotated

from msgspec import Meta, Struct, field, json

from streamnem.core.names import name_key
from streamnem.core.results import Entity, Row
from streamnem.errors import StreamnemError
from streamnem.exports import Format
from streamnem.queries.parameters import MAX_NAMES, Label, Limit, Name, Parameters, Site, Text
from streamnem.queries.scope import classes_meant, known_pattern, patterns_of
from streamnem.tables.class_results import AFTER_EVERY_KEY, ClassResults
from streamnem.tables.results import Results
from streamnem.tables.state import State

Score = Annotated[float, Meta(ge=0, le=1)]


class Selection(Parameters, frozen=True):
    label: Label = field(default="", name="class")
    search: Annotated[Text, Meta(description="Only names that hold this text, in any case.")] = ""
    prefix: Annotated[Text, Meta(description="Only names that begin with this text, in any case.")] = ""
    min_score: Annotated[Score, Meta(description="Only names with at least this score.")] = 0.0
    pattern: Annotated[Text, Meta(description="Only names that the pattern with this id extracts.")] = ""
    site: Site = ""


class Listing(Selection, frozen=True):
    limit: Limit = 100
    cursor: Annotated[str, Meta(description="The `next` of the page before.")] = ""


class Export(Selection, frozen=True):
    format: Format = "jsonl"


class EntityPage(Struct, frozen=True):
    """`next` is null on the last page. `total` leaves provisional names out, and is null for a search."""

    generation: int
    entities: list[Entity]
    next: str | None
    total: int | None


class Lookup(Parameters, frozen=True):
    name: Name
    label: Label = field(default="", name="class")


class Lookups(Parameters, frozen=True):
    names: Annotated[list[Name], Meta(max_length=MAX_NAMES)]
    label: Label = field(default="", name="class")


class Found(Struct, frozen=True):
    """The name as it was asked for, and its entity in each class that has it."""

    name: str
    entities: list[Entity]


class AllFound(Struct, frozen=True):
    generation: int
    results: list[Found]


class _Cursor(Struct, frozen=True, array_like=True):
    """The last entity of a page. It is a place in the order, so it holds across rescorings."""

    provisional: bool
    score: Score
    label: str
    key: str


class Selected:
    """The entities of one generation that a selection takes."""

    def __init__(self, state: State, selection: Selection) -> None:
        self.results = results = state.generations.current()
        self.labels = classes_meant(state, results, selection.label)
        self._min_score = selection.min_score
        self._search, self._prefix = name_key(selection.search), name_key(selection.prefix)
        self.text = self._prefix or self._search
        self._patterns = _patterns_meant(results, self.labels, selection)

    def __iter__(self) -> Iterator[Entity]:
        """Yield them class by class, best first, in constant memory."""
        for own in map(self.results.classes.__getitem__, self.labels):
            yield from own.entities(self.ranks(own, 0))

    def rows(self) -> Iterator[Row]:
        """Yield the same as exports have them."""
        for own in map(self.results.classes.__getitem__, self.labels):
            yield from own.rows(self.ranks(own, 0))

    def ranks(self, own: ClassResults, start: int) -> Iterator[int]:
        stop = own.count_from(self._min_score)
        if self._patterns is not None:
            ranks = own.supported_by(self._patterns, start)
        elif self._prefix:
            ranks = own.starting_with(self._prefix, start)
        elif self._search:
            ranks = own.search(self._search, start)
        else:
            return iter(range(start, stop))
        return (rank for rank in takewhile(stop.__gt__, ranks) if self.takes_key(own.key(rank)))

    def takes_key(self, key: str) -> bool:
        return self._search in key and key.startswith(self._prefix)

    def takes(self, entity: Entity) -> bool:
        supported = self._patterns is None or any(s.pattern in self._patterns for s in entity.supports)
        return supported and entity.score >= self._min_score

    def count(self) -> int | None:
        if self.text or self._patterns is not None:
            return None
        return sum(self.results.classes[label].count_from(self._min_score) for label in self.labels)


def list_entities(state: State, asked: Listing) -> EntityPage:
    """List entities, best score first, and then the provisional ones."""
    selected, cursor = Selected(state, asked), _read_cursor(asked.cursor)
    if cursor and cursor.provisional:
        listed = _provisional(state, selected, cursor)
    else:
        listed = chain(_best_first(selected, cursor, asked.limit + 1), _provisional(state, selected, None))
    entities = list(islice(listed, asked.limit))
    following = _cursor_at(entities[-1]) if next(listed, None) else None
    return EntityPage(selected.results.manifest.number, entities, following, selected.count())


def look_up(state: State, asked: Lookup) -> Found:
    """Look one name up, whatever its case."""
    return look_up_many(state, Lookups([asked.name], asked.label)).results[0]


def look_up_many(state: State, asked: Lookups) -> AllFound:
    """Look many names up in one generation."""
    results = state.generations.current()
    labels = classes_meant(state, results, asked.label)
    found = [Found(name, entities_named(state, results, name, labels)) for name in asked.names]
    return AllFound(results.manifest.number, found)


def entities_named(state: State, results: Results, name: str, labels: list[str]) -> list[Entity]:
    confirmed = {entity.label: entity for entity in results.lookup(name)}
    found = (confirmed.get(label) or state.provisional.get(name, label) for label in labels)
    return sorted(filter(None, found), key=lambda entity: -entity.score)


def _patterns_meant(results: Results, labels: list[str], selection: Selection) -> set[str] | None:
    if not (selection.pattern or selection.site):
        return None
    ids = {p.id for p in patterns_of(results, labels, selection.site) if p.verdict == "accepted"}
    return ids & {known_pattern(results, selection.pattern).id} if selection.pattern else ids


def _best_first(selected: Selected, cursor: _Cursor | None, limit: int) -> Iterator[Entity]:
    """Choose by the scores alone, and then read each class's entities together."""
    classes = selected.results.classes
    chosen = list(islice(merge(*(_places(selected, label, cursor) for label in selected.labels)), limit))
    ranks = defaultdict(list)
    for _, label, rank in chosen:
        ranks[label].append(rank)
    entities = {label: classes[label].entities(own) for label, own in ranks.items()}
    return (next(entities[label]) for _, label, _ in chosen)


def _places(selected: Selected, label: str, cursor: _Cursor | None) -> Iterator[tuple[int, str, int]]:
    """Yield what orders a class's entities among all, from the cursor on."""
    own, start = selected.results.classes[label], 0
    if cursor:
        key = cursor.key if label == cursor.label else AFTER_EVERY_KEY * (label < cursor.label)
        start = own.rank_after(cursor.score, key)
    return ((-own.scores[rank], label, rank) for rank in selected.ranks(own, start))


def _provisional(state: State, selected: Selected, cursor: _Cursor | None) -> Iterator[Entity]:
    """Yield the provisional entities, by key and class, that the generation has not confirmed."""
    after, text = f"{cursor.key}\0{cursor.label}" if cursor else "", selected.text
    rows = [row for row in state.provisional.listed() if text in row and row > after]
    heapify(rows)
    for row, _ in groupby(heappop(rows) for _ in range(len(rows))):
        key, label = row.split("\0", 1)
        if selected.takes_key(key) and label in selected.labels:
            entity = state.provisional.get(key, label)
            if entity and selected.takes(entity) and selected.results.classes[label].rank_of(key) is None:
                yield entity


def _cursor_at(last: Entity) -> str:
    return urlsafe_b64encode(
        json.encode(_Cursor(last.provisional, last.score, last.label, name_key(last.name)))
    ).decode()


def _read_cursor(text: str) -> _Cursor | None:
    try:
        return json.decode(urlsafe_b64decode(text), type=_Cursor) if text else None
    except ValueError:
        raise StreamnemError("That is not a cursor. Pass the `next` of the page before, unchanged.") from None
