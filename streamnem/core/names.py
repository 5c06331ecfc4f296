"""How names are compared."""

import re
from unicodedata import normalize

HAN = "\u3400-\u9fff"  # Chinese characters, as a range for a regular expression.
MARK = re.compile(r"(?:[^\w\s]|_)")  # Punctuation.
STRAY = " ,;"  # No name begins or ends with these.


def fold(text: str) -> str:
    """Return `text` in the form in which titles and names are matched: NFKC, case folded."""
    return normalize("NFKC", text).casefold()


def name_key(name: str) -> str:
    """Return the normalised name that, with a class, identifies an entity."""
    return " ".join(fold(name).split())
