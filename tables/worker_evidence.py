"""The evidence table as a worker holds it: with each unit's mark, to check it against its miner."""

from collections.abc import Mapping
from functools import reduce
from operator import xor

from xxhash import xxh3_64_intdigest

from streamnem.tables.blocks import BUCKETS
from streamnem.tables.encoding import number
from streamnem.tables.evidence import Report
from streamnem.tables.state import State

MARKS = b"w/m/"  # + unit key -> the mark of the report that is stored
UNKNOWN = b"?"


def checksum(marks: Mapping[bytes, bytes]) -> int:
    """Return a hash of units and their marks, in any order."""
    return reduce(xor, (xxh3_64_intdigest(key + mark) for key, mark in marks.items()), 0)


class MarkedEvidence:
    """`checksums` has that of each partition's marks, and `changes` counts the reports that changed any."""

    def __init__(self, state: State, partitions: int) -> None:
        self._state, self._partitions = state, partitions
        self.checksums = [checksum(self.marks(partition)) for partition in range(partitions)]
        self.changes = 0

    def marks(self, partition: int) -> dict[bytes, bytes]:
        return {
            key.removeprefix(MARKS): mark
            for bucket in range(partition, BUCKETS, self._partitions)
            for key, mark in self._state.store.scan(MARKS + number(bucket, 2))
        }

    def put(self, report: Report) -> None:
        if report.mark != (self._state.store.get(MARKS + report.key) or b""):
            self._mark(report.key, UNKNOWN)  # If the process dies now, the unit is asked for again.
            self._state.evidence.put([report])
            self._mark(report.key, report.mark)
            self.changes += 1

    def _mark(self, key: bytes, mark: bytes) -> None:
        before = self._state.store.get(MARKS + key)
        self._state.store.write({MARKS + key: mark or None})
        for one in filter(None, (before, mark)):
            self.checksums[int.from_bytes(key[:2]) % self._partitions] ^= checksum({key: one})
