"""From messages of the pages topic to batches for the site miners."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from aiokafka import TopicPartition
from msgspec import json, msgpack, structs

from streamnem.agents.fetching import BareRecord
from streamnem.core.pages import Page
from streamnem.feeds import Reject, read_messages
from streamnem.tables.blocks import Block, Packer
from streamnem.tables.parts import PART_BYTES
from streamnem.tables.worker_pieces import Record
from streamnem.tables.worker_sites import Batch, Progress

EMPTY = "empty message"
LATEST_MS = 2**62 // 1_000_000  # In the year 2116. A later timestamp is in another unit, and is ignored.


class Fetched:
    """One partition's next records."""

    def __init__(self, where: TopicPartition, records: Sequence[BareRecord]) -> None:
        self._where, self._records = where, records
        self._messages = [record.value or b"" for record in records]
        self._sizes = list(map(len, self._messages))
        self.size = sum(self._sizes)

    def read(self, before: Progress) -> tuple[list[Page], list[Record], Progress]:
        """Return the pages, records for the rejected topic, and the new progress."""
        times = self._entry_times(before.clock)
        clock = times.pop()
        bad: defaultdict[int, list[Reject]] = defaultdict(list)
        pages = read_messages(self._messages, times, lambda at, reject: bad[at].append(reject))
        if 0 in self._sizes:
            bad |= {at: [Reject(EMPTY, "", 1, "")] for at, size in enumerate(self._sizes) if not size}
        rejected = [record for at in sorted(bad) for record in self._rejected(at, bad[at])]
        return pages, rejected, Progress(self._records[-1].offset + 1, before.received + len(pages), clock)

    def _entry_times(self, clock: int) -> list[int]:
        """Return each message's time, and then the clock after the last.

        It is its timestamp, or just after the message before it if that is later. It takes up a nanosecond
        a byte, which leaves room for its records. So versions depend only on what the topic holds.
        """
        times, last_stamp = [], None
        for record, size in zip(self._records, self._sizes, strict=True):
            if (stamp := record.timestamp) != last_stamp and stamp and stamp < LATEST_MS:
                clock, last_stamp = max(clock, stamp * 1_000_000), stamp
            times.append(clock)
            clock += size
        return [*times, clock]

    def _rejected(self, at: int, rejects: list[Reject]) -> Iterator[Record]:
        """Say where one message's bad records are. The key lets readers skip a repeat."""
        place = f"{self._where.partition}/{self._records[at].offset}"
        for n, reject in enumerate(rejects):
            located = structs.replace(reject, source=f"{self._where.topic}/{place}")
            yield f"{place}/{n}".encode(), json.encode(located)


def batches(pages: Packer, progress: dict[int, Progress], partitions: int) -> list[list[Record]]:
    """Return the records for each site miner. Every one hears of the progress, with its last record."""
    shares: list[list[list[Block]]] = [[[]] for _ in range(partitions)]
    for block in pages.blocks(PART_BYTES):
        share = shares[block.bucket % partitions]
        if sum(len(other.data) for other in share[-1]) + len(block.data) > PART_BYTES:
            share.append([])
        share[-1].append(block)
    return [
        [(None, msgpack.encode(Batch(blocks, progress if blocks is share[-1] else {}))) for blocks in share]
        for share in shares
    ]
