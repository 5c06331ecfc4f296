"""Vectors of the nominals in their context, from the lower layers of DistilBERT.

The middle of the network tells relations apart better than its top, which is all that exported
models give. So the four layers are run here, in numpy, which also spares users a deep-learning library.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from numpy.typing import NDArray
from safetensors import safe_open
from scipy.special import softmax
from tokenizers import Tokenizer

from streamnem.errors import StreamnemError
from streamnem.text.relations.pairs import Pair

Floats = NDArray[np.float32]

REPOSITORY = "distilbert/distilbert-base-uncased"
REVISION = "12040accade4e8a0f71eabdb258fecc2e7e948be"
FILES = ("model.safetensors", "tokenizer.json")
LAYERS, HEADS, WIDTH = 4, 12, 768
# Word pieces kept of each of a sentence's five parts, so that the whole fits the network's 512.
PART_PIECES = 100
BATCH = 16


def is_downloaded() -> bool:
    return len(_files()) == len(FILES)


def download() -> None:
    """Fetch the encoder into Hugging Face's cache. Nothing else here uses the network."""
    try:
        for name in FILES:
            hf_hub_download(REPOSITORY, name, revision=REVISION)
    except Exception as error:  # The hub's errors and its HTTP library's share no narrower base.
        cause = " ".join(str(error).split())
        raise StreamnemError(
            f"Cannot download {REPOSITORY}. Check the network and try again. ({cause})"
        ) from error


def encode(pairs: Sequence[Pair]) -> Floats:
    """For each pair, the mean vectors of the first nominal, the second, and the words between."""
    network = _network()
    pieces = [network.pieces(pair) for pair in pairs]
    by_length = defaultdict(list)  # Sentences of one length need no padding.
    for row, (ids, _) in enumerate(pieces):
        by_length[len(ids)].append(row)
    vectors = np.zeros((len(pairs), 3, WIDTH), np.float32)
    for rows in by_length.values():
        for batch in (rows[start : start + BATCH] for start in range(0, len(rows), BATCH)):
            for row, states in zip(batch, network.run([pieces[row][0] for row in batch]), strict=True):
                for slot, part in enumerate(pieces[row][1]):
                    vectors[row, slot] = states[part].sum(axis=0) / max(len(states[part]), 1)
    return vectors


def _files() -> list[str]:
    found = (try_to_load_from_cache(REPOSITORY, name, revision=REVISION) for name in FILES)
    return [path for path in found if isinstance(path, str)]


@cache
def _network() -> "_Network":
    if not is_downloaded():
        raise StreamnemError("The encoder is not downloaded. Run: streamnem relations download")
    return _Network(*_files())


class _Network:
    def __init__(self, weights: str, tokenizer: str) -> None:
        self._tokenizer = Tokenizer.from_file(tokenizer).compile()
        wanted = ("distilbert.embeddings.", *(f"distilbert.transformer.layer.{n}." for n in range(LAYERS)))
        with safe_open(weights, "numpy") as file:
            self._weights: dict[str, Floats] = {
                name.removeprefix("distilbert."): file.get_tensor(name)
                for name in file.offset_keys()
                if name.startswith(wanted)
            }

    def pieces(self, pair: Pair) -> tuple[list[int], list[slice]]:
        """The sentence's word pieces, and where the first nominal, the second and the words between lie."""
        text = pair.sentence.text
        cuts = [0, *sorted((*pair.first.span, *pair.second.span)), len(text)]
        opening, closing = self._tokenizer.encode("").ids
        ids, parts = [opening], []
        for start, end in pairwise(cuts):
            found = list(self._tokenizer.encode(text[start:end], add_special_tokens=False).ids)
            kept = found[:PART_PIECES] if start else found[-PART_PIECES:]
            parts.append(slice(len(ids), len(ids) + len(kept)))
            ids += kept
        _, left, between, right, _ = parts
        in_order = pair.first.span < pair.second.span
        return [*ids, closing], [left, right, between] if in_order else [right, left, between]

    def run(self, ids: list[list[int]]) -> Floats:
        count, length = len(ids), len(ids[0])
        states = self._weights["embeddings.word_embeddings.weight"][np.array(ids)]
        states += self._weights["embeddings.position_embeddings.weight"][:length]
        states = self._normalise(states.reshape(-1, WIDTH), "embeddings.LayerNorm")
        for layer in (f"transformer.layer.{n}" for n in range(LAYERS)):
            attended = self._attend(states, f"{layer}.attention", count)
            states = self._normalise(states + attended, f"{layer}.sa_layer_norm")
            hidden = _gelu(self._linear(states, f"{layer}.ffn.lin1"))
            states += self._linear(hidden, f"{layer}.ffn.lin2")
            states = self._normalise(states, f"{layer}.output_layer_norm")
        return states.reshape(count, length, WIDTH)

    def _attend(self, states: Floats, name: str, count: int) -> Floats:
        size = WIDTH // HEADS
        query, key, value = (
            self._linear(states, f"{name}.{part}_lin").reshape(count, -1, HEADS, size).swapaxes(1, 2)
            for part in "qkv"
        )
        mixed = softmax(query @ key.swapaxes(2, 3) / size**0.5, axis=-1) @ value
        return self._linear(mixed.swapaxes(1, 2).reshape(-1, WIDTH), f"{name}.out_lin")

    def _linear(self, states: Floats, name: str) -> Floats:
        return states @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _normalise(self, states: Floats, name: str) -> Floats:
        centred = states - states.mean(axis=1, keepdims=True)
        standard: Floats = centred / np.sqrt(centred.var(axis=1, keepdims=True) + 1e-12)
        return standard * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]


def _gelu(x: Floats) -> Floats:
    activated: Floats = 0.5 * x * (1 + np.tanh(0.79788456 * (x + 0.044715 * x * x * x)))
    return activated
