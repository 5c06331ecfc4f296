"""BERT's forward pass in numpy, which spares users a deep-learning library and can stop at any layer."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

Floats = NDArray[np.float32]

BATCH = 16


@dataclass(frozen=True)
class Bert:
    """`weights` go by the names that Hugging Face's `BertModel` gives them."""

    weights: Mapping[str, Floats]
    layers: int
    heads: int

    def states(self, texts: Sequence[list[int]]) -> Iterator[tuple[int, Floats]]:
        """Yield each text's place and a vector for each of its word pieces, in no particular order."""
        by_length = defaultdict(list)  # Texts of one length need no padding.
        for row, ids in enumerate(texts):
            by_length[len(ids)].append(row)
        for rows in by_length.values():
            for batch in (rows[start : start + BATCH] for start in range(0, len(rows), BATCH)):
                yield from zip(batch, self._run([texts[row] for row in batch]), strict=True)

    def _run(self, ids: list[list[int]]) -> Floats:
        count, length = len(ids), len(ids[0])
        states = self.weights["embeddings.word_embeddings.weight"][np.array(ids)]
        states += self.weights["embeddings.position_embeddings.weight"][:length]
        if (segments := self.weights.get("embeddings.token_type_embeddings.weight")) is not None:
            states += segments[0]
        states = self._normalise(states.reshape(count * length, -1), "embeddings")
        for layer in (f"encoder.layer.{n}" for n in range(self.layers)):
            attended = self._attend(states, f"{layer}.attention.self", count)
            states = self._add(states, attended, f"{layer}.attention.output")
            hidden = _gelu(self._linear(states, f"{layer}.intermediate.dense"))
            states = self._add(states, hidden, f"{layer}.output")
        return states.reshape(count, length, -1)

    def _attend(self, states: Floats, name: str, count: int) -> Floats:
        size = states.shape[1] // self.heads
        query, key, value = (
            self._linear(states, f"{name}.{part}").reshape(count, -1, self.heads, size).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        mixed: Floats = softmax(query @ key.swapaxes(2, 3) / size**0.5, axis=-1) @ value
        return mixed.swapaxes(1, 2).reshape(states.shape)

    def _add(self, states: Floats, update: Floats, name: str) -> Floats:
        return self._normalise(states + self._linear(update, f"{name}.dense"), name)

    def _linear(self, states: Floats, name: str) -> Floats:
        return states @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def _normalise(self, states: Floats, name: str) -> Floats:
        centred = states - states.mean(axis=1, keepdims=True)
        standard: Floats = centred / np.sqrt(centred.var(axis=1, keepdims=True) + 1e-12)
        return standard * self.weights[f"{name}.LayerNorm.weight"] + self.weights[f"{name}.LayerNorm.bias"]


def _gelu(x: Floats) -> Floats:
    activated: Floats = 0.5 * x * (1 + np.tanh(0.79788456 * (x + 0.044715 * x * x * x)))
    return activated
