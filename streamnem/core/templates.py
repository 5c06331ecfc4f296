"""Text patterns from the text that a site repeats.

What many titles of a URL pattern share is context, and what lies between is a field. Each field is a
candidate for the name, with the other fields as wildcards. No seed is needed, so a new seed or a
promoted name never sends a site miner back to its titles. The rescorer chooses among the candidates.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from zlib import crc32

from streamnem.core.affixes import HAN, heads, shortened_heads, shortened_tails, tails
from streamnem.core.text_patterns import Cut, Kind, Span, TextPattern, narrow, whole

SAMPLE, SAMPLE_GROWTH, MAX_SAMPLE = 160, 50, 1000  # Titles learnt from: 160, and one in 50 of the rest.
FIELD_SAMPLE = 24  # Titles in which separators are looked for.
LEAST_TITLES, LEAST_SHARE = 3, 0.015  # Fewer titles than either make no template.
MOST = 0.6  # The share of titles that makes any text their context, not only punctuation.
SOME = 0.1  # The share that makes a word after a separator a narrower form.
MARK_SHARE = 0.35  # The share of titles that makes a punctuation mark a separator.
MAX_FRAMES, MAX_FORMS, MAX_CUTS, MAX_PATTERNS = 8, 4, 3, 40

_MARK = re.compile(r"[^\w\s]|_")
_SEPARATORS = re.compile(rf" ?(?:[^\w\s]|_) ?|[{HAN}]")
_LONG_ENOUGH = re.compile(rf"(?:[^\w\s]|_).*\w|\w.*(?:[^\w\s]|_)|[{HAN}]{{4}}|\w \w+ \w+ \w")

Cuts = tuple[Cut, ...]
Field = tuple[Cuts, list[Span]]


def learn_patterns(masked: Sequence[str]) -> list[list[TextPattern]]:
    """Return candidate patterns in groups: a broad one, then its narrower forms, which find nothing more."""
    distinct = sorted(set(masked) - {""})
    size = min(MAX_SAMPLE, SAMPLE + len(distinct) // SAMPLE_GROWTH)
    # Sampling by hash keeps the sample, and so the patterns, nearly the same as a site grows.
    sample = sorted(distinct, key=lambda title: crc32(title.encode()))[:size]
    best: dict[frozenset[Span], TextPattern] = {}
    for cuts, spans in _Learner(sample).fields():
        pattern, found = TextPattern(cuts), frozenset(spans)
        if found not in best or pattern.size > best[found].size:
            best[found] = pattern
    groups: list[tuple[frozenset[Span], list[TextPattern]]] = []
    for found, pattern in sorted(best.items(), key=lambda item: (-len(item[0]), item[1]))[:MAX_PATTERNS]:
        if group := next((members for broad, members in groups if found < broad), None):
            group.append(pattern)
        else:
            groups.append((found, [pattern]))
    return [members for _, members in groups]


class _Learner:
    def __init__(self, titles: list[str]) -> None:
        self.titles = titles
        self.least = max(LEAST_TITLES, round(LEAST_SHARE * len(titles)))
        self.explored: set[tuple[Span, ...]] = set()

    def fields(self) -> Iterator[Field]:
        everything: Field = (), whole(self.titles, range(len(self.titles)))
        frames = list(self._frames(everything))
        if not any(len(spans) >= (1 - SOME) * len(self.titles) for _, spans in frames):
            frames.append(everything)
        for frame in frames:
            for field in self._explore(frame, MAX_CUTS):
                values = set(self._texts(field))
                if len(values) >= max(LEAST_TITLES, SOME * len(field[1])):
                    yield field

    def _frames(self, field: Field) -> Iterator[Field]:
        """Divide the titles by how they end and how they begin. A URL pattern may serve several templates."""
        finders: tuple[tuple[Kind, dict[str, int]], ...] = (
            ("tail", tails(self.titles, self.least)),
            ("head", heads(self.titles, self.least)),
        )
        for kind, affixes in finders:
            framing = [text for text, count in affixes.items() if self._frames_titles(text, count)]
            for text in _telling(framing, affixes, kind)[:MAX_FRAMES]:
                yield self._cut(field, kind, text)
                if affixes[text] >= MOST * len(self.titles):
                    shorter = shortened_tails(text) if kind == "tail" else shortened_heads(text)
                    yield from (self._cut(field, kind, form) for form in shorter)

    def _frames_titles(self, text: str, count: int) -> bool:
        return count >= MOST * len(self.titles) or _LONG_ENOUGH.search(text) is not None

    def _explore(self, field: Field, cuts_left: int) -> Iterator[Field]:
        """Yield a field without the text that most of its values share, and the fields inside it."""
        if len(field[1]) < self.least:
            return
        if (key := tuple(field[1])) in self.explored:
            yield field
            return
        self.explored.add(key)
        *variants, core = self._trimmed(field)
        yield from (*variants, core)
        if cuts_left and (separator := _separator(self._texts(core)[:FIELD_SAMPLE])):
            for part in self._split(core, separator):
                yield from self._explore(part, cuts_left - 1)
            yield from self._narrower(core, separator)

    def _trimmed(self, field: Field) -> list[Field]:
        """Return the field with less and less of the shared text at its ends. The last has none."""
        variants = [field]
        ends: tuple[Kind, ...] = "head", "tail"
        for kind in ends:
            core = variants[-1]
            if core[0][-1:] and core[0][-1][0] == kind:
                continue
            texts = self._texts(core)[: 2 * FIELD_SAMPLE]
            shared = (heads if kind == "head" else tails)(texts, max(LEAST_TITLES, round(MOST * len(texts))))
            for text, count in list(shared.items())[:1]:
                shorter = shortened_heads(text) if kind == "head" else shortened_tails(text)
                # Text that ends in punctuation, and that every value has, is surely no part of a name.
                if count == len(texts) and "" not in shorter:
                    variants.pop()
                variants += [self._cut(core, kind, form) for form in [*filter(None, shorter), text]]
        return variants

    def _split(self, field: Field, separator: str) -> Iterator[Field]:
        """Cut off the poorer end. A separator too many then stays inside the field that varies most."""
        pieces = [text.split(separator) for text in self._texts(field) if separator in text]
        first, last = (sum(map(len, {own[at] for own in pieces})) for at in (0, -1))
        usual = Counter(map(len, pieces)).most_common(1)[0][1]
        if first > last:
            yield self._cut(field, "before_last", separator)
            yield self._cut(field, "after_last", separator)
        if first <= last or usual < (1 - SOME) * len(pieces):
            yield self._cut(field, "before", separator)
            yield self._cut(field, "after", separator)

    def _narrower(self, field: Field, separator: str) -> Iterator[Field]:
        """Yield the outer fields again for each word that often stands across the separator, such as a genre."""
        after, before = self._cut(field, "after", separator), self._cut(field, "before_last", separator)
        least = max(self.least, round(SOME * len(after[1])))
        for text in list(heads(self._texts(after), least))[:MAX_FORMS]:
            yield self._cut(field, "before", separator + text)
        for text in list(tails(self._texts(before), least))[:MAX_FORMS]:
            yield self._cut(field, "after_last", text + separator)

    def _cut(self, field: Field, kind: Kind, text: str) -> Field:
        return ((*field[0], (kind, text)), narrow(self.titles, field[1], (kind, text))) if text else field

    def _texts(self, field: Field) -> list[str]:
        titles = self.titles
        return [titles[row][start:end] for row, start, end in field[1]]


def _telling(framing: list[str], support: dict[str, int], kind: Kind) -> list[str]:
    """Drop an affix that only adds a few names' common word to a shorter one."""
    kept: list[str] = []
    for text in framing:
        holds = text.endswith if kind == "tail" else text.startswith
        parent = max(filter(holds, kept), key=len, default="")
        added = text.removesuffix(parent) if kind == "tail" else text.removeprefix(parent)
        if not parent or _MARK.search(added) or support[text] >= SOME * support[parent]:
            kept.append(text)
    return kept


def _separator(texts: list[str]) -> str:
    """Return the punctuation mark or the word that most texts have inside them, if there is one."""
    marks = Counter(
        chain.from_iterable(dict.fromkeys(_SEPARATORS.findall(text, 1, len(text) - 1)) for text in texts)
    )
    words = Counter(chain.from_iterable(dict.fromkeys(text.split(" ")[1:-1]) for text in texts))
    least, most = max(LEAST_TITLES, MARK_SHARE * len(texts)), max(LEAST_TITLES + 1, MOST * len(texts))
    found = {mark: n for mark, n in marks.items() if n >= least and (n >= most or _MARK.search(mark))}
    found |= {f" {word} ": n for word, n in words.items() if n >= most}
    # Among those that are about as frequent as any, the first met: punctuation, and leftmost.
    top = max(found.values(), default=0)
    return next(
        (text for text, n in found.items() if n >= (1 - SOME) * top and _MARK.search(text)), None
    ) or next((text for text, n in found.items() if n == top), "")
