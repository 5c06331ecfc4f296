"""Searching stored facts by NPMI. It needs none of the text libraries, so the HTTP interface can call it."""

from collections import defaultdict
from heapq import nlargest
from math import log
from pathlib import Path

from msgspec import Struct

from streamnem.tables.facts import FactTable, concept_key, has_facts, open_facts
from streamnem.text.facts.records import Fact

SOURCES_SHOWN = 3
SUGGESTIONS = 5


class RankedFact(Struct, frozen=True):
    """A statement, found in `count` sentences. `npmi` is None where the other argument is no concept."""

    subject: str
    relation: str
    object: str
    kind: str | None
    confidence: float
    npmi: float | None
    other: str | None  # The concept at the other end, which can be searched for in its turn.
    count: int
    sentences: list[str]


class Neighbour(Struct, frozen=True):
    """An edge of the concept graph. `relation` is its surest fact's, and `outgoing` is its direction."""

    name: str
    relation: str
    outgoing: bool
    npmi: float
    count: int


class FactSearch(Struct, frozen=True):
    """`total` counts the facts before the limit. `suggestions` are given only when there are none."""

    name: str
    total: int
    facts: list[RankedFact]
    neighbours: list[Neighbour]
    suggestions: list[str]


def npmi(together: int, first: int, second: int, total: int) -> float:
    """Normalised pointwise mutual information, from counts of sentences."""
    return log(together * total / (first * second)) / -log(together / total) if together < total else 1.0


def search_facts(state: str | Path, name: str, limit: int = 50) -> FactSearch:
    """Return a concept's facts and neighbours, best first. It blocks, and sees all that is stored by now."""
    if not has_facts(Path(state)):
        return FactSearch(name, 0, [], [], [])
    with open_facts(Path(state)) as table:
        return _search(table, name, limit)


def _search(table: FactTable, name: str, limit: int) -> FactSearch:
    key, total = concept_key(name), table.sentences
    own = table.sentences_with(key)
    facts, neighbours = [], []
    for other, linking in _by_other_end(table, key).items():
        score = None
        if other:
            together = len({fact.sentence for fact in linking})
            score = round(npmi(together, own, table.sentences_with(other), total), 4)
            surest = linking[0]
            neighbours.append(
                Neighbour(
                    _other(surest, key) or other, surest.relation, _is_subject(surest, key), score, together
                )
            )
        facts += _statements(linking, key, score)
    facts.sort(
        key=lambda f: (
            f.npmi is None,
            -(f.npmi or 0),
            -f.count,
            -f.confidence,
            f.subject,
            f.relation,
            f.object,
        )
    )
    neighbours.sort(key=lambda n: (-n.npmi, -n.count, n.name))
    return FactSearch(
        name, len(facts), facts[:limit], neighbours[:limit], [] if facts else _suggestions(table, key)
    )


def _by_other_end(table: FactTable, key: str) -> dict[str, list[Fact]]:
    """The concept's facts, the surest first, by the key of their other concept, or by "" without one."""
    groups = defaultdict(list)
    for fact in sorted(table.facts_near(key), key=lambda fact: -fact.confidence):
        ends = [concept_key(fact.subject_concept or ""), concept_key(fact.object_concept or "")]
        if key in ends:
            groups[next((end for end in ends if end != key), "")].append(fact)
    return groups


def _statements(facts: list[Fact], key: str, score: float | None) -> list[RankedFact]:
    """Join the facts that several sentences state in the same words."""
    alike = defaultdict(list)
    for fact in facts:
        alike[concept_key(fact.subject), fact.relation.lower(), concept_key(fact.object)].append(fact)
    statements = []
    for same in alike.values():
        best, sources = same[0], list(dict.fromkeys(fact.sentence for fact in same))
        other = None if score is None else _other(best, key)
        triple = (best.subject, best.relation, best.object)
        statements.append(
            RankedFact(
                *triple, best.kind, best.confidence, score, other, len(sources), sources[:SOURCES_SHOWN]
            )
        )
    return statements


def _is_subject(fact: Fact, key: str) -> bool:
    return concept_key(fact.subject_concept or "") == key


def _other(fact: Fact, key: str) -> str | None:
    return fact.object_concept if _is_subject(fact, key) else fact.subject_concept


def _suggestions(table: FactTable, key: str) -> list[str]:
    """The commonest concepts that hold the name, as "marie curie" does "curie"."""
    holding = ((count, concept) for concept, count in table.concepts() if key and key in concept)
    return [concept for _, concept in nlargest(SUGGESTIONS, holding)]
