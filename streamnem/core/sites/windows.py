"""Text patterns as published: the 2 to 5 words on each side of a watched name."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any

from ahocorasick_rs import AhoCorasick

from streamnem.core.names import HAN
from streamnem.core.text_patterns import Cut, TextPattern

WINDOWS = (2, 3, 4, 5)
TITLES_REMEMBERED = 20_000  # Each longer watch list sends a site miner back to the same titles.

_CHINESE = re.compile(f"[{HAN}]")
_WORD = re.compile(r"\w+|\S")


def window_patterns(folded: Sequence[str], watched: tuple[str, ...]) -> dict[TextPattern, set[str]]:
    """Return each pattern that watched names generate in these titles, with those names."""
    generators: defaultdict[TextPattern, set[str]] = defaultdict(set)
    for title in folded if watched else ():
        if hits := _finder(watched).find_matches_as_indexes(title, overlapping=True):
            words = segment(title)
            first = {start: at for at, (start, _) in enumerate(words)}
            last = {end: at for at, (_, end) in enumerate(words)}
            for name, start, end in hits:
                if start in first and end in last:
                    for pattern in _around(title, words, first[start], last[end]):
                        generators[pattern].add(watched[name])
    return generators


@lru_cache(TITLES_REMEMBERED)
def segment(title: str) -> list[tuple[int, int]]:
    """Return where each word starts and ends."""
    if _CHINESE.search(title):
        return [(start, end) for word, start, end in _jieba().tokenize(title) if not word.isspace()]
    return [word.span() for word in _WORD.finditer(title)]


def _around(title: str, words: list[tuple[int, int]], first: int, last: int) -> Iterator[TextPattern]:
    start, end = words[first][0], words[last][1]
    for size in WINDOWS:
        # A window that runs past an end of the title is anchored there.
        left: Cut = (
            ("after", title[words[first - size][0] : start]) if first >= size else ("head", title[:start])
        )
        right: Cut = (
            ("before", title[end : words[last + size][1]])
            if last + size < len(words)
            else ("tail", title[end:])
        )
        yield TextPattern(tuple(cut for cut in (left, right) if cut[1]), any_digits=False)


@lru_cache(1)
def _finder(watched: tuple[str, ...]) -> AhoCorasick:
    return AhoCorasick(watched)


@cache
def _jieba() -> Any:
    import jieba

    jieba.setLogLevel(logging.ERROR)
    tokenizer = jieba.Tokenizer()
    # Left to itself, jieba loads a cache from the shared temporary folder, where anyone can put one.
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    return tokenizer
