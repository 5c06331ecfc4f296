"""Names as numbers, which is how site miners and the rescorer compare them."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

Hashes = NDArray[np.uint64]

# Spelling variants differ in punctuation and spaces. These marks tell names apart, as in C++ and C#.
_MEANINGFUL = b"+#&%$*"
_IGNORED = bytes(b for b in range(32, 127) if not chr(b).isalnum() and b not in _MEANINGFUL)
_WIDE_PUNCTUATION = "".join(
    map(chr, [0xA1, 0xAB, 0xB7, 0xBB, 0xBF, *range(0x2010, 0x2028), *range(0x3001, 0x3003)])
)
_BRACKETS = "〈〉《》「」『』【】〔〕・"
_BETWEEN_DIGITS = re.compile(rb"([0-9])[ .,:/-]+(?=[0-9])")
_SIZE = np.uint64(15)
_HAN = range(0x3400, 0xA000)


def name_hashes(keys: Sequence[str], aliases: bool) -> Hashes:
    """Hash name keys. With `aliases`, the spelling variants of a name share a hash."""
    if not keys:
        return np.empty(0, np.uint64)
    if aliases:
        plain = [key if key.isascii() else key.translate(_variants()) for key in keys]
        # A mark between digits stays, or 1.5 would be 15.
        loose = _BETWEEN_DIGITS.sub(b"\\1\1", _joined(plain)).translate(None, _IGNORED).split(b"\n")
        if b"" in loose:
            loose = [form or key.encode() for form, key in zip(loose, keys, strict=True)]
    else:
        loose = _joined(keys).split(b"\n")
    hashes = np.fromiter(map(xxh3_64_intdigest, loose), np.uint64, len(keys))
    return hashes & ~_SIZE | np.fromiter(map(len, loose), np.uint64, len(keys)).clip(max=_SIZE)


def name_sizes(hashes: Hashes) -> Hashes:
    """Return the names' lengths in UTF-8, up to 15, which their hashes carry in the lowest bits."""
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


def _joined(keys: Sequence[str]) -> bytes:
    return "\n".join(keys).encode(errors="replace")


@cache
def _variants() -> list[int | None]:
    """A table for `str.translate` that drops punctuation and simplifies traditional characters."""
    from opencc import OpenCC

    table: list[int | None] = list(range(_HAN.stop))
    table[_HAN.start :] = map(ord, OpenCC("t2s").convert("\n".join(map(chr, _HAN)))[::2])
    for mark in _WIDE_PUNCTUATION + _BRACKETS:
        table[ord(mark)] = None
    return table
