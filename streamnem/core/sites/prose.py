"""Telling headlines from templated titles.

Sentences share words by chance, and each such word would make a template to be read on every page.
"""

import re
from collections import Counter
from functools import partial, reduce
from itertools import chain

from streamnem.core.names import HAN
from streamnem.core.sites.affixes import ENDS, TELLING, affixes, shortened
from streamnem.core.sites.separators import FAIR_SHARE, LEAST_VALUES, MOST, NEARLY_ALL, separator_in
from streamnem.core.sites.templates import Template, learn_patterns, least_titles
from streamnem.core.text_patterns import Cut, TextPattern, narrow, whole

PILOT = 32  # The titles that decide.
SENTENCE_WORDS, SENTENCE_SHARE = 6, 0.75  # Two Chinese characters count as a word.

_SENTENCE = re.compile(rf"(?:[\W_]*+(?:[^\W_{HAN}]++|[{HAN}]{{1,2}}+)){{{SENTENCE_WORDS}}}")
# Punctuation that sets off a field, unlike a comma, an apostrophe or a hyphen.
_DIVIDER = re.compile(rf"[^\w\s](?:(?<= .)|(?<=[{HAN}][^,、!?])|(?<![,.'’])(?= ))|[_|]")


def prose_templates(sample: list[str]) -> list[Template]:
    """If the titles are sentences, return the template that strips their frame, and any of a minority."""
    if (cuts := _frame_of_prose(sample[:PILOT])) is None:
        return []
    plain = TextPattern(cuts)
    return [[plain], *(own for own in learn_patterns(_templated(sample, cuts)) if own[0].size > plain.size)]


def _frame_of_prose(pilot: list[str]) -> tuple[Cut, ...] | None:
    """If the titles are sentences with nothing in common but their frame, return the cuts that strip it."""
    if len(pilot) < LEAST_VALUES:
        return None
    cuts, values = tuple[Cut, ...](), pilot
    for end in ENDS:
        if frame := next(iter(affixes(values, end, max(LEAST_VALUES, round(NEARLY_ALL * len(values))))), ""):
            if shortened(frame, end):  # Its first word may belong to the names.
                return None
            cuts += ((end, frame),)
            values = list(_inside(pilot, cuts).values())
    are_sentences = sum(1 for value in values if _SENTENCE.match(value)) >= SENTENCE_SHARE * len(values)
    return cuts if are_sentences and not (_has_fields(values) or _has_frames(values)) else None


def _inside(titles: list[str], cuts: tuple[Cut, ...]) -> dict[str, str]:
    """Return what each title that has the frame has inside it."""
    spans = reduce(partial(narrow, titles), cuts, whole(titles))
    return {titles[row]: titles[row][start:stop] for row, start, stop in spans}


def _has_fields(values: list[str]) -> bool:
    dividers = Counter(chain.from_iterable({*_DIVIDER.findall(value)} for value in values))
    if max(dividers.values(), default=0) >= FAIR_SHARE * len(values):
        return True
    separator = separator_in(values)
    return bool(separator) and sum(separator in value for value in values) >= MOST * len(values)


def _has_frames(values: list[str]) -> bool:
    shared = chain.from_iterable(affixes(values, end, LEAST_VALUES).items() for end in ENDS)
    return any(
        n >= FAIR_SHARE * len(values) or _DIVIDER.search(text) or text.endswith(")") for text, n in shared
    )


def _templated(sample: list[str], cuts: tuple[Cut, ...]) -> list[str]:
    """Return the titles with a second frame, such as "Review: "."""
    inside, least = _inside(sample, cuts), least_titles(len(sample))
    tails, heads = (tuple(filter(TELLING.search, affixes([*inside.values()], end, least))) for end in ENDS)
    return [title for title, value in inside.items() if value.endswith(tails) or value.startswith(heads)]
