"""The site tables as a worker holds them: by partition, each with how far it has read."""

from collections.abc import Iterable, Mapping

from msgspec import Struct, msgpack

from streamnem.tables.blocks import BUCKETS, Block
from streamnem.tables.encoding import number
from streamnem.tables.sites import REPORTED
from streamnem.tables.state import State

LEDGERS = b"w/s/"  # + partition -> Ledger


class Progress(Struct, frozen=True, array_like=True):
    """How far one partition of the pages topic has been routed.

    `received` counts the pages before `offset`, and `clock` is the lowest version not yet given out.
    About `waiting` pages lay beyond it.
    """

    offset: int = 0
    received: int = 0
    clock: int = 0
    waiting: int = 0


class Batch(Struct, frozen=True, array_like=True):
    """From a router to a site miner. With it, the miner has all its pages up to `progress`."""

    blocks: list[Block]
    progress: dict[int, Progress]


class Ledger(Struct, frozen=True):
    """The next offset to read from the batches and from their changelog, and what has come in."""

    position: int = 0
    logged: int = 0
    progress: dict[int, Progress] = {}


class PartitionedSites:
    def __init__(self, state: State, partitions: int) -> None:
        self._state, self._partitions = state, partitions
        self._ledgers = {
            int.from_bytes(key.removeprefix(LEDGERS)): msgpack.decode(value, type=Ledger)
            for key, value in state.store.scan(LEDGERS)
        }

    def held(self) -> set[int]:
        return set(self._ledgers)

    def ledger(self, partition: int) -> Ledger:
        return self._ledgers.get(partition) or Ledger()

    def buckets(self, partitions: Iterable[int]) -> list[int]:
        return [bucket for partition in partitions for bucket in range(partition, BUCKETS, self._partitions)]

    def fold(self, partition: int, batch: Batch, position: int, logged: int) -> None:
        """Store a batch in one write with its two offsets. Doing it twice is harmless."""
        before = self.ledger(partition)
        new = position == before.position
        ledger = Ledger(
            before.position + new,
            # A former owner may have logged something in between, which the next recovery must read.
            before.logged + (logged == before.logged),
            _furthest(before.progress, batch.progress) if new else before.progress,
        )
        self._state.sites.add(
            batch.blocks if new else [], {LEDGERS + number(partition): msgpack.encode(ledger)}
        )
        self._ledgers[partition] = ledger

    def reported(self, partition: int) -> dict[bytes, bytes]:
        """Return the marks of the units that the rescorer is thought to have."""
        return {
            key.removeprefix(REPORTED): mark
            for bucket in self.buckets([partition])
            for key, mark in self._state.store.scan(REPORTED + number(bucket, 2))
        }

    def correct(self, partition: int, marks: Mapping[bytes, bytes]) -> None:
        """Take note of what the rescorer really has, so that the difference is owed."""
        writes = dict.fromkeys(self.reported(partition)) | dict(marks)
        self._state.store.write({REPORTED + key: mark for key, mark in writes.items()})

    def drop(self, partition: int) -> None:
        self._state.sites.drop(self.buckets([partition]), {LEDGERS + number(partition): None})
        self._ledgers.pop(partition, None)


def _furthest(one: Mapping[int, Progress], other: Mapping[int, Progress]) -> dict[int, Progress]:
    return {**one, **{p: new for p, new in other.items() if p not in one or new.offset >= one[p].offset}}
