"""Lexical, syntactic and WordNet features of a pair of nominals."""

from collections.abc import Iterator
from itertools import pairwise

from streamnem.text.analysis import Word
from streamnem.text.relations.pairs import Nominal, Pair
from streamnem.text.relations.wordnet import lexicon

# Senses of an ambiguous noun that give features. Later ones are rare.
SENSES = 3
# Letters of a word that stand for its stem, so that "produces" meets "production".
STEM = 5
_MODIFIERS = ("amod", "compound", "det", "poss", "nummod", "prep")
_HAS_PART = ("%p", "%m", "%s")


def link_features(pair: Pair) -> Iterator[str]:
    """How the sentence joins the two nominals."""
    yield from _words_between(pair)
    yield from _parse_path(pair)
    yield f"construction={construction(pair)}"
    for role, nominal in (("1", pair.first), ("2", pair.second)):
        yield from (f"{role}:{feature}" for feature in _surroundings(nominal, pair.sentence.words))


def meaning_features(pair: Pair) -> Iterator[str]:
    """What the two nominals are."""
    for role, nominal in (("1", pair.first), ("2", pair.second)):
        yield from (f"{role}:{feature}" for feature in _meaning(nominal))
    yield "fields=" + ",".join(sense.field for n in (pair.first, pair.second) for sense in n.senses[:1])
    for role, whole, part in (("1", pair.first, pair.second), ("2", pair.second, pair.first)):
        if _has_part(whole, part):
            yield f"{role}:has part"
        if any(part.head.lemma.lower() in sense.gloss.split() for sense in whole.senses):
            yield f"{role}:defined by the other"


def construction(pair: Pair) -> str:
    """The grammatical frame: a compound, a possessive, a preposition by name, or a verb, and the order."""
    up, top, down = pair.path()
    inner = [word for word in (*up, top, *down) if word not in (pair.first.head, pair.second.head)]
    if any(word.pos in ("VERB", "AUX") for word in inner):
        frame = "verb"
    elif prepositions := [word.text.lower() for word in inner if word.dep == "prep"]:
        frame = prepositions[0]
    elif any(word.dep == "poss" for word in (*up, *down)):
        frame = "possessive"
    else:
        frame = "other" if pair.between() else "compound"
    return frame + _order(pair)


def _order(pair: Pair) -> str:
    return ">" if pair.first.span < pair.second.span else "<"


def _words_between(pair: Pair) -> Iterator[str]:
    between, order = pair.between(), _order(pair)
    lemmas = [word.lemma.lower() for word in between if word.pos != "DET"]
    yield f"between{order}{' '.join(lemmas)}"
    yield f"tags{order}{''.join(word.tag[0] for word in between)}"
    yield f"distance{order}{min(len(between), 8)}"
    yield from (f"bigram{order}{a} {b}" for a, b in pairwise(["^", *lemmas, "$"]))
    for word in between:
        yield f"word{order}{word.text.lower()}"
        yield f"stem{order}{word.text.lower()[:STEM]}"


def _parse_path(pair: Pair) -> Iterator[str]:
    up, top, down = pair.path()
    ends = (pair.first.head, pair.second.head)

    def label(word: Word) -> str:
        return "*" if word in ends else word.lemma.lower()

    yield "path=" + " ".join([*(word.dep for word in up), "^", *(word.dep for word in down)])
    yield "path words=" + " ".join(map(label, (*up, top, *down)))
    for side, words in (("up", up), ("down", down)):
        for word in words:
            assert word.head is not None
            yield f"{side}={word.dep} {label(word)}"
            yield f"{side}={label(word.head)} {word.dep}"
            yield f"{side}={label(word.head)} {word.dep} {label(word)}"
    for word in (*up, top, *down):
        if word not in ends:
            yield f"on path={label(word)}"
        if word.pos == "VERB":
            yield from _verb(word, _order(pair))


def _verb(verb: Word, order: str) -> Iterator[str]:
    voice = order + ("passive" if verb.below("auxpass", "agent") else "active")
    yield f"{voice}={verb.lemma}"
    if verb.below("neg"):
        yield "negated"
    verbs = lexicon("verb")
    for sense in verbs.senses(verb.lemma)[:SENSES]:
        yield f"{voice} field={sense.field}"
        yield from (f"{voice} class={synset.name}" for synset in verbs.classes(sense))


def _surroundings(nominal: Nominal, words: list[Word]) -> Iterator[str]:
    head, start, end = nominal.head, nominal.words[0].index, nominal.words[-1].index + 1
    yield f"tag={head.tag}"
    yield f"role={head.dep}"
    if head.head is not None:
        yield f"governor={head.dep} {head.head.lemma.lower()}"
    yield from (f"modifier={word.lemma.lower()}" for word in head.below(*_MODIFIERS))
    yield from (f"before={word.text.lower()}" for word in words[:start][-1:])
    yield from (f"after={word.text.lower()}" for word in words[end : end + 1])


def _meaning(nominal: Nominal) -> Iterator[str]:
    lemma, nouns = nominal.head.lemma.lower(), lexicon("noun")
    yield f"lemma={lemma}"
    yield f"ending={lemma[-3:]}"
    yield f"entity={nominal.head.entity}"
    for sense in nominal.senses[:1]:
        yield f"first field={sense.field}"
        yield from (f"first class={synset.name}" for synset in nouns.ancestors(sense))
    for sense in nominal.senses[:SENSES]:
        yield f"field={sense.field}"
        yield from (f"class={synset.name}" for synset in nouns.ancestors(sense))


def _has_part(whole: Nominal, part: Nominal) -> bool:
    nouns = lexicon("noun")
    kinds = [kind for sense in whole.senses for kind in nouns.ancestors(sense)]
    return any(piece in part.senses for kind in kinds for piece in nouns.linked(kind, *_HAS_PART))
