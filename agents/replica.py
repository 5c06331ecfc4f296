"""What every worker keeps whole: the feedback, the board, the result, provisional names and bad records.

These topics are read with aiokafka. Faust's global tables can skip records when a rebalance ends.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from aiokafka import ConsumerRecord, TopicPartition
from msgspec import DecodeError, json, msgpack

from streamnem.agents.board import Board
from streamnem.agents.charter import FeedbackLog
from streamnem.agents.cluster import Cluster
from streamnem.agents.topics import Topics
from streamnem.core.rescoring.rescorer import basis_of
from streamnem.drivers.service import Listeners
from streamnem.feeds import Reject
from streamnem.tables.encoding import unpack
from streamnem.tables.parts import Manifest
from streamnem.tables.provisional import Provisional
from streamnem.tables.state import State
from streamnem.tables.worker_offsets import Offsets

RECORDS_AT_ONCE = 200


class Replica:
    """`basis` identifies the `guidance` and the `settings`."""

    def __init__(self, state: State, topics: Topics) -> None:
        self.state, self.listeners, self.board = state, Listeners(), Board()
        self._topics, self._log, self._offsets = topics, FeedbackLog(), Offsets(state)
        self._readers: dict[str, Callable[[Sequence[ConsumerRecord]], Awaitable[None]]] = {
            topics.feedback: self._take_feedback,
            topics.board: self._take_notices,
            topics.results: self._take_parts,
            topics.provisional: self._take_provisional,
            topics.rejected: self._take_rejects,
        }
        # The first two are held in memory, so they are read from the start.
        self._stored = (topics.results, topics.provisional, topics.rejected)
        self._positions = {topic: self._offsets[topic] for topic in self._readers}
        self._changed = asyncio.Event()
        self._load_feedback()

    async def follow(self, cluster: Cluster) -> None:
        async with cluster.consumer() as consumer:
            consumer.assign([TopicPartition(topic, 0) for topic in self._readers])
            for where in consumer.assignment():
                consumer.seek(where, self._positions[where.topic])
            while True:
                fetched = await consumer.getmany(timeout_ms=500, max_records=RECORDS_AT_ONCE)
                for where, records in fetched.items():
                    await self._readers[where.topic](records)
                    self._positions[where.topic] = records[-1].offset + 1
                    if where.topic in self._stored:
                        self._offsets[where.topic] = self._positions[where.topic]
                for where in consumer.assignment():  # It also passes over records that have expired.
                    self._positions[where.topic] = await consumer.position(where)
                self._changed.set()
                self._changed = asyncio.Event()
                await asyncio.sleep(0)

    async def catch_up(self, cluster: Cluster, *topics: str) -> None:
        """Return once all that these topics, or all of them, hold now has been taken in."""
        ends = await cluster.probe.end_offsets(
            [TopicPartition(topic, 0) for topic in topics or self._readers]
        )
        while any(self._positions[where.topic] < end for where, end in ends.items()):
            await self.changed()

    async def changed(self, seconds: float = 0.5) -> None:
        """Wait for news, but no longer than this."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._changed.wait()

    def shows_settled(self) -> bool:
        """Tell whether the tables here show the last cycle's result, and it heeds all the feedback."""
        settled, shown = self.board.settled, self.state.generations.current().manifest
        return settled.generation == shown.id and settled.basis == self.basis

    async def _take_feedback(self, records: Sequence[ConsumerRecord]) -> None:
        self._log.add(records)
        self.state.feedback.append(self._log.edits)
        self.state.settings = self._log.settings
        forgotten = self.guidance.forgotten
        self._load_feedback()
        if self.guidance.forgotten != forgotten:
            self.state.rejects.delete_forgotten()

    def _load_feedback(self) -> None:
        self.guidance, self.settings = self.state.feedback.guidance(), self.state.settings
        self.basis = basis_of(self.guidance, self.settings)

    async def _take_notices(self, records: Sequence[ConsumerRecord]) -> None:
        before = self.board.settled
        self.board.add(records)
        if self.board.settled is not before and self.shows_settled():
            await asyncio.to_thread(self.state.provisional.clear, self._covered())

    async def _take_parts(self, records: Sequence[ConsumerRecord]) -> None:
        """A key is a generation's id and a part's name. The record without a name closes the generation."""
        generations = self.state.generations
        for record in records:
            generation, _, name = record.key.partition(b"/")
            if name:
                generations.put(generation.decode(), [(name, record.value)])
                continue
            earlier = generations.current()
            if generations.close(msgpack.decode(record.value, type=Manifest)):
                generations.discard_open()
                for listener in list(self.listeners.generation):
                    listener(generations.current(), earlier)
                await asyncio.to_thread(self.state.provisional.clear, self._covered())

    async def _take_provisional(self, records: Sequence[ConsumerRecord]) -> None:
        covered = self._covered()
        sent = (one for record in records for one in unpack(record.value, list[Provisional]))
        if found := [one for one in sent if one.position >= covered.get(one.partition, 0)]:
            self.state.provisional.add(found)
            for listener in list(self.listeners.provisional):
                listener(found)

    async def _take_rejects(self, records: Sequence[ConsumerRecord]) -> None:
        rejects = []
        for record in records:
            with suppress(DecodeError, ValueError, OverflowError):  # Others may write to this topic.
                reject = json.decode(record.value or b"", type=Reject)
                if not record.key or self._is_new(*map(int, record.key.split(b"/", 2))):
                    rejects.append(reject)
        self.state.rejects.add(rejects)

    def _is_new(self, partition: int, offset: int = 0, index: int = 0) -> bool:
        """A router that was killed before it could commit reports the same bad records again."""
        name, place = f"rejects of {partition}", offset << 24 | index
        if new := place >= self._offsets[name]:
            self._offsets[name] = place + 1
        return new

    def _covered(self) -> dict[int, int]:
        """A cycle that found the same evidence as the last covers more pages with the same generation."""
        manifest, settled = self.state.generations.current().manifest, self.board.settled
        return settled.positions if settled.generation == manifest.id else manifest.covers
