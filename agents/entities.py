"""The entities topic: a compacted copy of the result for other consumers."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from itertools import islice

from msgspec import DecodeError, Struct, field, json

from streamnem.agents.cluster import Cluster
from streamnem.core.names import name_key
from streamnem.core.results import Row
from streamnem.tables.results import Results
from streamnem.tables.worker_pieces import Record

RECORDS_AT_ONCE = 2000


class Entry(Struct, frozen=True, gc=False):
    label: str = field(name="class")
    name: str
    score: float
    change: str


async def entity_records(
    cluster: Cluster, topic: str, current: Results, shown: Results | None
) -> AsyncIterator[list[Record]]:
    """Yield what turns the topic into `current`. If it is not known to hold `shown`, it is read first."""
    records = _changes(current, shown) if shown else _repairs(current, await _scores(cluster, topic))
    while some := await asyncio.to_thread(list, islice(records, RECORDS_AT_ONCE)):
        yield some


def _changes(current: Results, shown: Results) -> Iterator[Record]:
    for changes in current.changes(shown):
        for row in changes.of_class.rows(changes.ranks):
            yield _key(row), None if changes.kind == "withdrawn" else _value(row, changes.kind)


def _repairs(current: Results, scores: dict[bytes, float]) -> Iterator[Record]:
    for row in current.rows():
        if (score := scores.pop(_key(row), None)) != row.score:
            yield _key(row), _value(row, "added" if score is None else "changed")
    yield from ((key, None) for key in scores)


async def _scores(cluster: Cluster, topic: str) -> dict[bytes, float]:
    scores: dict[bytes, float] = {}
    async for records in cluster.read(topic):
        for record in records:
            scores.pop(record.key, None)
            with suppress(DecodeError):
                scores[record.key] = json.decode(record.value or b"", type=Entry).score
    return scores


def _key(row: Row) -> bytes:
    return f"{row.label}\t{name_key(row.name)}".encode()


def _value(row: Row, change: str) -> bytes:
    return json.encode(Entry(row.label, row.name, row.score, change))
