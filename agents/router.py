"""The router: reads the pages topic, and hands each site's pages to the miner that owns the site.

It reads with aiokafka, since Faust costs more for each message than all the mining does. It keeps no
state but its committed offsets, and commits only what the batches topic has acknowledged.
"""

import asyncio
import logging
import time
from contextlib import suppress

from aiokafka import AIOKafkaConsumer, ConsumerRebalanceListener, TopicPartition, errors
from msgspec import json, structs

from streamnem.agents.fetching import bare_records
from streamnem.agents.pacing import is_backlog
from streamnem.agents.routing import Fetched, batches
from streamnem.agents.session import Session
from streamnem.tables.blocks import Packer
from streamnem.tables.worker_pieces import Record
from streamnem.tables.worker_sites import Progress

LINGER_SECONDS = 0.25  # How long a page may wait for others to share its batch.
BACKLOG_LINGER_SECONDS = 1.0  # Larger blocks cost less, and these pages are late anyway.
BATCH_PAGES = 100_000
MESSAGES_AT_ONCE = 2000  # Queries wait while these are read.
BYTES_ON_THE_LOOP = 500_000

log = logging.getLogger(__name__)


class Router(ConsumerRebalanceListener):  # type: ignore[misc]
    def __init__(self, session: Session) -> None:
        self._session, self._cluster, self._charter = session, session.cluster, session.charter
        self._group = session.topics.routers(session.charter.id)
        self._read: dict[TopicPartition, Progress] = {}
        self._sent: dict[TopicPartition, Progress] = {}
        self._rebalanced = False

    def on_partitions_revoked(self, revoked: object) -> None:
        self._rebalanced = True

    def on_partitions_assigned(self, assigned: object) -> None:
        self._rebalanced = True

    async def run(self) -> None:
        timeout_ms = int(self._session.options.session_timeout * 1000)
        consumer = self._cluster.consumer(
            group_id=self._group,
            value_deserializer=bare_records,
            session_timeout_ms=timeout_ms,
            heartbeat_interval_ms=min(timeout_ms // 4, 1000),
        )
        consumer.subscribe([self._charter.pages], listener=self)
        async with consumer:
            while True:
                # The group moved on, and the partition's next owner will send these pages again.
                with suppress(errors.CommitFailedError, errors.IllegalStateError):
                    if self._rebalanced:
                        await self._resume(consumer)
                    pages, rejected = await self._gather(consumer)
                    if not self._rebalanced and self._read != self._sent:
                        await self._route(pages, rejected)
                        await consumer.commit(
                            {w: (p.offset, json.encode(p).decode()) for w, p in self._read.items()}
                        )
                    continue
                self._rebalanced = True
                await asyncio.sleep(0.1)

    async def _resume(self, consumer: AIOKafkaConsumer) -> None:
        """Go back to what was committed. Kafka forgets that after an idle week, and then the board tells."""
        self._rebalanced, self._read, self._sent = False, {}, {}
        assigned = list(consumer.assignment())
        committed = await self._cluster.admin.list_consumer_group_offsets(self._group) if assigned else {}
        for where in assigned:
            if where in committed and committed[where].metadata:
                start = json.decode(committed[where].metadata, type=Progress)
            else:
                start = self._session.replica.board.stored(where.partition, self._charter.partitions)
                start = start if start.offset else Progress(self._charter.start.get(where.partition, 0))
            self._read[where] = start
            consumer.seek(where, start.offset)
        firsts = await self._cluster.probe.beginning_offsets(assigned) if assigned else {}
        for where, first in firsts.items():
            if (lost := first - self._read[where].offset) > 0:
                log.warning(f"Retention dropped {lost:,} messages of {where.topic}/{where.partition} unread.")

    async def _gather(self, consumer: AIOKafkaConsumer) -> tuple[Packer, list[Record]]:
        pages = Packer()
        rejected: list[Record] = []
        behind = is_backlog(self._read.values())
        deadline = time.monotonic() + (BACKLOG_LINGER_SECONDS if behind else LINGER_SECONDS)
        while pages.count + len(rejected) < BATCH_PAGES and (left := deadline - time.monotonic()) > 0:
            fetched = await consumer.getmany(
                timeout_ms=min(left, LINGER_SECONDS) * 1000, max_records=MESSAGES_AT_ONCE
            )
            if self._rebalanced:
                return Packer(), []
            for where, records in fetched.items():
                new, before = Fetched(where, records), self._read[where]
                good, bad, self._read[where] = (
                    new.read(before)
                    if new.size < BYTES_ON_THE_LOOP
                    else await asyncio.to_thread(new.read, before)
                )
                pages.add(good)
                rejected += bad
            if not fetched:
                break
            await asyncio.sleep(0)
        self._read = {where: await _located(consumer, where, own) for where, own in self._read.items()}
        return pages, rejected

    async def _route(self, pages: Packer, rejected: list[Record]) -> None:
        topics = self._session.topics
        moved = {w.partition: progress for w, progress in self._read.items() if progress != self._sent.get(w)}
        await self._cluster.send(topics.rejected, rejected)
        shares = await asyncio.to_thread(batches, pages, moved, self._charter.partitions)
        await asyncio.gather(
            *(self._cluster.send(topics.batches, share, n) for n, share in enumerate(shares))
        )
        self._sent = dict(self._read)


async def _located(consumer: AIOKafkaConsumer, where: TopicPartition, progress: Progress) -> Progress:
    """Add where the consumer stands. Markers of transactions and expired messages move it unseen."""
    offset = max(await consumer.position(where), progress.offset)
    messages = max((consumer.last_stable_offset(where) or 0) - offset, 0)
    pages_a_message = max(progress.received // max(offset, 1), 1)
    return structs.replace(progress, offset=offset, waiting=messages * pages_a_message)
