"""The mined names that someone who typed a missing one may have meant."""

from collections.abc import Sequence
from difflib import get_close_matches
from itertools import compress

import numpy as np

from streamnem.core.hashes import name_hashes
from streamnem.tables.class_results import ClassResults

# A misspelling begins like the name, is this alike by `difflib`, and differs this little in length.
ALIKE, LENGTH_GAP = 0.8, 2


def variants(key: str, keys: Sequence[str], aliases: bool) -> list[str]:
    """Return those of `keys` that the miner takes for the same name as `key`."""
    return list(compress(keys, (name_hashes(keys, aliases) == name_hashes([key], aliases)[0]).tolist()))


def mined_variants(key: str, own: ClassResults) -> list[str]:
    ranks = own.like(name_hashes([key], aliases=True))
    return _as_mined(variants(key, list(map(own.key, ranks.tolist())), aliases=True), own)


def near_spellings(key: str, own: ClassResults) -> list[str]:
    starting = own.keys().take(np.fromiter(own.starting_with(key[:1]), np.intp)).strings()
    keys = [other for other in starting if abs(len(other) - len(key)) <= LENGTH_GAP]
    return _as_mined(get_close_matches(key, keys, cutoff=ALIKE), own)


def _as_mined(keys: list[str], own: ClassResults) -> list[str]:
    return [own.entity(rank).name for rank in map(own.rank_of, keys) if rank is not None]
