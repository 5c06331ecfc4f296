"""A verb's subject, the words of its relation, and what completes it."""

from streamnem.text.analysis import Word
from streamnem.text.facts.phrases import Phrase, in_order, is_aside, trimmed

VERBS = ("VERB", "AUX")
OBJECTS = ("dobj", "attr", "acomp", "oprd", "dative")
PREPOSITIONS = ("prep", "agent")
_SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass")
_COMPLEMENTS = (*OBJECTS, *PREPOSITIONS, "xcomp", "ccomp", "npadvmod", "advmod", "advcl")
_RELATIVE = ("who", "which", "that", "whom")
_QUESTION_TAGS = ("WDT", "WP", "WRB", "WP$")
_CONDITIONS = ("if", "unless", "whether", "lest")
_DISOWNING = (
    "deny",
    "doubt",
    "dispute",
    "wish",
    "hope",
    "imagine",
    "pretend",
    "wonder",
    "ask",
    "fear",
    "false",
)


def is_asserted(verb: Word, words: list[Word]) -> bool:
    """False in a question, in a condition, and in a clause that is denied, doubted or only wished for."""
    if words[-1].text == "?":
        return False
    for clause in verb.ancestry():
        if any(mark.text.lower() in _CONDITIONS for mark in clause.below("mark")):
            return False
        governor = clause.head
        if clause.dep == "ccomp" and governor is not None and governor.index < clause.index:
            stance = (governor, *governor.below("acomp"))
            if governor.below("neg") or any(word.lemma in _DISOWNING for word in stance):
                return False
        if clause.dep == "relcl":
            break
    return True


def subject_of(verb: Word) -> tuple[Word | None, str]:
    """The subject, which may stand in another clause, and the route by which it is reached."""
    if own := verb.below(*_SUBJECTS):
        return _own_subject(verb, own[-1])
    if verb.below("expl"):
        return next(iter(verb.below("attr")), None), "there"
    if verb.dep in ("acl", "relcl"):
        return None if _is_infinitive(verb) else verb.head, "participle"
    governor = verb.head
    if verb.dep == "pcomp":  # "By scoring" says that he scored, and "without scoring" does not.
        governor = governor.head if governor and governor.text.lower() in ("by", "after", "while") else None
    elif verb.dep not in ("conj", "advcl", "xcomp") or (verb.dep == "advcl" and _is_infinitive(verb)):
        return None, ""  # A purpose need not have been achieved.
    if governor is None or governor.pos not in VERBS:
        return None, ""
    subject, route = subject_of(governor)
    return subject, route if verb.dep in ("conj", "xcomp") else "adjunct"


def _own_subject(verb: Word, subject: Word) -> tuple[Word | None, str]:
    if subject.text.lower() in _RELATIVE:
        clause = next(word for word in verb.ancestry() if word.dep != "conj")
        if clause.dep == "relcl":
            return clause.head, "relative"
    return None if subject.tag in _QUESTION_TAGS else subject, "own"


def _is_infinitive(verb: Word) -> bool:
    return any(word.tag == "TO" for word in verb.below("aux"))


def predicate_of(verb: Word, subject: Word, words: list[Word]) -> tuple[Phrase, list[Word]]:
    """The relation, through a chain such as "agreed not to sell", and the heads of its complements."""
    chain = [verb]
    for link in chain:
        chain += [child for child in link.below("xcomp") if _continues(link, child)][:1]
    relation, complements = _shared_auxiliaries(verb) + chain, []
    for link in chain:
        relation += link.below("aux", "auxpass", "neg", "prt")
        for child in link.below(*_COMPLEMENTS):
            if child is subject or child in chain or child.tag in _QUESTION_TAGS:
                continue
            if (
                child.dep == "advmod"
                and not child.below(*PREPOSITIONS, "npadvmod")
                and child.index <= link.index + 1
            ):
                relation += child.subtree() if child.index > min(subject.index, link.index) else []
            elif _completes(child, link, words):
                complements.append(child)
    complements.sort(key=lambda word: (word.index < verb.index and word.dep != "ccomp", word.index))
    if verb.dep == "relcl" and verb.head and verb.head is not subject and _lacks_object(chain[-1]):
        complements.insert(0, verb.head)
    return trimmed(in_order(relation)), complements


def _continues(verb: Word, infinitive: Word) -> bool:
    follows = infinitive.pos in VERBS and infinitive.index > verb.index
    return follows and not verb.below(*OBJECTS) and not infinitive.below(*_SUBJECTS)


def _shared_auxiliaries(verb: Word) -> Phrase:
    """In "was not built or sold", the second verb has the first one's "was not"."""
    first = verb.head
    if (
        verb.dep != "conj"
        or first is None
        or verb.tag != first.tag
        or verb.below("aux", "auxpass", *_SUBJECTS)
    ):
        return []
    shared = first.below("aux", "auxpass", "neg") or _shared_auxiliaries(first)
    if first.dep == "xcomp" and first.head is not None:  # "Refused to build or sell".
        shared = [*first.head.below("aux", "auxpass", "neg"), first.head, *shared]
    contrasted = any(word.lemma == "but" for word in first.below("cc"))
    finite = verb.tag in ("VBD", "VBZ", "VBP")
    return [word for word in shared if word.dep != "neg" or not (contrasted or finite)]


def _completes(child: Word, verb: Word, words: list[Word]) -> bool:
    if child.dep == "advcl":
        conditional = any(mark.text.lower() in _CONDITIONS for mark in child.below("mark"))
        return conditional or (child.index > verb.index and not is_aside(child, words))
    if child.dep == "ccomp" and child.index < verb.index:
        # Reported speech comes first, but the parser also hangs an independent clause on the next one.
        return not verb.below(*OBJECTS, "auxpass", "xcomp") and all(
            word.text != ";" for word in verb.children
        )
    return not any(word.tag in _QUESTION_TAGS for word in child.below("pobj"))


def _lacks_object(verb: Word) -> bool:
    """Whether the noun is the missing object of this relative clause, as in "the book that she wrote"."""
    if verb.below("auxpass", "ccomp") or any(
        word.text.lower() not in _RELATIVE for word in verb.below(*OBJECTS)
    ):
        return False
    return not any(word.tag in _QUESTION_TAGS and word.dep != "dobj" for word in verb.subtree())
