"""A text, prepared once for all the names in it."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from unicodedata import is_normalized

import regex
from msgspec import Struct

from streamnem.core.names import HAN, fold
from streamnem.text.mentions.lexicon import CHINESE, Word, inner_words, split, word, words

Term = str | tuple[str, str]  # A stem, or two stems in a row.

MAX_TEXT = 100_000
PASSAGE = 300  # Characters. In a longer text, a mention is judged by its own sentence.

LINK = re.compile(r"(?:https?://|\bwww\.)(?:www\.)?([a-z0-9.-]*[a-z0-9])[!-~]*")
_DOMAIN = re.compile(r"(?<![a-z0-9.-])(?:www\.)?((?:[a-z0-9-]+\.)+[a-z]{2,})")
_CLUSTER = regex.compile(r"((?:[!-~](?!\p{M})| (?!\s))+)|\s+|\X")
_JOINED = re.compile(rf"[^\W_{HAN}\u3040-\u30ff]{{2}}|n't")
_STOP = re.compile(r"(?<=\w{3})[.!?]\s|[。！？]|\n\n")
_ODD_SPACE = re.compile(r"[^\S\n]")
_CAPITALISED = re.compile(r" [A-Z]")


class _Folded(dict[int, str]):
    def __missing__(self, code: int) -> str:
        character = chr(code)
        self[code] = " " if character.isspace() else fold(character)
        return self[code]


_FOLDED = _Folded(str.maketrans(dict(zip("‘’–—", "''--", strict=True))))


def fold_with_offsets(text: str) -> tuple[str, Sequence[int]]:
    """Fold a text as names are folded. Each position in the result, and its end, maps to one in `text`."""
    folded = text.lower() if text.isascii() and text.isprintable() else text.translate(_FOLDED)
    if len(folded) == len(text) and "  " not in folded and is_normalized("NFC", folded):
        return folded, range(len(text) + 1)
    pieces, offsets = [], list[int]()
    for cluster in _CLUSTER.finditer(text):
        if cluster[1]:
            pieces.append(cluster[1].lower())
            offsets += range(*cluster.span())
        else:
            pieces.append(" " if cluster[0].isspace() else fold(cluster[0]).translate(_FOLDED))
            offsets += [cluster.start()] * len(pieces[-1])
    return "".join(pieces), [*offsets, len(text)]


def folded(text: str) -> str:
    if text.isascii():
        return " ".join(text.lower().split())
    return fold_with_offsets(text)[0].strip()


def terms_of(text: list[Word]) -> dict[Term, float]:
    """Return the stemmed unigrams and bigrams, each with its worth as evidence."""
    terms: dict[Term, float] = {each.stem: each.weight for each in text if each.weight}
    for first, second in pairwise(text):
        if first.weight and second.weight:
            terms[first.stem, second.stem] = first.weight * second.weight
    return terms


class Content(Struct, frozen=True, gc=False):
    """The words outside links. `capitals` is how many words after the first start with a capital."""

    spellings: list[str]
    words: list[Word]
    stems: list[str]
    rows: set[int]
    capitals: int


class Reading:
    """Positions are in `folded`. `offsets` leads back to `given`, and to `text`, which has plain spaces."""

    def __init__(self, text: str) -> None:
        self.given = text
        self.text = text if text.isprintable() else _ODD_SPACE.sub(" ", text)
        self.folded, self.offsets = fold_with_offsets(text)
        has_link = "://" in self.folded or "www." in self.folded
        self.linked = (
            {at for link in LINK.finditer(self.folded) for at in range(*link.span())} if has_link else ()
        )

    def stands_alone(self, start: int, end: int) -> bool:
        """Tell whether a span is part of no longer word and of no link. Chinese has no spaces to go by."""
        if _JOINED.match(self.folded, end - 1) or (start and _JOINED.match(self.folded, start - 1)):
            return False
        return start not in self.linked

    def original(self, start: int, end: int) -> tuple[int, int]:
        """Return where a span is in `text`. It takes in all of a character that folds to several."""
        while end < len(self.folded) and self.offsets[end] == self.offsets[end - 1]:
            end += 1
        return self.offsets[start], self.offsets[end]

    def passage(self, start: int, end: int) -> "Reading":
        """Return the context of a span of `text`: all of a short text, and a part of a long one."""
        if len(self.text) <= PASSAGE:
            return self
        first, last = max(start - PASSAGE // 2, 0), end + PASSAGE // 2
        first = max((stop.end() for stop in _STOP.finditer(self.text, first, start)), default=first)
        stop = _STOP.search(self.text, end, last)
        return Reading(self.text[first : stop.end() if stop else last])

    def locate(self, name: str) -> tuple[int, int] | None:
        start = self.folded.find(name)
        while start >= 0 and not self.stands_alone(start, start + len(name)):
            start = self.folded.find(name, start + 1)
        return None if start < 0 else (start, start + len(name))

    @cached_property
    def content(self) -> Content:
        spellings = split(LINK.sub(" ", self.folded) if self.linked else self.folded)
        found = list(map(word, spellings))
        if not self.folded.isascii() and CHINESE.search(self.folded):
            found += inner_words(spellings)
        stems = [each.stem for each in found if each.weight]
        capitals = len(_CAPITALISED.findall(self.text))
        return Content(spellings, found, stems, {each.row for each in found}, capitals)

    @cached_property
    def terms(self) -> dict[Term, float]:
        return terms_of(self.content.words)

    def hosts(self) -> list[str]:
        return _DOMAIN.findall(self.folded)


def words_of(text: str) -> list[Word]:
    return words(folded(text))
