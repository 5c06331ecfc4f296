"""Specialisation over WordNet: move a pair of classes down the hierarchy until it separates the answers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from streamnem.text.bert import Floats

Classes = tuple[list[str], list[str]]

# How many examples the verdict of the wider pair of classes counts for, beside the narrower pair's own.
SMOOTHING = 3.0


class Specialisation:
    def __init__(self, classes: Sequence[Classes], answers: Floats) -> None:
        # Pair of classes -> for each relation, the sum of the answers under it and their number.
        self._nothing = np.zeros((2, answers.shape[1]), np.float32)
        self._tallies: dict[tuple[str, str], Floats] = defaultdict(self._nothing.copy)
        for chains, answer in zip(classes, answers, strict=True):
            tally = _tally(answer)
            for level in _levels(chains):
                self._tallies[level] += tally

    def scores(self, classes: Classes, held_out: Floats | None = None) -> Floats:
        """From -1 to 1 for each relation. A training example passes its own answers as `held_out`."""
        own = self._nothing if held_out is None else _tally(held_out)
        verdict: Floats = self._nothing[0]
        for level in _levels(classes):
            total, count = self._tallies.get(level, own) - own
            verdict = (total + SMOOTHING * verdict) / (count + SMOOTHING)
            if (abs(total) == count).all():  # All examples here agree, so narrower classes add nothing.
                break
        return verdict


def _tally(answer: Floats) -> Floats:
    return np.stack([answer, abs(answer)])


def _levels(classes: Classes) -> Iterator[tuple[str, str]]:
    first, second = (chain or [""] for chain in classes)
    for depth in range(max(len(first), len(second))):
        yield first[min(depth, len(first) - 1)], second[min(depth, len(second) - 1)]
