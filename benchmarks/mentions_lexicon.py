"""Rebuild the lexicon that `streamnem mentions` ships: `python -m benchmarks.mentions_lexicon`.

It downloads one sentence model and two vocabularies from Hugging Face, and encodes each word alone.
"""

import json
import math
import re
from importlib.resources import files
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from streamnem.text.bert import Bert
from streamnem.text.mentions.lexicon import DATA, DIMENSIONS

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CHINESE_WORDS = 30_000
LAYERS = HEADS = 12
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


def encode(words: list[str]) -> np.ndarray:
    """Return the mean vector of each word's pieces."""
    network = Bert(load_file(hf_hub_download(MODEL, "model.safetensors")), LAYERS, HEADS)
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json")).compile()
    pieces = [list(tokenizer.encode(word).ids) for word in words]
    vectors = {row: states.mean(axis=0) for row, states in network.states(pieces)}
    return np.array([vectors[row] for row in range(len(words))])


def main() -> None:
    languages, blocks = (english(), chinese()), []
    for language in languages:
        block = encode(list(language))
        block /= np.linalg.norm(block, axis=1, keepdims=True)
        blocks.append(block - block.mean(axis=0))  # What all words of a language share is not meaning.
    vectors = np.vstack(blocks)
    vectors = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -DIMENSIONS:]
    vectors *= LEVELS / np.abs(vectors).max(axis=1, keepdims=True)
    zipf = {"": [0.0, 0.0]} | languages[0] | languages[1]  # Row 0 stands for every unknown word.
    np.savez_compressed(
        DATA / "lexicon.npz",
        words=np.frombuffer("\n".join(zipf).encode(), np.uint8),
        zipf=np.round(np.array(list(zipf.values())) * 10).astype(np.uint8),
        vectors=np.pad(vectors.round().astype(np.int8), ((1, 0), (0, 0))),
    )


if __name__ == "__main__":
    main()
