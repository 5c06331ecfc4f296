"""What the general classifier sees of a mention. No feature depends on which name it is."""

import math
import struct
from collections.abc import Sequence

import numpy as np
from msgspec.structs import astuple
from numpy.typing import NDArray

from streamnem.text.mentions.form import Candidate, Form, form_of
from streamnem.text.mentions.lexicon import DIMENSIONS, Topic, Vector, centre, split, word
from streamnem.text.mentions.profiles import SOURCES, site_label, without
from streamnem.text.mentions.reading import words_of

Matrix = NDArray[np.float64]

NAME_FEATURES = (
    *("several_words", "longer_full_name", "owns_its_domain"),
    *("ordinariness", "fame", "rarity", "name_on_topic"),
)
CONTEXT_FEATURES = (
    *("full_name", "own_host", "link", "length"),
    *("topic", "topic_nearby", "other_topic", "other_topic_nearby", *SOURCES),
)
FEATURES = (*NAME_FEATURES, *Form.__struct_fields__, *CONTEXT_FEATURES)
WORDING_FEATURES = 3 * DIMENSIONS

NEARBY = 3  # Words on each side that count as next to a mention.
TOPIC_WORDS = 3  # Only the nearest words count, so that a long text is not near to everything.

_NO_CONTEXT = (0.0,) * len(CONTEXT_FEATURES)
_ROW = struct.Struct(f"{len(FEATURES)}d")  # Faster than numpy at converting mixed numbers.


def features(candidates: Sequence[Candidate]) -> Matrix:
    rows = []
    for each in candidates:
        form = form_of(each)
        # An unmarked "it" is a pronoun whatever the text is about.
        context = _NO_CONTEXT if form.function_word else _context(each)
        rows.append(_ROW.pack(*_name(each), *astuple(form), *context))
    return np.frombuffer(b"".join(rows), np.float64).reshape(len(rows), len(FEATURES))


def meaning(candidate: Candidate) -> Vector:
    return centre((each, 1) for each in without(candidate.profile.name, candidate.text.content.words))


def wording(candidates: Sequence[Candidate]) -> Matrix:
    """Return the meanings of the whole text, of the word before the mention and of the word after it."""
    rows = np.zeros((len(candidates), WORDING_FEATURES))
    for row, candidate in zip(rows, candidates, strict=True):
        before, after = candidate.before, candidate.after
        own = candidate.profile.sources[0].terms
        previous = words_of(before)[-1:] if before[-2:-1].isalnum() else []
        following = words_of(after)[:1] if after[1:2].isalnum() else []
        sides = ([each for each in side if each.stem not in own] for side in (previous, following))
        row[:] = np.concatenate([meaning(candidate), *(centre((each, 1) for each in side) for side in sides)])
    return rows


def _name(candidate: Candidate) -> tuple[float, ...]:
    profile, name = candidate.profile, candidate.profile.name
    owns_domain = bool(profile.host) and site_label(profile.host) == "".join(split(name.folded))
    described = len(name.words) > 1, bool(profile.full_name), owns_domain
    # A home page or a full name tells better than a word list how contested the name is.
    if profile.host or profile.full_name or not candidate.mention:
        return *described, 0, 0, 0, 0
    on_topic = name.fame and name.fame * max(profile.topic[each.row] for each in name.words)
    return *described, name.ordinariness, name.fame, name.rarity, on_topic


def _context(candidate: Candidate) -> tuple[float, ...]:
    """What the rest of the text shares with the profile."""
    text, profile = candidate.text, candidate.profile
    own = {each.row for each in profile.name.words}
    rows = text.content.rows - own
    beside = split(candidate.before.lower())[-NEARBY:] + split(candidate.after.lower())[:NEARBY]
    nearby = {word(spelling).row for spelling in beside} - own
    whole, close = _nearness(profile.topic, rows, nearby)
    other_whole = other_close = 0.0
    if profile.other_topics:
        other_whole, other_close = max(_nearness(topic, rows, nearby) for topic in profile.other_topics)
    return (
        bool(profile.full_name) and profile.full_name in "".join(text.content.spellings),
        bool(profile.host) and any(f".{host}".endswith(f".{profile.host}") for host in text.hosts()),
        bool(text.linked),
        math.log1p(len(rows)),  # A long text comes near any topic by chance.
        *(whole, close, max(other_whole - whole, 0), max(other_close - close, 0)),
        *[source.overlap(text, profile.name) if source.terms else 0 for source in profile.sources],
    )


def _nearness(topic: Topic, rows: set[int], nearby: set[int]) -> tuple[float, float]:
    """Return how near the text is to a topic, and how near the words next to the mention are."""
    nearest = sorted(filter(None, map(topic.__getitem__, rows)))[-TOPIC_WORDS:]
    return math.log1p(2 * sum(nearest)), max(map(topic.__getitem__, nearby), default=0)
