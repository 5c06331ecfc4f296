"""Bad records: how many for each reason, and the latest ones, for inspection. None of a forgotten site is kept."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec import msgpack

from streamnem.core.feedback import guidance_from
from streamnem.core.urls import sites_in
from streamnem.feeds.rejects import Reject
from streamnem.tables.encoding import number
from streamnem.tables.feedback import FeedbackTable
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
        ring, oldest = self._ring(), _key(sum(self.counts().values()))
        shown = ring.keys() - self._forgotten(ring)
        return [ring[key] for key in sorted(shown, key=lambda key: (key < oldest, key))]

    def add(self, rejects: Sequence[Reject]) -> None:
        if not rejects:
            return
        counts = Counter(self.counts())
        new = {_key(at): reject for at, reject in enumerate(rejects, counts.total())}
        counts.update(reject.reason for reject in rejects)
        writes = {key: msgpack.encode(reject) for key, reject in new.items()}
        self._store.write({**writes, **dict.fromkeys(self._forgotten(new)), COUNTS: msgpack.encode(counts)})

    def delete_forgotten(self) -> None:
        """Delete the records that were stored before their site was forgotten."""
        self._store.write(dict.fromkeys(self._forgotten(self._ring())))

    def _ring(self) -> dict[bytes, Reject]:
        return {key: msgpack.decode(value, type=Reject) for key, value in self._store.scan(RECORDS)}

    def _forgotten(self, rejects: Mapping[bytes, Reject]) -> list[bytes]:
        # Only these edits are added up, since the whole guidance would cost as much as all the seeds.
        sites = guidance_from(
            [e for e in FeedbackTable(self._store).log() if e.action == "forget_site"]
        ).forgotten
        return [key for key, reject in rejects.items() if sites and sites & sites_in(reject.text)]


def _key(position: int) -> bytes:
    return RECORDS + number(position % RECORDS_KEPT)
