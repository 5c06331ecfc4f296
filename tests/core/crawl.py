"""Small made-up crawls."""

import random
from functools import cache

import streamnem

SYLLABLES = [consonant + vowel for consonant in "bdkmrt" for vowel in "aio"]


@cache
def _names(kind):
    chance = random.Random(kind)
    words = ("".join(chance.choices(SYLLABLES, k=3)).title() for _ in range(4000))
    return list(dict.fromkeys(map(" ".join, zip(words, words, strict=True))))


def names(kind, start, stop):
    """Invented two-word names. Different kinds share none."""
    return _names(kind)[start:stop]


def site(url, title, listed):
    """One page for each name. `url` and `title` may use {n}, {name}, {slug} and {other}."""
    others = names("other", 0, 15)
    fields = (
        {"n": 100 + n, "name": name, "slug": name.lower().replace(" ", "-"), "other": others[n % len(others)]}
        for n, name in enumerate(listed)
    )
    return [(f"https://{url.format(**own)}", title.format(**own)) for own in fields]


def mined(pages, seeds, **settings):
    """Return the names of each class."""
    entities = streamnem.mine(pages, seeds, **settings)
    return {label: {entity.name for entity in entities if entity.label == label} for label in seeds}
