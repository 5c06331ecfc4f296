"""Vectors of the nominals in their context, from the lower layers of DistilBERT.

The middle of the network tells relations apart better than its top, which is all that exported models give.
"""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from safetensors import safe_open
from tokenizers import CompiledTokenizer, Tokenizer

from streamnem.errors import StreamnemError
from streamnem.text.bert import Bert, Floats
from streamnem.text.relations.pairs import Pair

REPOSITORY = "distilbert/distilbert-base-uncased"
REVISION = "12040accade4e8a0f71eabdb258fecc2e7e948be"
FILES = ("model.safetensors", "tokenizer.json")
LAYERS, HEADS, WIDTH = 4, 12, 768
# Word pieces kept of each of a sentence's five parts, so that the whole fits the network's 512.
PART_PIECES = 100
# What BERT calls the parts of DistilBERT.
_BERT_NAMES = {
    "distilbert.": "",
    "transformer.": "encoder.",
    "q_lin": "self.query",
    "k_lin": "self.key",
    "v_lin": "self.value",
    "out_lin": "output.dense",
    "sa_layer_norm": "attention.output.LayerNorm",
    "ffn.lin1": "intermediate.dense",
    "ffn.lin2": "output.dense",
    "output_layer_norm": "output.LayerNorm",
}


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
    tokenizer, network = _load()
    pieces = [_pieces(tokenizer, pair) for pair in pairs]
    vectors = np.zeros((len(pairs), 3, WIDTH), np.float32)
    for row, states in network.states([ids for ids, _ in pieces]):
        for slot, part in enumerate(pieces[row][1]):
            vectors[row, slot] = states[part].sum(axis=0) / max(len(states[part]), 1)
    return vectors


def _files() -> list[str]:
    found = (try_to_load_from_cache(REPOSITORY, name, revision=REVISION) for name in FILES)
    return [path for path in found if isinstance(path, str)]


@cache
def _load() -> tuple[CompiledTokenizer, Bert]:
    if not is_downloaded():
        raise StreamnemError("The encoder is not downloaded. Run: streamnem relations download")
    model, tokenizer = _files()
    wanted = ("distilbert.embeddings.", *(f"distilbert.transformer.layer.{n}." for n in range(LAYERS)))
    with safe_open(model, "numpy") as file:
        weights = {
            _bert_name(name): file.get_tensor(name) for name in file.offset_keys() if name.startswith(wanted)
        }
    return Tokenizer.from_file(tokenizer).compile(), Bert(weights, LAYERS, HEADS)


def _bert_name(name: str) -> str:
    for own, usual in _BERT_NAMES.items():
        name = name.replace(own, usual)
    return name


def _pieces(tokenizer: CompiledTokenizer, pair: Pair) -> tuple[list[int], list[slice]]:
    """The sentence's word pieces, and where the first nominal, the second and the words between lie."""
    text = pair.sentence.text
    cuts = [0, *sorted((*pair.first.span, *pair.second.span)), len(text)]
    opening, closing = tokenizer.encode("").ids
    ids, parts = [opening], []
    for start, end in pairwise(cuts):
        found = list(tokenizer.encode(text[start:end], add_special_tokens=False).ids)
        kept = found[:PART_PIECES] if start else found[-PART_PIECES:]
        parts.append(slice(len(ids), len(ids) + len(kept)))
        ids += kept
    _, left, between, right, _ = parts
    in_order = pair.first.span < pair.second.span
    return [*ids, closing], [left, right, between] if in_order else [right, left, between]
