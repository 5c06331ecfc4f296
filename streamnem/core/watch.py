"""The watch list: the seeds and the promoted names, whose presence makes a pattern worth reporting."""

import numpy as np
from msgspec import Struct
from xxhash import xxh3_64_hexdigest

from streamnem.core.hashes import among, distinct

# A site miner reports a pattern that extracts this many watched names, and the rescorer sees no other.
WATCHED_NAMES_NEEDED = 2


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

    def wanted(self, name_lists: list[bytes]) -> list[bool]:
        """Tell, for each array of distinct name hashes, whether enough of them are watched."""
        found = among(np.frombuffer(b"".join(name_lists), np.uint64), np.frombuffer(self.hashes, np.uint64))
        ends = np.cumsum([0, *(len(names) // 8 for names in name_lists)])
        wanted: list[bool] = (
            np.diff(np.flatnonzero(found).searchsorted(ends)) >= WATCHED_NAMES_NEEDED
        ).tolist()
        return wanted
