"""Text that many titles begin or end with."""

import re
from bisect import bisect_left
from os.path import commonprefix

from streamnem.core.text_patterns import Kind

# Chinese has no spaces, so each of its characters is a token, and repetition shows where its words end.
HAN = "\u3400-\u9fff"
MARK = re.compile(r"(?:[^\w\s]|_)")
_LETTER = rf"[^\W_{HAN}]"
_PART_OF_WORD = re.compile(rf"{_LETTER}+$")
_IS_LETTER = re.compile(_LETTER)
_TOKEN = re.compile(rf" ?(?:{_LETTER}+|[{HAN}])")
_WORDS = re.compile(rf"(?: ?(?:{_LETTER}+|[{HAN}]))*")
_LAST = "\U0010ffff"

# A longer affix stands for a shorter one when it loses no more than this share of the titles.
SAME_SUPPORT = 0.02


ENDS: tuple[Kind, ...] = "tail", "head"


def affixes(texts: list[str], end: Kind, least: int) -> dict[str, int]:
    """Return the runs of whole tokens that at least `least` texts have at one end, and how many, commonest first."""
    if end == "head":
        return _heads(texts, least)
    return {tail[::-1]: count for tail, count in _heads([text[::-1] for text in texts], least).items()}


def shortened(affix: str, end: Kind) -> list[str]:
    """Return an affix without its innermost words, which may belong to the names, as "University" does."""
    if end == "tail":
        return _without_first_words(affix)
    return [shorter[::-1] for shorter in _without_first_words(affix[::-1])]


def _heads(texts: list[str], least: int) -> dict[str, int]:
    ordered, found = sorted(texts), set()
    # Texts with the same start are neighbours, so windows of halving width meet every large group.
    width = len(ordered)
    while width >= least:
        for at in range(0, len(ordered) - width + 1, (width + 3) // 4):
            first, last = ordered[at], ordered[at + width - 1]
            if first[:1] == last[:1]:
                found.add(_shared(first, last))
        width = max(least, width * 2 // 3) if width > least else 0
    found.discard("")
    support = {head: bisect_left(ordered, head + _LAST) - bisect_left(ordered, head) for head in found}
    closed = [
        (-count, head)
        for head, count in support.items()
        if not any(
            n >= count * (1 - SAME_SUPPORT) and o != head and o.startswith(head) for o, n in support.items()
        )
    ]
    return {head: -count for count, head in sorted(closed)}


def _without_first_words(tail: str) -> list[str]:
    words = _WORDS.match(tail)
    ends = [token.end() for token in _TOKEN.finditer(tail, 0, words.end() if words else 0)]
    return [tail[end:] for end in sorted({*ends[:2], *ends[-1:]})]


def _shared(first: str, last: str) -> str:
    head = commonprefix([first, last])
    if len(head) in (len(first), len(last)):
        return ""  # It would leave no name.
    if _IS_LETTER.match(first, len(head)) or _IS_LETTER.match(last, len(head)):
        return (
            head[: found.start()] if (found := _PART_OF_WORD.search(head, max(0, len(head) - 64))) else head
        )
    return head
