"""The watch list: the seeds and the promoted names, whose presence makes a pattern worth reporting."""

from functools import lru_cache

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from xxhash import xxh3_64_hexdigest

from streamnem.core.hashes import among, distinct

# A site miner reports a pattern that extracts this many watched names, and the rescorer sees no other.
WATCHED_NAMES_NEEDED = 2
FIRST_TRIED = 256
SIEVE_BITS = 23
_SHIFT = np.uint64(64 - SIEVE_BITS)


class Watch(Struct, frozen=True):
    """`hashes` is a sorted array of name hashes. `names` spells them out when contexts are windows."""

    hashes: bytes = b""
    names: tuple[str, ...] = ()

    @property
    def version(self) -> str:
        return xxh3_64_hexdigest(self.hashes)

    def __or__(self, other: "Watch") -> "Watch":
        hashes = distinct(np.frombuffer(self.hashes + other.hashes, np.uint64))
        return Watch(hashes.tobytes(), tuple(sorted({*self.names, *other.names})))

    def wanted(self, name_lists: list[memoryview]) -> list[bool]:
        """Tell, for each array of distinct name hashes, whether enough of them are watched."""
        # Where names are watched at all, most are, and a list's first few settle it.
        wanted = self._have_enough([names[: 8 * FIRST_TRIED] for names in name_lists])
        unsure = [
            at for at, names in enumerate(name_lists) if not wanted[at] and len(names) > 8 * FIRST_TRIED
        ]
        wanted[unsure] = self._have_enough([name_lists[at] for at in unsure])
        answers: list[bool] = wanted.tolist()
        return answers

    def _have_enough(self, name_lists: list[memoryview]) -> NDArray[np.bool_]:
        names = np.frombuffer(b"".join(name_lists), np.uint64)
        likely = np.flatnonzero(_sieve(self.hashes).take((names >> _SHIFT).view(np.intp)))
        found = likely[among(names[likely], np.frombuffer(self.hashes, np.uint64))]
        ends = np.cumsum([0, *(len(own) // 8 for own in name_lists)])
        return np.diff(found.searchsorted(ends)) >= WATCHED_NAMES_NEEDED


@lru_cache(1)
def _sieve(hashes: bytes) -> NDArray[np.bool_]:
    """Mark the first bits of each watched hash. Most stored names are not watched, and this tells so at once."""
    sieve = np.zeros(1 << SIEVE_BITS, np.bool_)
    sieve[np.frombuffer(hashes, np.uint64) >> _SHIFT] = True
    return sieve
