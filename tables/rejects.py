"""Bad records: how many for each reason, and the latest ones, for inspection."""

from collections import Counter
from collections.abc import Sequence

from msgspec import msgpack

from streamnem.feeds.rejects import Reject
from streamnem.tables.encoding import number
from streamnem.tables.store import Store

COUNTS = b"m/rejected"
RECORDS = b"r/"  # + position in a ring -> Reject
RECORDS_KEPT = 10_000


class RejectTable:
    def __init__(self, store: Store) -> None:
        self._store = store

    def counts(self) -> dict[str, int]:
        stored = self._store.get(COUNTS)
        return msgpack.decode(stored, type=dict[str, int]) if stored else {}

    def latest(self) -> list[Reject]:
        """Return the records that are kept, oldest first."""
        ring = [msgpack.decode(value, type=Reject) for _, value in self._store.scan(RECORDS)]
        oldest = sum(self.counts().values()) % RECORDS_KEPT
        return ring[oldest:] + ring[:oldest]

    def add(self, rejects: Sequence[Reject]) -> None:
        if not rejects:
            return
        counts = Counter(self.counts())
        writes = {
            RECORDS + number(at % RECORDS_KEPT): msgpack.encode(reject)
            for at, reject in enumerate(rejects, counts.total())
        }
        counts.update(reject.reason for reject in rejects)
        self._store.write({**writes, COUNTS: msgpack.encode(counts)})
