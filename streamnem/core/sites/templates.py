"""Text patterns from the text that a site repeats.

What many titles of a URL pattern share is context, and what lies between is a field. Each field is a
candidate for the name, with the other fields as wildcards. No seed is needed, so a new seed or a
promoted name never sends a site miner back to its titles. The rescorer chooses among the candidates.
"""

import re
from collections.abc import Iterator
from functools import reduce

from streamnem.core.names import MARK
from streamnem.core.sites.affixes import ENDS, TELLING, affixes, shortened
from streamnem.core.sites.decorations import decorations
from streamnem.core.sites.separators import MOST, NEARLY_ALL, extended, separator_in
from streamnem.core.text_patterns import Cut, Kind, Span, TextPattern, narrow, whole
from streamnem.core.titles import plausible

SAMPLE, SAMPLE_GROWTH, MAX_SAMPLE = 160, 50, 1000  # Titles learnt from: 160, and one more for every 50.
FIELD_SAMPLE = 32  # Values by which a field is judged.
LEAST_TITLES, LEAST_SHARE = 3, 0.015  # Fewer titles than either make no template.
SOME = 0.1  # The share of titles that makes a mere word a narrower form, and of values that must differ.
NAMES_FIRST = 1.4  # Names mostly come first, so a later field must vary this much more to be the richer.
DECORATED = 0.5  # The share of titles that a field needs to be tried without its decorations.
MAX_FRAMES, MAX_FORMS, MAX_SPLITS, MAX_PATTERNS = 8, 3, 4, 40

_ABBREVIATION = re.compile(r" \w+\. ")  # Every name may have one, as court cases have " v. ".

# The cuts that lead to a field, and where it lies in each title that has it.
Field = tuple[tuple[Cut, ...], list[Span]]
# A broad pattern, and then its narrower forms, which find nothing more.
Template = list[TextPattern]


def learn_patterns(sample: list[str]) -> list[Template]:
    """Return the templates of some distinct, masked titles."""
    if len(sample) < LEAST_TITLES:
        return []
    best: dict[frozenset[Span], TextPattern] = {}
    for cuts, spans in _Learner(sample).fields():
        pattern, found = TextPattern(cuts), frozenset(spans)
        if found not in best or _specificity(pattern) > _specificity(best[found]):
            best[found] = pattern
    groups: list[tuple[frozenset[Span], Template]] = []
    for found, pattern in sorted(best.items(), key=lambda item: (-len(item[0]), item[1]))[:MAX_PATTERNS]:
        if group := next((members for broad, members in groups if found < broad), None):
            group.append(pattern)
        else:
            groups.append((found, [pattern]))
    return [members for _, members in groups]


def least_titles(sampled: int) -> int:
    """Return how many titles of a sample make a template."""
    return max(LEAST_TITLES, round(LEAST_SHARE * sampled))


def _specificity(pattern: TextPattern) -> tuple[int, int]:
    return pattern.size, -len(pattern.cuts)


