"""Induction: known patterns admit tuples, and known tuples admit patterns."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from streamnem.text.facts.candidates import Candidate, Pattern
from streamnem.text.facts.settings import Settings

Integers = NDArray[np.int64]


class Sightings:
    """Which tuple stood in which pattern in which sentence. They are held as hashes, to be small."""

    def __init__(self) -> None:
        self._rows = array("q")

    def add(self, sentence: str, candidate: Candidate) -> int:
        """Record a candidate, and return its tuple's hash."""
        relation, source = candidate.relation_key, hash(sentence)
        fact = hash((candidate.subject.key, relation, candidate.object.key))
        for pattern in candidate.patterns:
            self._rows.extend((fact, hash(pattern), hash(relation), source))
        return fact

    def columns(self) -> Integers:
        return np.array(self._rows, np.int64).reshape(-1, 4).T


@dataclass(frozen=True)
class Round:
    patterns: int
    tuples: int


@dataclass(frozen=True)
class Induced:
    support: dict[int, float]  # Hash of each admitted tuple -> its confidence, from 0 to 1.
    rounds: list[Round]


def induce(sightings: Sightings, seeds: Iterable[Pattern], settings: Settings) -> Induced:
    """Start from the seed patterns, and go on until nothing is new or the rounds are used up."""
    (tuple_hashes, tuples), (pattern_hashes, patterns), (_, relations), (_, sentences) = (
        np.unique(column, return_inverse=True) for column in sightings.columns()
    )
    frequent = _sentence_counts(patterns, sentences) > settings.alpha
    repeated = _sentence_counts(tuples, sentences) > settings.beta
    known = np.isin(pattern_hashes, [hash(seed) for seed in seeds])
    rounds: list[Round] = []
    while True:
        admitted = np.zeros(len(tuple_hashes), np.bool_)
        admitted[tuples[known[patterns]]] = True
        rounds.append(Round(int(known.sum()), int(admitted.sum())))
        vouched = patterns[(admitted & repeated)[tuples]]
        new = vouched[frequent[vouched] & ~known[vouched]]
        if not len(new) or len(rounds) == settings.rounds:
            break
        known[new] = True
    kept = known[patterns]
    found, confidences = _confidence(tuples[kept], patterns[kept], relations[kept])
    return Induced(dict(zip(tuple_hashes[found].tolist(), confidences.tolist(), strict=True)), rounds)


def _sentence_counts(items: Integers, sentences: Integers) -> Integers:
    """In how many different sentences each item was seen. A repeated sentence proves nothing more."""
    return np.bincount(np.unique(_paired(items, sentences)) >> 32)


def _confidence(
    tuples: Integers, patterns: Integers, relations: Integers
) -> tuple[Integers, NDArray[np.float64]]:
    """The mean relative frequency of a tuple's patterns, times the logarithm of their number, from 0 to 1.

    A pattern's frequency is relative to that of the commonest pattern of the same relation.
    """
    _, usage, counts = np.unique(_paired(relations, patterns), return_inverse=True, return_counts=True)
    commonest = np.zeros(relations.max(initial=0) + 1, np.int64)
    np.maximum.at(commonest, relations, counts[usage])
    relative = counts[usage] / commonest[relations]
    _, distinct = np.unique(_paired(tuples, patterns), return_index=True)
    found, owner, number = np.unique(tuples[distinct], return_inverse=True, return_counts=True)
    score = np.bincount(owner, relative[distinct]) / number * np.log2(1 + number)
    return found, score / (1 + score)


def _paired(first: Integers, second: Integers) -> Integers:
    return first << 32 | second
