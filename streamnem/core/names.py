"""How names are compared."""

from unicodedata import normalize


def fold(text: str) -> str:
    """Return `text` in the form in which titles and names are matched: NFKC, case folded."""
    return normalize("NFKC", text).casefold()


def name_key(name: str) -> str:
    """Return the normalised name that, with a class, identifies an entity."""
    return " ".join(fold(name).split())
