"""Telling headlines from templated titles.

Sentences share words by chance, and each such word would make a template to be read on every page.
"""

import re
from collections import Counter
from itertools import chain

from streamnem.core.names import HAN
from streamnem.core.sites.affixes import ENDS, affixes, shortened
from streamnem.core.sites.separators import FAIR_SHARE, LEAST_VALUES, NEARLY_ALL
from streamnem.core.text_patterns import Cut, TextPattern, narrow, whole

PILOT = 32  # The titles that decide. With so few, most new pages leave the decision alone.
SENTENCE_WORDS, SENTENCE_SHARE = 6, 0.75  # Two Chinese characters count as a word.
REGULAR = 0.85  # A word that this share of the titles has exactly once may be a separator.

_SENTENCE = re.compile(rf"(?:[\W_]*+(?:[^\W_{HAN}]++|[{HAN}]{{1,2}}+)){{{SENTENCE_WORDS}}}")
# Punctuation that sets off a field, unlike a comma, an apostrophe or a hyphen.
_DIVIDER = re.compile(rf"[^\w\s](?:(?<= .)|(?<=[{HAN}][^,、!?])|(?<![,.'’])(?= ))|[_|]")


def prose_pattern(pilot: list[str]) -> TextPattern | None:
    """If the titles are sentences with nothing in common but their frame, return the pattern that strips it."""
    if len(pilot) < LEAST_VALUES:
        return None
    cuts, values = list[Cut](), pilot
    for end in ENDS:
        if frame := next(iter(affixes(values, end, max(LEAST_VALUES, round(NEARLY_ALL * len(values))))), ""):
            if shortened(frame, end):  # Its first word may belong to the names.
                return None
            cuts.append((end, frame))
            spans = narrow(values, whole(values), cuts[-1])
            values = [values[row][start:stop] for row, start, stop in spans]
    are_sentences = sum(1 for value in values if _SENTENCE.match(value)) >= SENTENCE_SHARE * len(values)
    return (
        TextPattern(tuple(cuts))
        if are_sentences and not (_has_fields(values) or _has_frames(values))
        else None
    )


def _has_fields(values: list[str]) -> bool:
    dividers = Counter(chain.from_iterable({*_DIVIDER.findall(value)} for value in values))
    if max(dividers.values(), default=0) >= FAIR_SHARE * len(values):
        return True
    words = [value.split() for value in values]
    usual = [word for word, n in Counter(chain.from_iterable(words)).items() if n >= REGULAR * len(values)]
    return any(sum(own.count(word) == 1 for own in words) >= REGULAR * len(values) for word in usual)


def _has_frames(values: list[str]) -> bool:
    shared = chain.from_iterable(affixes(values, end, LEAST_VALUES).items() for end in ENDS)
    return any(n >= FAIR_SHARE * len(values) or _DIVIDER.search(text) for text, n in shared)
