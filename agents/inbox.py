"""The site miner's quick half: stores each batch of pages, and matches it against the accepted patterns.

Faust acknowledges an event even when its agent fails or a rebalance drops it. So no offset is committed:
the table holds the next one, only that batch is taken, and the stream is wound back when it is missed.
"""

import asyncio
import time
from collections import Counter

from faust.types import TP, ConsumerT, Message
from msgspec import msgpack

from streamnem.agents.session import Reconnect, Session
from streamnem.agents.stores import SitesChangelog
from streamnem.core.results import Entity
from streamnem.core.sites.live import LiveMatcher
from streamnem.tables.blocks import bucket_of
from streamnem.tables.encoding import number, pack
from streamnem.tables.provisional import Provisional
from streamnem.tables.results import Results
from streamnem.tables.worker_sites import Batch

STALL_SECONDS = 0.5
MAX_REWINDS = 60
NAMES_A_MESSAGE = 20  # With the longest URLs and titles, they still fit.


class Inbox:
    def __init__(self, session: Session, sites: SitesChangelog) -> None:
        self._session, self._sites, self._state = session, sites, session.replica.state
        self._busy = False
        self._skipped: set[int] = set()
        self._moved_at: dict[int, float] = {}
        self._rewinds: Counter[int] = Counter()
        self._trimmable: dict[int, int] = {}
        self._matching: tuple[tuple[str, str], LiveMatcher, set[int]] | None = None

    async def take(self, message: Message) -> None:
        """The order of a commit: the changelog, awaited, and then the pages and the offsets in one write."""
        partition, session = message.partition, self._session
        position = self._sites.table.ledger(partition).position
        if message.offset > position:
            self._skipped.add(partition)
        if message.offset != position or partition not in self._sites.owned:
            return
        self._busy = True
        try:
            batch = msgpack.decode(message.value or b"", type=Batch)
            record = number(message.offset, 8), message.value
            logged = await session.cluster.send(session.topics.sites, [record], partition)
            self._sites.table.fold(partition, batch, message.offset, logged)
            self._skipped.discard(partition)
            del self._rewinds[partition]
            await self._announce_names(batch, message)
        finally:
            self._busy, self._moved_at[partition] = False, time.monotonic()

    async def rewind(self, consumer: ConsumerT) -> None:
        """Ask again for each batch that was skipped, or that has not come although nothing else does."""
        stalled = time.monotonic() - STALL_SECONDS
        idle = not self._busy and max(self._moved_at.values(), default=0) < stalled
        for partition in self._sites.owned if idle else self._sites.owned & self._skipped:
            where, position = (
                TP(self._session.topics.batches, partition),
                self._sites.table.ledger(partition).position,
            )
            if self._moved_at.get(partition, 0) < stalled and (consumer.highwater(where) or 0) > position:
                self._rewinds[partition] += 1
                if self._rewinds[partition] > MAX_REWINDS:
                    raise Reconnect(f"The batch at {where.topic}/{partition}/{position} does not arrive.")
                self._moved_at[partition] = time.monotonic()
                self._skipped.discard(partition)
                await consumer.seek_wait({where: position})

    async def trim(self) -> None:
        """Delete the batches that the changelog had at the last call. A former owner's are older still."""
        done = {p: offset for p, offset in self._trimmable.items() if p in self._sites.owned}
        self._trimmable = {p: self._sites.table.ledger(p).position for p in self._sites.owned}
        if done:
            await self._session.trim(self._session.topics.batches, done)

    async def _announce_names(self, batch: Batch, message: Message) -> None:
        results = self._state.generations.current()
        if batch.blocks and results.classes:
            entities = await asyncio.to_thread(self._new_names, batch, results)
            found = [Provisional(entity, message.partition, message.offset) for entity in entities]
            parts = (found[at : at + NAMES_A_MESSAGE] for at in range(0, len(found), NAMES_A_MESSAGE))
            await self._session.cluster.send(
                self._session.topics.provisional, ((None, pack(p)) for p in parts)
            )

    def _new_names(self, batch: Batch, results: Results) -> list[Entity]:
        replica = self._session.replica
        if not self._matching or self._matching[0] != (results.manifest.id, replica.basis):
            version, patterns = (results.manifest.id, replica.basis), results.patterns.values()
            buckets = {bucket_of(pattern.site) for pattern in patterns if pattern.verdict == "accepted"}
            self._matching = version, LiveMatcher(patterns, replica.guidance), buckets
        _, matcher, buckets = self._matching
        pages = [page for block in batch.blocks if block.bucket in buckets for page in block.pages()]
        return self._state.provisional.unknown(matcher.match(pages), results)