class _Learner:
    def __init__(self, titles: list[str]) -> None:
        self.titles = titles
        self.least = least_titles(len(titles))
        self.explored: set[tuple[Span, ...]] = set()

    def fields(self) -> Iterator[Field]:
        seen: set[tuple[Span, ...]] = set()
        for field in filter(self._may_be_names, self._plain_fields()):
            yield field
            # Without a template there are no decorations, and small ones are not worth the search.
            if (
                field[0]
                and len(field[1]) >= DECORATED * len(self.titles)
                and (key := tuple(field[1])) not in seen
            ):
                seen.add(key)
                for cuts in decorations(self._values(field, 3 * FIELD_SAMPLE)):
                    bare = reduce(lambda own, cut: self._cut(own, *cut), cuts, field)
                    yield from filter(self._may_be_names, [bare])

    def _plain_fields(self) -> Iterator[Field]:
        everything: Field = (), whole(self.titles)
        framed = False
        for end in ENDS:
            for frame, count, own_template in self._frames(end):
                framed |= count >= NEARLY_ALL * len(self.titles)
                yield from self._framed(everything, end, frame, count, own_template)
        if not framed:
            yield from self._explore(everything, MAX_SPLITS)

    def _frames(self, end: Kind) -> list[tuple[str, int, bool]]:
        """Divide the titles by one end, since a URL pattern may serve several templates.

        An affix that only adds a word to a shorter one, such as a genre, has no template of its own.
        """
        shared, frames = affixes(self.titles, end, self.least), list[tuple[str, int, bool]]()
        for text, count in shared.items():
            if len(frames) < MAX_FRAMES and (count >= MOST * len(self.titles) or TELLING.search(text)):
                holds = text.endswith if end == "tail" else text.startswith
                parent = max((other for other, *_ in frames if holds(other)), key=len, default="")
                added = text.removesuffix(parent) if end == "tail" else text.removeprefix(parent)
                own_template = not parent or MARK.search(added) is not None
                if own_template or count >= SOME * shared[parent]:
                    frames.append((text, count, own_template))
        return frames

    def _framed(
        self, everything: Field, end: Kind, frame: str, count: int, own_template: bool
    ) -> Iterator[Field]:
        yield from self._explore(self._cut(everything, end, frame), MAX_SPLITS * own_template)
        if own_template and count >= MOST * len(self.titles):
            for at, shorter in enumerate(reversed(shortened(frame, end))):
                yield from self._explore(self._cut(everything, end, shorter), 0 if at else 2)

    def _explore(self, field: Field, splits: int) -> Iterator[Field]:
        """Yield a field without the text that its values share, and the fields inside it."""
        if len(field[1]) < self.least:
            return
        wider: list[tuple[Kind, Field]] = []
        for end in ENDS:
            variants, field = self._trimmed(field, end)
            yield from variants
            wider += [(end, variant) for variant in variants[-1:]]
        values = self._values(field)
        separator = separator_in(values) if splits else ""
        separator = separator and extended(separator, self._values(field, SAMPLE))
        # With a whole phrase of the template in nearly every value, this is two fields and not one.
        share = sum(separator in value for value in values) / len(values) if separator else 0
        if share < NEARLY_ALL or not TELLING.search(separator) or _ABBREVIATION.fullmatch(separator):
            yield field
        if separator and (key := tuple(field[1])) not in self.explored:
            self.explored.add(key)
            for part in self._split(field, separator):
                yield from self._explore(part, splits - 1 if share >= MOST else 0)
            if share >= MOST:
                yield from self._narrower(field, separator)
        # The outer field may own the word that was trimmed, as "2010 Ford Focus" does its year.
        for end, own in wider if separator else ():
            yield self._cut(own, "before" if end == "head" else "after_last", separator)

    def _trimmed(self, field: Field, end: Kind) -> tuple[list[Field], Field]:
        """Strip the text that nearly all values have at one end. Also return the readings that strip less."""
        if not field[0] or field[0][-1][0] == end:
            return [], field  # The frames have dealt with this end.
        values = self._values(field)
        shared = affixes(values, end, max(LEAST_TITLES, round(MOST * len(values))))
        text, count = next(iter(shared.items()), ("", 0))
        trimmed = self._cut(field, end, text)
        if count < NEARLY_ALL * len(values):
            return [trimmed] if text else [], field
        variants = [self._cut(field, end, shorter) for shorter in shortened(text, end)]
        return variants if count == len(values) else [*variants, field], trimmed

    def _split(self, field: Field, separator: str) -> Iterator[Field]:
        """Cut off the poorer end. A separator too many then stays inside the field that varies most."""
        pieces = [value.split(separator) for value in self._values(field, SAMPLE) if separator in value]
        first, last = (sum(map(len, {own[at] for own in pieces})) for at in (0, -1))
        regular = sum(len(own) == len(pieces[0]) for own in pieces) >= NEARLY_ALL * len(pieces)
        kinds: list[Kind] = (
            ["before_last", "after_last"] if NAMES_FIRST * first > last else ["before", "after"]
        )
        if NAMES_FIRST * first > last and not regular:
            kinds.append("before")
        return (self._cut(field, kind, separator) for kind in kinds)

    def _narrower(self, field: Field, separator: str) -> Iterator[Field]:
        """Yield the outer fields again for each word that often stands across the separator, such as a genre."""
        after, before = self._cut(field, "after", separator), self._cut(field, "before_last", separator)
        least = max(self.least, round(SOME * len(after[1])))
        for text in list(affixes(self._values(after, MAX_SAMPLE), "head", least))[:MAX_FORMS]:
            yield self._cut(field, "before", separator + text)
        for text in list(affixes(self._values(before, MAX_SAMPLE), "tail", least))[:MAX_FORMS]:
            yield self._cut(field, "after_last", text + separator)

    def _may_be_names(self, field: Field) -> bool:
        """Names differ from one another, are not mere numbers, and were not cut off inside brackets."""
        values = self._values(field)
        whole_names = [
            v for v in values if plausible(v) and (v[0].isalnum() or v[-1].isalnum()) and v.strip("0 .,-")
        ]
        if len(whole_names) < MOST * len(values):
            return False
        different = len(set(values))
        return different > FIELD_SAMPLE // 2 or (
            len(set(self._values(field, MAX_SAMPLE))) >= max(LEAST_TITLES, SOME * len(field[1]))
        )

    def _cut(self, field: Field, kind: Kind, text: str) -> Field:
        return ((*field[0], (kind, text)), narrow(self.titles, field[1], (kind, text))) if text else field

    def _values(self, field: Field, limit: int = FIELD_SAMPLE) -> list[str]:
        titles = self.titles
        return [titles[row][start:end] for row, start, end in field[1][:limit]]
