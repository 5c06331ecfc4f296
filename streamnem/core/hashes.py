"""Names as numbers, which is how site miners and the rescorer compare them."""

import sys
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

Hashes = NDArray[np.uint64]

MAX_SIZE = 15

# Spelling variants differ in punctuation and spaces. Other marks tell names apart, as in C++ and C#.
_IGNORED = "!\"'(),-./:;<=>?@[\\]^_`{|}~ ¡«·»¿‐‑‒–—―‘’‚“”„•、。〈〉《》「」『』【】〔〕・"
_IGNORED_ASCII = _IGNORED.encode("ascii", "ignore")
_IS_IGNORED = np.array([byte in _IGNORED_ASCII for byte in range(256)])
_SIZE = np.uint64(MAX_SIZE)
_HAN = range(0x3400, 0xA000)


def name_hashes(keys: Sequence[str], aliases: bool) -> Hashes:
    """Hash name keys. With `aliases`, the spelling variants of a name share a hash."""
    if not keys:
        return np.empty(0, np.uint64)
    text = "\n".join(keys)
    forms = (_loose(text) if aliases else text.encode(errors="replace")).split(b"\n")
    if b"" in forms:  # A name that is all punctuation stays as it is.
        forms = [form or key.encode(errors="replace") for form, key in zip(forms, keys, strict=True)]
    hashes = np.fromiter(map(xxh3_64_intdigest, forms), np.uint64, len(keys))
    hashes &= ~_SIZE
    hashes |= np.minimum(np.fromiter(map(len, forms), np.uint64, len(keys)), _SIZE)
    return hashes


def name_sizes(hashes: Hashes) -> Hashes:
    """Return the names' lengths in UTF-8, up to `MAX_SIZE`, which their hashes carry in the lowest bits."""
    return hashes & _SIZE


def distinct(hashes: Hashes) -> Hashes:
    """Sort, and drop repeats. `np.unique` takes several times as long."""
    ordered = np.sort(hashes)
    keep = np.ones(len(ordered), np.bool_)
    np.not_equal(ordered[1:], ordered[:-1], out=keep[1:])
    return ordered[keep]


def among(values: Hashes, ordered: Hashes) -> NDArray[np.bool_]:
    """`np.isin` for an array that is sorted already."""
    if not len(ordered):
        return np.zeros(len(values), np.bool_)
    found: NDArray[np.bool_] = ordered.take(ordered.searchsorted(values), mode="clip") == values
    return found


def _loose(text: str) -> bytes:
    if not text.isascii():
        codes = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
        text = str(_plain_characters().take(codes).data, "utf-32-le")
    plain = np.frombuffer(bytearray(text.encode()), np.uint8)
    # A mark between digits stays, or 1.5 would be 15.
    digits = plain - ord("0") < 10
    between = np.flatnonzero(digits[:-2] & digits[2:] & ~digits[1:-1]) + 1
    plain[between[_IS_IGNORED[plain[between]]]] = 1
    return plain.tobytes().translate(None, _IGNORED_ASCII)


@cache
def _plain_characters() -> NDArray[np.uint32]:
    """A table that simplifies traditional characters, and turns other scripts' punctuation into ASCII."""
    from opencc import OpenCC

    table = np.arange(sys.maxunicode + 1, dtype=np.uint32)
    table[_HAN.start : _HAN.stop] = list(map(ord, OpenCC("t2s").convert("\n".join(map(chr, _HAN)))[::2]))
    table[[ord(mark) for mark in _IGNORED if not mark.isascii()]] = ord("-")
    return table
