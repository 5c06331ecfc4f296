"""Candidates from the parse: who does what to what, by clause and by apposition."""

from collections.abc import Iterator

from streamnem.text.analysis import Word
from streamnem.text.facts.arguments import COORDINATION, endings, objects, subjects
from streamnem.text.facts.candidates import Argument, Candidate, Pattern
from streamnem.text.facts.phrases import NOUNS, concept, is_description, phrase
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

# A candidate's prior is the trust in its route to the subject times that in its link to the object.
ROUTE_PRIORS = {
    "own": 0.9,
    "relative": 0.8,
    "adjunct": 0.7,
    "participle": 0.7,
    "apposition": 0.7,
    "there": 0.4,
}
LINK_PRIORS = dict.fromkeys((*OBJECTS, *PREPOSITIONS, "ccomp"), 1.0) | {"further": 0.55}
OTHER_LINK_PRIOR = 0.75
# The factor for a subject that is no noun, or that the parser may have taken from another clause.
DOUBTFUL_SUBJECT = 0.75

_CLAUSES = ("ROOT", "conj", "ccomp", "advcl", "relcl", "acl", "pcomp", "parataxis", "csubj", "dep")
# With these, "A and B" holds of the two together and of neither alone.
_COLLECTIVE = ("merge", "meet", "marry", "collide", "combine", "share", "form", "differ", "together")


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
    collective = any(word.lemma in _COLLECTIVE and word.pos != "NOUN" for word in relation + complements)
    ways = [way for way in endings(complements, verb, words, collective) if _has_words(way.object)]
    others = " ".join(word.dep for word in complements[1:])
    unfinished = verb.tag in ("VBN", "VBG") and not any(
        w.pos == "AUX" and w.index < verb.index for w in relation
    )
    copula = _copula(subject, verb) if unfinished and route in ("participle", "adjunct") else ""
    trust = ROUTE_PRIORS[route] * (DOUBTFUL_SUBJECT if _is_doubtful(subject, verb) else 1)
    for who in subjects(subject, words, route in ("relative", "participle"), collective):
        for way in ways:
            pattern = ("path", route, verb.dep, way.link, others)
            prior = trust * LINK_PRIORS.get(way.link, OTHER_LINK_PRIOR)
            yield Candidate(who, relation + way.relation, way.object, (pattern,), copula, prior)


def _has_words(argument: Argument) -> bool:
    return any(letter.isalnum() for word in argument.words for letter in word.text)


def _is_doubtful(subject: Word, verb: Word) -> bool:
    return subject.pos not in (*NOUNS, "PRON") or len(verb.below("nsubj", "nsubjpass")) > 1


def _apposition(noun: Word, apposed: Word, words: list[Word]) -> Iterator[Candidate]:
    if noun.pos not in NOUNS or apposed.pos not in NOUNS:
        return
    name, role = (apposed, noun) if (apposed.pos, noun.pos) == ("PROPN", "NOUN") else (noun, apposed)
    if (name.pos == role.pos and not is_description(role)) or _is_date(name):
        return
    who = Argument(phrase(name, words, ("appos", "relcl", "acl", *COORDINATION)), concept(name, words))
    pattern = ("path", "apposition", noun.dep, name.pos, role.pos)
    prior = ROUTE_PRIORS["apposition"] * (1 if name.pos == "PROPN" else DOUBTFUL_SUBJECT)
    for what in objects(role, words, ("appos",), whole=role is noun):
        yield Candidate(who, [], what, (pattern,), _copula(name, apposed), prior)


def _is_date(noun: Word) -> bool:
    return any(len(number.text) == 4 and number.text.isdigit() for number in noun.below("nummod"))


def _copula(subject: Word, predicate: Word) -> str:
    past = predicate.ancestry()[-1].tag in ("VBD", "VBN") and predicate.dep != "appos"
    plural = subject.tag in ("NNS", "NNPS")
    return ("were" if plural else "was") if past else ("are" if plural else "is")
