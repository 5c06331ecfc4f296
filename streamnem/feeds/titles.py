"""Cleaning a title, or a name that is to be found in titles."""

import re
from contextlib import suppress
from functools import cache
from html import unescape
from html.entities import html5

import numpy as np
from numpy.typing import NDArray

from streamnem.feeds.limits import LONG_TITLE, MAX_TITLE
from streamnem.feeds.rejects import BadRecord

# Entities and indentation can make a title many times as long as it is once cleaned.
MAX_UNCLEANED = 16 * MAX_TITLE
# Sites escape a title two or three times by mistake.
MAX_ESCAPINGS = 8

# Only with the semicolon: browsers read "Rock&notes" as "Rock¬es".
_ENTITY = re.compile(r"&(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z][A-Za-z0-9]{1,31};)")
# Terminal colours, controls that are not white space, surrogates, and marks that have no width.
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]{0,20}m|"
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u202a-\u202e"
    "\u2060-\u206f\ud800-\udfff\ufeff\ufffe\uffff]"
)
# Joiners are part of the spelling only after a letter of the Arabic or Indic scripts, or after an emoji.
_IDLE_JOINERS = re.compile(
    "(?<![\u200c\u200d\u0600-\u0dff\u2600-\u2bff\ufe0f\U0001f000-\U0001faff])[\u200c\u200d]+"
)


def clean_title(title: str) -> str:
    """Decode entities, drop invisible characters, and make each run of white space one space."""
    if len(title) > MAX_UNCLEANED:
        raise BadRecord(LONG_TITLE)
    if not title.isprintable() or ("&" in title and ";" in title):
        title = " ".join(_decoded(title).split())
    elif "  " in title:
        title = " ".join(title.split())
    else:
        title = title.strip()
    if len(title) > MAX_TITLE:
        raise BadRecord(LONG_TITLE)
    return title


def clean_titles(titles: list[str]) -> list[str]:
    """Do what `clean_title` does for each, but give "" for one that it refuses."""
    cleaned = titles.copy()
    for row in _doubtful(titles):
        cleaned[row] = ""
        with suppress(BadRecord):
            cleaned[row] = clean_title(titles[row])
    return cleaned


def _doubtful(titles: list[str]) -> set[int]:
    """Return the rows that may need cleaning. Few do, and looking at all at once takes half the time."""
    sizes = np.fromiter(map(len, titles), np.int64, len(titles))
    if not len(titles) or sizes.max() > MAX_TITLE:
        return set(range(len(titles)))
    # With a space around each title, a space at either end of it is one of two in a row.
    text = np.frombuffer(" ".join(["", *titles, ""]).encode("utf-32-le", "surrogatepass"), "<u4")
    spaces = text == ord(" ")
    doubts = _doubtful_characters().take(text[1:], mode="clip") | (spaces[1:] & spaces[:-1])
    return set(np.searchsorted((sizes + 1).cumsum(), np.flatnonzero(doubts), "right").tolist())


@cache
def _doubtful_characters() -> NDArray[np.bool_]:
    """Mark what is not printable, and what ends an entity. The last also stands for all beyond the table."""
    marks = ~np.fromiter(map(str.isprintable, map(chr, range(0x10000))), np.bool_)
    marks[ord(";")] = True
    return marks


def _decoded(title: str) -> str:
    for _ in range(MAX_ESCAPINGS + 1):
        visible = _IDLE_JOINERS.sub("", _INVISIBLE.sub("", title))
        title = _ENTITY.sub(_character, visible)
        if title == visible:
            return title
    raise BadRecord(f"title escaped more than {MAX_ESCAPINGS} times")


def _character(entity: re.Match[str]) -> str:
    return unescape(entity[0]) if entity[1].startswith("#") else html5.get(entity[1], entity[0])
