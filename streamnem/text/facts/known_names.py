"""Finding mined entities in running text, so that each is read as one concept."""

from collections.abc import Iterable

from ahocorasick_rs import AhoCorasick
from spacy.lang.en.stop_words import STOP_WORDS

from streamnem.text.analysis import Span

# As typed, for as typeset. Each keeps the text's length.
_PLAIN = str.maketrans("’\u00a0\u202f\t", "'   ")


class KnownNames:
    """Capitals tell the film "Up" from the adverb, so a name must have one and match as it was mined."""

    def __init__(self, names: Iterable[str]) -> None:
        self._matcher = AhoCorasick(
            sorted({name.translate(_PLAIN) for name in names if len(name) > 1 and name != name.lower()})
        )

    def __call__(self, text: str) -> list[Span]:
        """The leftmost and longest names that stand as whole words."""
        text = text.translate(_PLAIN)
        matches = self._matcher.find_matches_as_indexes(text, overlapping=True)
        spans: list[Span] = []
        for _, start, end in sorted(matches, key=lambda match: (match[1], -match[2])):
            if (not spans or start >= spans[-1][1]) and _is_name(text, start, end):
                spans.append((start, end))
        return spans


def _is_name(text: str, start: int, end: int) -> bool:
    if any(edge.isalnum() or edge == "-" for edge in (text[start - 1 : start], text[end : end + 1])):
        return False
    before = text[:start].rstrip(" \"'“‘(`").rpartition(" ")[2]
    opens_sentence = not before or before[-1] in ".!?:"
    if opens_sentence and text[start:end].lower() in STOP_WORDS:
        return False
    # "Paris" is only a part of "Paris Hilton", and "York" of "New York".
    after = text[end + 1 :].partition(" ")[0] if text[end : end + 1] == " " else ""
    return " " in text[start:end] or not (
        _is_capitalised(after) or (_is_capitalised(before) and before.isalpha())
    )


def _is_capitalised(word: str) -> bool:
    return word[:1].isupper() and word.lower() not in STOP_WORDS
