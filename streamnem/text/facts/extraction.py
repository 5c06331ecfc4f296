"""From sentences to facts: gather candidates, induce patterns, and keep what is admitted."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from streamnem.text.analysis import Sentence, Span
from streamnem.text.facts.candidates import Argument, Candidate
from streamnem.text.facts.clauses import EMPTY_PATH, parse_candidates
from streamnem.text.facts.induction import Induced, Sightings, induce
from streamnem.text.facts.phrases import text_of
from streamnem.text.facts.predicates import is_asserted
from streamnem.text.facts.records import Fact
from streamnem.text.facts.settings import Settings
from streamnem.text.facts.surface import EMPTY_PATTERNS, surface_candidates

# The share of a parsed fact's confidence that induction decides. The grammar decides the rest.
INDUCTION_SHARE = 0.15
# What a fact is worth at most when the parse was asked and did not give it.
UNPARSED_PRIOR = 0.4


@dataclass(frozen=True, slots=True)
class Finding:
    """A fact, and where the two concepts are that it links. A negated fact links none."""

    fact: Fact
    spans: tuple[Span, Span] | None


@dataclass(frozen=True, slots=True)
class _Pending:
    """A candidate that waits for induction, without its parse."""

    tuple_hash: int
    prior: float | None
    triple: tuple[str, str, str]
    subject: Span | None
    object: Span | None
    negated: bool


class Extraction:
    """Give it all the text, then ask for the facts: any sentence may teach a pattern that another needs."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._parses = "path" in settings.kinds
        self._surface_kinds = [kind for kind in settings.kinds if kind != "path"]
        self._sightings = Sightings()
        self._pending: list[tuple[str, list[_Pending]]] = []

    def learn_from(self, sentences: Iterable[Sentence]) -> None:
        for sentence in sentences:
            for candidate in self._candidates(sentence):
                self._sightings.add(sentence.text, candidate)

    def read(self, sentences: Iterable[Sentence]) -> None:
        for sentence in sentences:
            candidates = self._candidates(sentence)
            parsed = {word for c in candidates if c.prior is not None for word in c.relation}
            pending = []
            for candidate in candidates:
                tuple_hash = self._sightings.add(sentence.text, candidate)
                # Where the parse has read a verb, it overrules the order of words.
                if candidate.prior is not None or (
                    parsed.isdisjoint(candidate.relation) and self._is_stated(candidate, sentence)
                ):
                    pending.append(_pend(candidate, tuple_hash))
            self._pending.append((sentence.text, pending))

    @property
    def sentences(self) -> int:
        return len(self._pending)

    def induce(self, settings: Settings | None = None) -> Induced:
        return induce(self._sightings, [*EMPTY_PATTERNS, EMPTY_PATH], settings or self._settings)

    def findings(self, induced: Induced) -> Iterator[list[Finding]]:
        """Yield each sentence's facts, the surest first."""
        for text, candidates in self._pending:
            scored = [(self._confidence(pending, induced), pending) for pending in candidates]
            best: dict[tuple[str, str, str], Finding] = {}
            for confidence, pending in sorted(scored, key=lambda item: -item[0]):
                if confidence > 0 and confidence >= self._settings.min_confidence:
                    best.setdefault(pending.triple, _finding(text, pending, confidence))
            yield list(best.values())

    def _candidates(self, sentence: Sentence) -> list[Candidate]:
        parsed = parse_candidates(sentence.words) if self._parses else ()
        surface = surface_candidates(sentence.words, self._surface_kinds) if self._surface_kinds else ()
        return [*parsed, *surface]

    def _is_stated(self, candidate: Candidate, sentence: Sentence) -> bool:
        return not self._parses or is_asserted(candidate.relation[0], sentence.words)

    def _confidence(self, pending: _Pending, induced: Induced) -> float:
        support = induced.support.get(pending.tuple_hash, 0.0)
        if pending.prior is None:
            return round(support * (UNPARSED_PRIOR if self._parses else 1), 4)
        return round(pending.prior * (1 - INDUCTION_SHARE + INDUCTION_SHARE * support), 4)


def _pend(candidate: Candidate, tuple_hash: int) -> _Pending:
    subject, object_ = candidate.subject, candidate.object
    triple = (text_of(subject.words), candidate.relation_text, text_of(object_.words))
    negated = any(word.dep == "neg" for word in candidate.relation)
    return _Pending(tuple_hash, candidate.prior, triple, _span(subject), _span(object_), negated)


def _span(argument: Argument) -> Span | None:
    return (argument.concept[0].start, argument.concept[-1].end) if argument.is_concept else None


def _finding(text: str, pending: _Pending, confidence: float) -> Finding:
    subject, object_ = (
        span and " ".join(text[span[0] : span[1]].split()) for span in (pending.subject, pending.object)
    )
    spans = (
        (pending.subject, pending.object)
        if pending.subject and pending.object and not pending.negated
        else None
    )
    return Finding(Fact(text, *pending.triple, confidence, subject, object_), spans)
