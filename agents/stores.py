"""Faust tables whose store is the worker's state, so that a recovery fills the same tables as `mine`."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import faust
from faust.stores.base import Store
from faust.types import TP, EventT, Message, StoreT
from msgspec import msgpack

from streamnem.agents.session import Reconnect
from streamnem.tables.evidence import Report
from streamnem.tables.state import State
from streamnem.tables.worker_evidence import MarkedEvidence
from streamnem.tables.worker_offsets import Offsets
from streamnem.tables.worker_pieces import Assembler, name_of
from streamnem.tables.worker_sites import Batch, PartitionedSites


class Changelog:
    """One table's side of Faust's recovery. Of the `assigned` partitions, the `owned` are recovered."""

    def __init__(self) -> None:
        self.assigned: set[int] = set()
        self.owned: set[int] = set()
        self.applied = 0

    @abstractmethod
    def next_offset(self, partition: int) -> int: ...

    @abstractmethod
    def apply(self, message: Message) -> None: ...


class SitesChangelog(Changelog):
    """Each record is a batch, with its offset on the batches topic as the key."""

    def __init__(self, state: State, partitions: int) -> None:
        super().__init__()
        self.table = PartitionedSites(state, partitions)

    def next_offset(self, partition: int) -> int:
        return self.table.ledger(partition).logged

    def apply(self, message: Message) -> None:
        if message.offset > (expected := self.next_offset(message.partition)):
            raise Reconnect(
                f"{message.topic}/{message.partition} lacks records {expected:,} to {message.offset:,}. "
                "If they were deleted, mine the pages again with `streamnem replay`."
            )
        batch = msgpack.decode(message.value or b"", type=Batch)
        self.table.fold(message.partition, batch, int.from_bytes(message.key or b""), message.offset)


class EvidenceChangelog(Changelog):
    """The site miners write it. Whatever fails to arrive shows in a checksum, and is asked for again."""

    def __init__(self, state: State, partitions: int) -> None:
        super().__init__()
        self.table = MarkedEvidence(state, partitions)
        self._offsets, self._assembler = Offsets(state), Assembler()

    def next_offset(self, partition: int) -> int:
        return self._offsets["evidence"]

    def apply(self, message: Message) -> None:
        key = message.key or b""
        if (
            report := self._assembler.add(key, message.value, Report)
            if message.value
            else Report(name_of(key))
        ):
            self.table.put(report)
        self._offsets["evidence"] = message.offset + 1


class StateTable(faust.Table):  # type: ignore[type-arg]
    """Takes its `Changelog` in `options`."""

    def _new_store(self) -> StoreT[bytes, bytes]:
        return StateStore("rocksdb://", self.app, self, loop=self.loop, options=self.options)


class StateStore(Store[bytes, bytes]):
    """Faust only recovers this store. Its keys are read and written through `streamnem.tables`."""

    @property
    def changelog(self) -> Changelog:
        changelog: Changelog = (self.options or {})["changelog"]
        return changelog

    def persisted_offset(self, tp: TP) -> int | None:
        return offset - 1 if (offset := self.changelog.next_offset(tp.partition)) else None

    def apply_changelog_batch(
        self, batch: Iterable[EventT[bytes]], to_key: Callable[[Any], bytes], to_value: Callable[[Any], bytes]
    ) -> None:
        try:
            for event in batch:
                if event.message.topic == self.table.changelog_topic.get_topic_name():
                    self.changelog.apply(event.message)
                    self.changelog.applied += 1
        except Exception as error:
            self.app._crash(error)  # Faust would log a warning and go on.
            raise

    async def on_rebalance(
        self, assigned: set[TP], revoked: set[TP], newly_assigned: set[TP], generation_id: int = 0
    ) -> None:
        topic = self.table.changelog_topic.get_topic_name()
        self.changelog.assigned = {tp.partition for tp in assigned if tp.topic == topic}
        self.changelog.owned = set()

    async def on_recovery_completed(self, active_tps: set[TP], standby_tps: set[TP]) -> None:
        self.changelog.owned = {tp.partition for tp in active_tps}

    def _by_key(self, *arguments: Any, **options: Any) -> Any:
        raise TypeError("This table has no keys of its own. Use streamnem.tables.")

    __getitem__ = __setitem__ = __delitem__ = reset_state = backup_partition = restore_backup = _by_key

    def __iter__(self) -> Iterator[bytes]:
        return iter(())

    def __len__(self) -> int:
        return 0
