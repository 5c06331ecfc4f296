"""The rescorer's table: the latest evidence of each unit."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from streamnem.core.evidence import Evidence, Sources
from streamnem.tables.encoding import unpack
from streamnem.tables.store import Store, Writes

READINGS = b"e/"  # + unit key -> Evidence
EXAMPLES = b"x/"  # + unit key -> Sources


class Report(Struct, frozen=True, array_like=True):
    """What a site miner tells the rescorer about one unit. Empty `evidence` retracts the unit.

    `key` begins with the unit's bucket, in two bytes. `mark` tells this report from the unit's others.
    """

    key: bytes
    mark: bytes = b""
    evidence: bytes = b""
    pages: bytes = b""


class EvidenceTable:
    def __init__(self, store: Store) -> None:
        self._store = store

    def __iter__(self) -> Iterator[tuple[bytes, Evidence]]:
        for key, value in self._store.scan(READINGS):
            yield key.removeprefix(READINGS), unpack(value, Evidence)

    def pages(self, key: bytes) -> Sources:
        stored = self._store.get(EXAMPLES + key)
        return unpack(stored, Sources) if stored else Sources()

    def stored(self, key: bytes) -> Report:
        """Return a unit's evidence and pages, both of one moment."""
        moment = self._store.snapshot()
        return Report(key, b"", moment.get(READINGS + key) or b"", moment.get(EXAMPLES + key) or b"")

    def put(self, reports: Iterable[Report]) -> None:
        self._store.write(evidence_writes(reports))


def evidence_writes(reports: Iterable[Report]) -> Writes:
    return {
        table + report.key: value or None
        for report in reports
        for table, value in ((READINGS, report.evidence), (EXAMPLES, report.pages))
    }
