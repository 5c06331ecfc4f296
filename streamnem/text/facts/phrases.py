"""Phrases of a parse: the words that make an argument, the concept at its heart, and their text."""

from collections.abc import Iterable
from itertools import pairwise
from operator import attrgetter

from spacy.lang.en.stop_words import STOP_WORDS

from streamnem.text.analysis import KNOWN_NAME, Word

Phrase = list[Word]

NOUNS = ("NOUN", "PROPN")
# A longer list stays whole, since each member makes a fact with each member of the other argument.
MAX_CONJUNCTS = 20
_NAME_PARTS = ("compound", "amod", "nmod", "nummod", "quantmod")
_EDGE_MARKS = frozenset([",", ";", ":", ".", "!", "?", "-", "--", "–", "—", "...", "…"])
_QUOTES = frozenset(['"', "``", "''", "“", "”", "'", "`", "‘", "’"])
_BRACKETS = {"(": 1, "[": 1, "-LRB-": 1, ")": -1, "]": -1, "-RRB-": -1}


def in_order(words: Iterable[Word]) -> Phrase:
    return sorted(words, key=attrgetter("index"))


def phrase(head: Word, words: list[Word], without: tuple[str, ...] = ()) -> Phrase:
    """The head and its dependents, less asides anywhere and less the head's own dependents in `without`."""
    kept = [head]
    for word in kept:
        kept += [
            child
            for child in word.children
            if not (word is head and child.dep in without) and not is_aside(child, words)
        ]
    return trimmed(in_order(kept))


def is_aside(word: Word, words: list[Word]) -> bool:
    """Whether a comma or a bracket sets this clause or apposition off. It then states a fact of its own."""
    if word.dep not in ("relcl", "appos", "acl", "advcl", "parataxis"):
        return False
    if (
        word.dep == "appos"
        and word.head
        and word.head.pos == word.pos == "PROPN"
        and not is_description(word)
    ):
        return False  # "Cupertino, California" is one name.
    start = min(part.index for part in word.subtree() if part.pos != "PUNCT" or part is word)
    return start > 0 and words[start - 1].text in (",", "(", "--", "—", ";", ":")


def is_description(noun: Word) -> bool:
    """Whether an apposed noun describes ("the capital", "Mayor of Rome") and is no mere item of a list."""
    return bool(noun.below("det", "poss") or (noun.pos == "PROPN" and noun.below("prep")))


def conjuncts(head: Word) -> list[Word]:
    """The word and those joined to it by "and". Alternatives stay together, since neither is asserted."""
    members = [head]
    for member in members:
        members += member.below("conj")
    joints = {word.text.lower() for member in members for word in member.below("cc", "neg")}
    return members if joints <= {"and", "as"} and len(members) <= MAX_CONJUNCTS else [head]


def trimmed(words: Phrase) -> Phrase:
    """Drop marks that only made sense beside words that were left out."""
    while any(word.pos == "PUNCT" for word in words) and len(kept := _without_stranded(words)) < len(words):
        words = kept
    return words


def _without_stranded(words: Phrase) -> Phrase:
    quotes = [word for word in words if word.text in _QUOTES and word.tag != "POS"]
    if len(quotes) % 2:
        return [word for word in words if word not in quotes]
    if sum(_BRACKETS.get(word.text, 0) for word in words):
        return [word for word in words if word.text not in _BRACKETS]
    return [
        word
        for at, word in enumerate(words)
        if word.pos != "PUNCT" or not _is_stranded(word, words[at - 1 : at], words[at + 1 : at + 2])
    ]


def _is_stranded(mark: Word, before: Phrase, after: Phrase) -> bool:
    cut_before = not before or before[0].index != mark.index - 1
    cut_after = not after or after[0].index != mark.index + 1
    if mark.text in _BRACKETS:
        return cut_after if _BRACKETS[mark.text] > 0 else cut_before
    return mark.text in _EDGE_MARKS and (cut_before or cut_after)


def concept(head: Word, words: list[Word]) -> Phrase:
    """The noun with the modifiers that name it, without leading stop words: "cold" of "a cold"."""
    named = [child for child in head.below(*_NAME_PARTS) if child.index < head.index]
    if head.pos == "PROPN":  # The name in "the French chemist Marie Curie".
        named = [child for child in named if _joins_name(child, head, words)]
    elif head.pos == "NOUN":
        named = [child for child in named if child.dep != "nummod" and child.text.lower() not in STOP_WORDS]
    start = min((word.index for child in named for word in child.subtree()), default=head.index)
    end = head.index + 1
    if (
        head.pos == "PROPN" and head.entity != KNOWN_NAME
    ):  # "Bank of England" and "Apollo 11" are names as a whole.
        for child in head.children:
            if child.index == end and child.dep == "nummod":
                end += 1
            elif child.index == end and child.text == "of":
                names = [concept(word, words) for word in child.below("pobj") if word.pos == "PROPN"]
                end = max([end, *(name[-1].index + 1 for name in names)])
    return trimmed(words[start:end]) or [head]


def _joins_name(modifier: Word, head: Word, words: list[Word]) -> bool:
    if head.entity == KNOWN_NAME:
        return False
    return not any(word.text.islower() and word.pos != "PROPN" for word in words[modifier.index : head.index])


def text_of(words: Phrase) -> str:
    """The words with the sentence's own spacing."""
    parts = [word.text for word in words[:1]]
    for before, word in pairwise(words):
        parts.append(word.text if word.start == before.end else f" {word.text}")
    return "".join(parts)
