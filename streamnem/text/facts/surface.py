"""Candidates from the order of words alone, as published: concepts, relations and four contexts."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from streamnem.text.analysis import Span, Word
from streamnem.text.facts.candidates import Argument, Candidate, Pattern

EMPTY_PATTERNS: list[Pattern] = [(kind, "", "", "", "") for kind in ("lexical", "pos", "mixed")]
# Concepts tried on each side of a relation, the nearest first. It keeps a long list from costing its square.
REACH = 6
# Words kept of the two outer contexts. Whole ones seldom recur, so they admit few tuples.
OUTER_WORDS = 1

# A sentence is matched as a string with a letter for each word.
_LETTERS = {
    "VERB": "V", "AUX": "V", "ADP": "P", "PART": "P", "NOUN": "N", "PROPN": "N", "NUM": "N",
    "ADJ": "J", "ADV": "R", "PRON": "O", "DET": "D",
}  # fmt: skip
_ROLE_LETTERS = {"neg": "R", "amod": "J", "compound": "N", "case": "S", "poss": "N"}
# A verb; a verb and a preposition; or a verb, other words and a preposition. Adjacent matches merge.
_RELATION = re.compile(r"(?:V(?:R*V)*(?:[NJROD]*P)?)+")
_CONCEPT = re.compile(r"(?:[JN][-S]?)*N|(?<=D)J|O")
_CONTENT = ("NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM")
_UNSAID = ("a", "an", "the", ".")


def surface_candidates(words: list[Word], kinds: Sequence[str]) -> Iterator[Candidate]:
    letters = "".join(map(_letter, words))
    relations = [match.span() for match in _RELATION.finditer(letters)]
    forms = {kind: [_form(word, kind) for word in words] for kind in kinds}
    edges = [(0, 0), *relations, (len(words), len(words))]
    for (_, begin), (start, end), (finish, _) in zip(edges, relations, edges[2:], strict=False):
        subjects = _concepts(letters, begin, start)[-REACH:]
        for stop in _relation_ends(letters, start, end):
            for (a, b), (c, d) in product(subjects, _concepts(letters, stop, finish)[:REACH]):
                patterns = tuple(
                    (
                        kind,
                        "".join(row[max(begin, a - OUTER_WORDS) : a]),
                        "".join(row[b:start]),
                        "".join(row[stop:c]),
                        "".join(row[d:finish][:OUTER_WORDS]),
                    )
                    for kind, row in forms.items()
                )
                subject, object_ = words[a:b], words[c:d]
                yield Candidate(
                    Argument(subject, subject), words[start:stop], Argument(object_, object_), patterns
                )


def _relation_ends(letters: str, start: int, end: int) -> list[int]:
    """The longest match and, where that swallows a noun ("causes a cold in"), the verb alone too."""
    verb_end = letters.rindex("V", start, end) + 1
    return [end, verb_end] if "N" in letters[verb_end:end] else [end]


def _concepts(letters: str, start: int, end: int) -> list[Span]:
    return [match.span() for match in _CONCEPT.finditer(letters, start, end)]


def _letter(word: Word) -> str:
    if word.tag == "HYPH":
        return "-"
    if word.tag in ("PRP$", "WDT", "WP", "EX"):
        return "D"
    return _ROLE_LETTERS.get(word.dep) or _LETTERS.get(word.pos, " ")


def _form(word: Word, kind: str) -> str:
    """How a word is written in a context of this kind."""
    text = word.text.lower()
    if text in _UNSAID:
        return ""
    return f"{word.tag} " if kind == "pos" or (kind == "mixed" and word.pos in _CONTENT) else f"{text} "
