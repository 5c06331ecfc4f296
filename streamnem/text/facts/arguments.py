"""The subjects and objects of a clause, one for each member of a conjunction."""

from collections.abc import Iterator
from dataclasses import dataclass

from streamnem.text.analysis import Word
from streamnem.text.facts.candidates import Argument
from streamnem.text.facts.phrases import NOUNS, Phrase, concept, conjuncts, phrase, trimmed
from streamnem.text.facts.predicates import OBJECTS, PREPOSITIONS, VERBS

COORDINATION = ("conj", "cc", "preconj")
# "A few" is not "few".
_NEEDS_ARTICLE = ("few", "little", "lot", "number", "couple", "bit", "hundred", "thousand", "million")


@dataclass(frozen=True, slots=True)
class Ending:
    """One way to finish a clause's fact: more words of the relation, the object, and how it is linked."""

    relation: Phrase
    object: Argument
    link: str


def subjects(head: Word, words: list[Word], modified: bool, collective: bool) -> Iterator[Argument]:
    """`modified` says that the clause hangs on this noun, and so must stay out of it."""
    members = [head] if modified or collective else conjuncts(head)
    without = ("relcl", "acl") * modified + COORDINATION * (modified or len(members) > 1)
    for member in members:
        kept = phrase(member, words, without)
        if member.pos == "PROPN" and not collective:  # A name says by itself who is meant.
            places = {
                word for child in member.below("prep") if child.text != "of" for word in child.subtree()
            }
            kept = trimmed([word for word in kept if word not in places])
        if kept:
            yield Argument(_without_article(kept), concept(member, words))


def objects(head: Word, words: list[Word], without: tuple[str, ...], whole: bool) -> Iterator[Argument]:
    members = [head] if whole or head.pos in VERBS else conjuncts(head)
    for member in members:
        if kept := phrase(member, words, without + COORDINATION * (len(members) > 1)):
            yield Argument(_without_article(kept), concept(member, words))


def endings(complements: list[Word], verb: Word, words: list[Word], collective: bool) -> Iterator[Ending]:
    """The first complement with all the others after it, and then each further preposition by itself."""
    first, *others = complements
    if first is verb.head:
        for what in objects(first, words, ("relcl", *COORDINATION), whole=True):
            yield Ending([], _followed(what, others, words), "antecedent")
        return
    bridge, head = _bridge(first, words)
    others = first.below("prep") + others if first.dep in PREPOSITIONS and bridge else others
    for what in objects(head, words, (), collective or _is_between(bridge)):
        yield Ending(bridge, _followed(what, others, words), first.dep)
    direct = phrase(first, words) if first.dep in OBJECTS else []
    for other in others:
        bridge, head = _bridge(other, words)
        if bridge and head.pos in (*NOUNS, "NUM"):
            for what in objects(head, words, (), collective or _is_between(bridge)):
                yield Ending(direct + bridge, what, "further")


def _bridge(complement: Word, words: list[Word]) -> tuple[Phrase, Word]:
    """The words that lead from the verb to the object, such as "in" or "the capital of", and its head."""
    if complement.dep in (*PREPOSITIONS, "dative") and (below := complement.below("pobj", "pcomp")):
        return [complement, *(word for word in below[:-1] if word.pos == "ADP")], below[-1]
    after = [
        child for child in complement.children if child.index > complement.index and child.pos != "PUNCT"
    ]
    if complement.dep in ("attr", "acomp", "dobj") and complement.pos != "PROPN" and len(after) == 1:
        bridge, head = _bridge(after[0], words) if after[0].dep == "prep" else ([], complement)
        is_role = complement.dep != "dobj" or (head.pos == "PROPN" and after[0].text == "of")
        if bridge and is_role and head.pos in NOUNS and not after[0].below("prep", "conj"):
            return phrase(complement, words, ("prep",)) + bridge, head
    return [], complement


def _is_between(bridge: Phrase) -> bool:
    return any(word.lemma in ("between", "among") for word in bridge)


def _followed(argument: Argument, others: list[Word], words: list[Word]) -> Argument:
    return Argument(
        argument.words + [word for other in others for word in phrase(other, words)], argument.concept
    )


def _without_article(words: Phrase) -> Phrase:
    indefinite = len(words) > 1 and words[0].dep == "det" and words[0].text.lower() in ("a", "an")
    return words[1:] if indefinite and words[1].text not in _NEEDS_ARTICLE else words
