"""From messages of the pages topic to batches for the site miners."""

from collections.abc import Iterator, Sequence

from aiokafka import ConsumerRecord
from msgspec import json, msgpack

from streamnem.core.pages import Page
from streamnem.feeds import Reject, Rejects, read_messages
from streamnem.tables.blocks import Block, pack_pages
from streamnem.tables.parts import PART_BYTES
from streamnem.tables.worker_pieces import Record
from streamnem.tables.worker_sites import Batch, Progress

EMPTY = "empty message"


def read_pages(
    records: Sequence[ConsumerRecord], before: Progress
) -> tuple[list[Page], list[Record], Progress]:
    """Return the pages of one partition's next records, records for the rejected topic, and the new progress.

    A message's time is its timestamp, or just after the message before it if that is later. It takes up a
    nanosecond a byte, which leaves room for its records. So versions depend only on what the topic holds.
    """
    clock, messages = before.clock, []
    for record in records:
        data, entered = record.value or b"", record.timestamp * 1_000_000
        entered = entered if entered > clock else clock
        messages.append((data, entered))
        clock = entered + len(data)
    tally = Rejects()
    pages = read_messages(messages, tally)
    suspect = tally.total or not all(data for data, _ in messages)
    rejected = (
        [r for pair in zip(records, messages, strict=True) for r in _rejected(*pair)] if suspect else []
    )
    return pages, rejected, Progress(records[-1].offset + 1, before.received + len(pages), clock)


def batches(pages: list[Page], progress: dict[int, Progress], partitions: int) -> list[list[Record]]:
    """Return the records for each site miner. Every one hears of the progress, with its last record."""
    shares: list[list[list[Block]]] = [[[]] for _ in range(partitions)]
    for block in _small_blocks(pages):
        share = shares[block.bucket % partitions]
        if sum(len(other.data) for other in share[-1]) + len(block.data) > PART_BYTES:
            share.append([])
        share[-1].append(block)
    return [
        [(None, msgpack.encode(Batch(blocks, progress if blocks is share[-1] else {}))) for blocks in share]
        for share in shares
    ]


def _small_blocks(pages: list[Page]) -> Iterator[Block]:
    for block in pack_pages(pages):
        if len(block.data) <= PART_BYTES:
            yield block
        else:
            own = block.pages()
            yield from _small_blocks(own[: len(own) // 2])
            yield from _small_blocks(own[len(own) // 2 :])


def _rejected(record: ConsumerRecord, message: tuple[bytes, int]) -> list[Record]:
    """Read one message again, to say where its bad records are. The key lets readers skip a repeat."""
    source = f"{record.topic}/{record.partition}/{record.offset}"
    found = [] if message[0] else [Reject(EMPTY, source, 1, "")]
    read_messages([message], Rejects(found.append), source)
    return [(b"%d/%d/%d" % (record.partition, record.offset, n), json.encode(r)) for n, r in enumerate(found)]
