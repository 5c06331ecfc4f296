"""Cleaning a title, or a name that is to be found in titles."""

import re
from html import unescape

# Sites escape twice or three times by mistake; more is a title made to waste time.
_ENTITY = re.compile(r"&(?:amp;)*+(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z][A-Za-z0-9]{1,31};)?")
# Controls that are not white space, surrogates, and marks that have no width. The joiners U+200C and
# U+200D stay: they are part of the spelling in Persian, in Indic scripts and in emoji.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u202a-\u202e"
    "\u2060-\u206f\ud800-\udfff\ufeff\ufffe\uffff]"
)


def clean_title(title: str) -> str:
    """Decode entities, drop invisible characters, and make each run of white space one space."""
    if not title.isprintable():
        title = _INVISIBLE.sub("", title)
    while "&" in title and ";" in title:
        decoded = _INVISIBLE.sub("", _ENTITY.sub(_decode_entity, title))
        if decoded == title:
            break
        title = decoded
    return " ".join(title.split())


def _decode_entity(entity: re.Match[str]) -> str:
    name = entity[1] or ""
    decoded = unescape(f"&{name}")
    # `unescape` also decodes a known prefix, which would make "&notes;" into "¬es;".
    return f"&{name}" if len(decoded) > 2 else decoded
