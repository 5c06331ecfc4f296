"""Text that many titles begin or end with."""

import re
from bisect import bisect_right
from itertools import compress, count
from operator import itemgetter, ne

from streamnem.core.names import HAN, MARK
from streamnem.core.text_patterns import Kind

# Chinese has no spaces, so each of its characters is a token, and repetition shows where its words end.
_LETTER = rf"[^\W_{HAN}]"
_WORD = re.compile(rf"{_LETTER}+")
# The next token, and after a word also the character that shows its end.
_STEP = re.compile(rf"{_LETTER}++(?=[{HAN}])|{_LETTER}*+.")
_IS_LETTER = re.compile(_LETTER)
_TOKEN = re.compile(rf" ?(?:{_LETTER}+|[{HAN}])")
_WORDS = re.compile(rf"(?: ?(?:{_LETTER}+|[{HAN}]))*")
_UP_TO_A_SEPARATOR = re.compile(r".*[\W_]")
# Text that is unlikely to be shared by chance: punctuation and a word, or a phrase.
TELLING = re.compile(rf"{MARK.pattern}.*\w|\w.*{MARK.pattern}|[{HAN}]{{4}}|\w \w+ \w+ \w")

# A longer affix stands for a shorter one when it loses no more than this share of the titles.
SAME_SUPPORT = 0.02


ENDS: tuple[Kind, ...] = "tail", "head"


def affixes(texts: list[str], end: Kind, least: int) -> dict[str, int]:
    """Return the runs of whole tokens that at least `least` texts have at one end, and how many, commonest first."""
    if end == "head":
        return _heads(texts, least)
    return {tail[::-1]: n for tail, n in _heads([text[::-1] for text in texts], least).items()}


def shortened(affix: str, end: Kind) -> list[str]:
    """Return an affix without its innermost words, which may belong to the names, as "University" does."""
    if end == "tail":
        return _without_first_words(affix)
    return [shorter[::-1] for shorter in _without_first_words(affix[::-1])]


def _heads(texts: list[str], least: int) -> dict[str, int]:
    """Walk the tree of the texts' tokens. In sorted order, each branch is a run of neighbours."""
    ordered, found = sorted(texts), dict[str, int]()
    branches = [("", 0, len(ordered))]
    while branches:
        stem, at, stop = branches.pop()
        depth = len(stem)
        while at + least <= stop:
            first, last = ordered[at], ordered[at + least - 1]
            step = _STEP.match(first, depth) if first[depth : depth + 1] == last[depth : depth + 1] else None
            if not step or step.end() == len(first) or not last.startswith(step[0], depth):
                at += 1
                continue
            end = bisect_right(
                ordered, first[: step.end()], at + least, stop, key=itemgetter(slice(step.end()))
            )
            if len(head := _shared(first, ordered[end - 1])) > depth:
                found[head] = end - at
                branches.append((head, at, end))
                if end - at >= found.get(stem, 0) * (1 - SAME_SUPPORT):
                    found.pop(stem, None)
            at = end
    return dict(sorted(found.items(), key=lambda item: (-item[1], item[0])))


def _without_first_words(tail: str) -> list[str]:
    words = _WORDS.match(tail)
    ends = [token.end() for token in _TOKEN.finditer(tail, 0, words.end() if words else 0)]
    return [tail[end:] for end in sorted({*ends[:2], *ends[-1:]})]


def _shared(first: str, last: str) -> str:
    """Return the whole tokens that two texts begin with, short of all of either: that would leave no name."""
    size = next(compress(count(), map(ne, first, last)), None)
    if size is None:  # One text is the start of the other. Stop at its last separator.
        return found[0] if (found := _UP_TO_A_SEPARATOR.match(first, 0, len(first) - 1)) else ""
    head = first[:size]
    if _IS_LETTER.match(first, len(head)) or _IS_LETTER.match(last, len(head)):
        return head[: len(head) - len(word[0])] if (word := _WORD.match(head[::-1])) else head
    return head
