"""The watch list: the seeds and the promoted names, whose presence makes a URL pattern worth reporting."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from xxhash import xxh3_64_hexdigest


class Watch(Struct, frozen=True):
    """`hashes` is a sorted array of name hashes. `names` spells them out when contexts are windows."""

    hashes: bytes = b""
    names: tuple[str, ...] = ()

    @property
    def version(self) -> str:
        return xxh3_64_hexdigest(self.hashes)

    def __or__(self, other: "Watch") -> "Watch":
        hashes = np.union1d(np.frombuffer(self.hashes, np.uint64), np.frombuffer(other.hashes, np.uint64))
        return Watch(hashes.tobytes(), tuple(sorted({*self.names, *other.names})))

    def count(self, hashes: bytes) -> int:
        """Return how many of these distinct name hashes are watched."""
        return int(among(np.frombuffer(hashes, np.uint64), np.frombuffer(self.hashes, np.uint64)).sum())


def among(values: NDArray[np.uint64], ordered: NDArray[np.uint64]) -> NDArray[np.bool_]:
    """`np.isin` for an array that is sorted already."""
    if not len(ordered):
        return np.zeros(len(values), np.bool_)
    found: NDArray[np.bool_] = ordered.take(ordered.searchsorted(values), mode="clip") == values
    return found
