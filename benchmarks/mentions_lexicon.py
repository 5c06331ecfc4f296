"""Rebuild the lexicon that `streamnem mentions` ships: `python -m benchmarks.mentions_lexicon`.

It downloads one sentence model and two vocabularies from Hugging Face, and encodes each word alone.
"""

import json
import math
import re
from collections import defaultdict
from importlib.resources import files
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
TARGET = Path(__file__).parents[1] / "streamnem/text/mentions/data/lexicon.npz"
CHINESE_WORDS = 30_000
DIMENSIONS = 64
LAYERS = HEADS = 12
BATCH = 128
LEVELS = 15  # Of each sign in a stored coordinate.


def english() -> dict[str, list[float]]:
    """Estimate each word's frequency, in lower case and capitalised, from the order of GPT-2's tokens."""
    ranks = json.loads(Path(hf_hub_download("openai-community/gpt2", "vocab.json")).read_bytes())
    tokens = Path(hf_hub_download("google-bert/bert-base-uncased", "vocab.txt")).read_text("utf-8").split()
    tokens += [token[1:].lower() for token in ranks if token.startswith("Ġ")]
    return {
        word: [_zipf(ranks.get(f"Ġ{form}")) for form in (word, word.capitalize())]
        for word in sorted(set(tokens))
        if re.fullmatch("[a-z]{2,}|a|i", word)
    }


def _zipf(rank: int | None) -> float:
    return 8.6 - 1.1 * math.log10(rank - 250) if rank else 0  # The first tokens are single bytes.


def chinese() -> dict[str, list[float]]:
    lines = map(str.split, (files("jieba") / "dict.txt").read_text("utf-8").splitlines())
    counts = {word: int(count) for word, count, _ in lines if re.fullmatch("[\u4e00-\u9fff]+", word)}
    total = sum(counts.values())
    commonest = sorted(counts, key=lambda word: -counts[word])[:CHINESE_WORDS]
    return {word: [math.log10(counts[word] / total * 1e9), 0] for word in commonest}


class Encoder:
    """BERT's forward pass with mean pooling, which spares this one job a deep learning framework."""

    def __init__(self) -> None:
        self.weights = load_file(hf_hub_download(MODEL, "model.safetensors"))
        self.tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json")).compile()

    def encode(self, words: list[str]) -> np.ndarray:
        by_length = defaultdict(list)
        tokens = [list(self.tokenizer.encode(word).ids) for word in words]
        for row, ids in enumerate(tokens):
            by_length[len(ids)].append(row)
        vectors = {}
        for rows in by_length.values():
            for start in range(0, len(rows), BATCH):
                batch = rows[start : start + BATCH]
                vectors.update(
                    zip(batch, self.forward(np.array([tokens[row] for row in batch])), strict=True)
                )
        return np.array([vectors[row] for row in range(len(words))])

    def forward(self, ids: np.ndarray) -> np.ndarray:
        tables = [
            self.weights[f"embeddings.{n}_embeddings.weight"] for n in ("word", "position", "token_type")
        ]
        x = self.norm(tables[0][ids] + tables[1][: ids.shape[1]] + tables[2][0], "embeddings")
        for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
            attended = self.linear(self.attend(x, layer), f"{layer}.attention.output.dense")
            x = self.norm(x + attended, f"{layer}.attention.output")
            h = self.linear(x, f"{layer}.intermediate.dense")
            gelu = h * (1 + np.tanh(0.79788456 * (h + 0.044715 * h * h * h))) / 2
            x = self.norm(x + self.linear(gelu, f"{layer}.output.dense"), f"{layer}.output")
        return x.mean(axis=1)

    def attend(self, x: np.ndarray, layer: str) -> np.ndarray:
        query, key, value = (
            self.linear(x, f"{layer}.attention.self.{part}").reshape(*x.shape[:2], HEADS, -1).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(2, 3) / math.sqrt(key.shape[-1])
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        return (shares / shares.sum(axis=-1, keepdims=True) @ value).swapaxes(1, 2).reshape(x.shape)

    def linear(self, x: np.ndarray, name: str) -> np.ndarray:
        flat = x.reshape(-1, x.shape[-1]) @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]
        return flat.reshape(*x.shape[:-1], -1)

    def norm(self, x: np.ndarray, name: str) -> np.ndarray:
        x = (x - x.mean(axis=-1, keepdims=True)) / x.std(axis=-1, keepdims=True)
        return x * self.weights[f"{name}.LayerNorm.weight"] + self.weights[f"{name}.LayerNorm.bias"]


def main() -> None:
    encoder, languages, blocks = Encoder(), (english(), chinese()), []
    for language in languages:
        block = encoder.encode(list(language))
        block /= np.linalg.norm(block, axis=1, keepdims=True)
        blocks.append(block - block.mean(axis=0))  # What all words of a language share is not meaning.
    vectors = np.vstack(blocks)
    vectors = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -DIMENSIONS:]
    vectors *= LEVELS / np.abs(vectors).max(axis=1, keepdims=True)
    zipf = {"": [0.0, 0.0]} | languages[0] | languages[1]  # Row 0 stands for every unknown word.
    np.savez_compressed(
        TARGET,
        words=np.frombuffer("\n".join(zipf).encode(), np.uint8),
        zipf=np.round(np.array(list(zipf.values())) * 10).astype(np.uint8),
        vectors=np.pad(vectors.round().astype(np.int8), ((1, 0), (0, 0))),
    )


if __name__ == "__main__":
    main()
