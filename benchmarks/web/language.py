"""The words and phrasings that a web in one language is made of.

A *form* is a phrase with `{slots}`, which are filled from `Language.words`. The slot `{coined}` takes an
invented word. In a title, `{name}`, `{year}` and `{singer}` are the page's fields.
"""

from dataclasses import dataclass


def parts(text: str) -> tuple[str, ...]:
    """Split a list that is written with `;` between its items."""
    return tuple(item.strip() for item in text.split(";"))


@dataclass(frozen=True)
class Kind:
    """How sites speak of one kind of thing."""

    forms: str  # The key of its names in `Language.forms`.
    paths: tuple[str, ...]
    sections: tuple[str, ...]
    headings: tuple[str, ...]
    tabs: tuple[str, ...]


@dataclass(frozen=True)
class Language:
    """One language's word lists, name forms and site furniture."""

    words: dict[str, tuple[str, ...]]
    syllables: tuple[str, ...]
    forms: dict[str, dict[str, int]]  # Each form with its weight.
    kinds: dict[str, Kind]
    everyday: tuple[str, ...]
    brands: tuple[str, ...]
    wiki: str
    separators: tuple[str, ...]
    slogans: tuple[str, ...]
    errors: tuple[str, ...]
    indexes: tuple[str, ...]
    mentions: tuple[str, ...]
    space: str
