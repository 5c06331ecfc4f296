"""The mined names that someone who typed a missing one may have meant."""

from collections import Counter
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
    starting = own.keys().take(np.fromiter(own.starting_with(key[:1]), np.intp))
    keys = str(starting.lines(), "utf-8").splitlines()
    gaps = np.fromiter(map(len, keys), np.intp) - len(key)
    near = np.array(list(compress(keys, (abs(gaps) <= LENGTH_GAP).tolist())), np.str_)
    # `difflib` first asks whether they have enough characters in common, but takes far longer over it.
    shared = sum(np.minimum(np.strings.count(near, char), times) for char, times in Counter(key).items())
    likely = near[2 * shared / (len(key) + np.strings.str_len(near)) >= ALIKE]
    return _as_mined(get_close_matches(key, likely.tolist(), cutoff=ALIKE), own)


def _as_mined(keys: list[str], own: ClassResults) -> list[str]:
    return [own.entity(rank).name for rank in map(own.rank_of, keys) if rank is not None]
