"""Candidates from the parse: who does what to what, by clause and by apposition."""

from collections.abc import Iterator
from dataclasses import dataclass

from streamnem.text.analysis import Word
from streamnem.text.facts.candidates import Argument, Candidate, Pattern
from streamnem.text.facts.phrases import NOUNS, Phrase, concept, conjuncts, phrase, trimmed
from streamnem.text.facts.predicates import (
    OBJECTS,
    PREPOSITIONS,
    VERBS,
    is_asserted,
    predicate_of,
    subject_of,
)

# The path with nothing on it: a main verb, its own subject, a direct object and no more.
EMPTY_PATH: Pattern = ("path", "own", "ROOT", "dobj", "")

# How far a subject found by each route can be trusted.
ROUTE_PRIORS = {"own": 0.9, "relative": 0.8, "adjunct": 0.7, "participle": 0.7, "purpose": 0.6, "there": 0.4}
# An apposition of a name and a role ("Ada, a writer") is surer than one of two like nouns, often a list.
ROLE_PRIOR, ALIKE_PRIOR = 0.7, 0.35
# Factors for a clause's further prepositions, for an object that is no noun phrase or reported statement,
# and for a subject that the parser may have taken from another clause.
FURTHER, LOOSE_OBJECT, DOUBTFUL_SUBJECT = 0.55, 0.75, 0.75

_CLAUSES = ("ROOT", "conj", "ccomp", "advcl", "relcl", "acl", "pcomp", "parataxis", "csubj", "dep")
_COORDINATION = ("conj", "cc", "preconj")
# With these, "A and B" holds of the two together and of neither alone.
_COLLECTIVE = (
    "between",
    "among",
    "merge",
    "meet",
    "marry",
    "collide",
    "combine",
    "share",
    "form",
    "differ",
    "together",
)
# "A few" is not "few".
_NEEDS_ARTICLE = (
    "few",
    "little",
    "lot",
    "number",
    "couple",
    "bit",
    "hundred",
    "thousand",
    "million",
    "dozen",
)


@dataclass(frozen=True, slots=True)
class _Ending:
    """One way to finish a clause's fact: more words of the relation, and the object."""

    relation: Phrase
    object: Argument
    link: str
    prior: float


def parse_candidates(words: list[Word]) -> Iterator[Candidate]:
    for word in words:
        if word.pos in VERBS and word.dep in _CLAUSES and is_asserted(word, words):
            yield from _clause(word, words)
        elif word.dep == "appos" and word.head is not None:
            yield from _apposition(word.head, word, words)


def _clause(verb: Word, words: list[Word]) -> Iterator[Candidate]:
    subject, route = subject_of(verb)
    if subject is None:
        return
    relation, complements = predicate_of(verb, subject, words)
    if not complements:
        return
    collective = any(word.lemma in _COLLECTIVE for word in relation + complements)
    endings = list(_endings(complements, verb, words, collective))
    others = " ".join(word.dep for word in complements[1:])
    unfinished = verb.tag in ("VBN", "VBG") and not any(word.dep in ("aux", "auxpass") for word in relation)
    copula = _copula(subject, verb) if unfinished and route in ("participle", "adjunct") else ""
    for who in _subjects(subject, route, words, collective):
        prior = ROUTE_PRIORS[route] * (DOUBTFUL_SUBJECT if _is_doubtful(subject, verb) else 1)
        for ending in endings if who.words else ():
            pattern = ("path", route, verb.dep, ending.link, others)
            yield Candidate(
                who, relation + ending.relation, ending.object, (pattern,), copula, prior * ending.prior
            )


def _is_doubtful(subject: Word, verb: Word) -> bool:
    return subject.pos not in (*NOUNS, "PRON") or len(verb.below("nsubj", "nsubjpass")) > 1


def _subjects(head: Word, route: str, words: list[Word], collective: bool) -> Iterator[Argument]:
    modified = route in ("relative", "participle")
    members = [head] if modified or collective else conjuncts(head)
    without = ("relcl", "acl") * modified + _COORDINATION * (modified or len(members) > 1)
    for member in members:
        name = concept(member, words)
        kept = phrase(member, words, without)
        if member.pos == "PROPN" and not collective:  # A name says by itself who is meant.
            places = {
                word for child in member.below("prep") if child.text != "of" for word in child.subtree()
            }
            kept = trimmed([word for word in kept if word not in places])
        yield Argument(_without_article(kept), name)


def _endings(complements: list[Word], verb: Word, words: list[Word], collective: bool) -> Iterator[_Ending]:
    """The first complement with all the others after it, and then each further preposition by itself."""
    first, *others = complements
    if first is verb.head:
        preposition, head, without = [], first, ("relcl", *_COORDINATION)
    else:
        preposition, head, without = *_through_preposition(first), ()
    others = [word for word in first.below("prep") if preposition] + others
    rest = [word for other in others for word in phrase(other, words)]
    link = "antecedent" if first is verb.head else first.dep
    prior = 1 if link in (*OBJECTS, *PREPOSITIONS, "ccomp") else LOOSE_OBJECT
    for what in _objects(head, words, without, collective or bool(without)):
        yield _Ending(preposition, Argument(what.words + rest, what.concept), link, prior)
    direct = phrase(first, words) if first.dep in OBJECTS and first is not verb.head else []
    for other in others:
        preposition, head = _through_preposition(other)
        if preposition and head.pos in (*NOUNS, "NUM"):
            for what in _objects(head, words, (), collective):
                yield _Ending(direct + preposition, what, "further", FURTHER)


def _objects(head: Word, words: list[Word], without: tuple[str, ...], whole: bool) -> Iterator[Argument]:
    members = [head] if whole or head.pos in VERBS else conjuncts(head)
    for member in members:
        if kept := phrase(member, words, _COORDINATION if len(members) > 1 else without):
            yield Argument(_without_article(kept), concept(member, words))


def _through_preposition(complement: Word) -> tuple[Phrase, Word]:
    if complement.dep in (*PREPOSITIONS, "dative") and (objects := complement.below("pobj", "pcomp")):
        head = objects[-1]
        return [complement, *(word for word in objects[:-1] if word.pos == "ADP")], head
    return [], complement


def _without_article(words: Phrase) -> Phrase:
    indefinite = len(words) > 1 and words[0].dep == "det" and words[0].text.lower() in ("a", "an")
    return words[1:] if indefinite and words[1].text not in _NEEDS_ARTICLE else words


def _apposition(noun: Word, apposed: Word, words: list[Word]) -> Iterator[Candidate]:
    if noun.pos not in NOUNS or apposed.pos not in NOUNS:
        return
    name, role = (apposed, noun) if (apposed.pos, noun.pos) == ("PROPN", "NOUN") else (noun, apposed)
    who = Argument(phrase(name, words, ("appos", "relcl", "acl", *_COORDINATION)), concept(name, words))
    pattern = ("path", "apposition", noun.dep, name.pos, role.pos)
    prior = ALIKE_PRIOR if name.pos == role.pos else ROLE_PRIOR
    for what in _objects(role, words, ("appos",), whole=role is noun):
        yield Candidate(who, [], what, (pattern,), _copula(name, apposed), prior)


def _copula(subject: Word, predicate: Word) -> str:
    past = predicate.ancestry()[-1].tag in ("VBD", "VBN") and predicate.dep != "appos"
    plural = subject.tag in ("NNS", "NNPS")
    return ("were" if plural else "was") if past else ("are" if plural else "is")
