"""Two changes to the fetcher of aiokafka 0.14.0, which is pinned, for Faust's consumer and for ours."""

import asyncio
from collections.abc import Iterator
from typing import Any, Protocol

from aiokafka.consumer import fetcher

_fetch = fetcher.Fetcher._proc_fetch_request


class BareRecord(Protocol):
    """A record as aiokafka parses it. Copying it into a `ConsumerRecord` would triple the cost of a fetch."""

    offset: int
    timestamp: int | None
    value: bytes | None


def bare_records(value: bytes) -> bytes:
    """A consumer with this as its `value_deserializer` returns `BareRecord`s."""
    return value


class _PartitionRecords(fetcher.PartitionRecords):  # type: ignore[misc]
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        if self._value_deserializer is bare_records:
            self._consumer_record = lambda _, record: record

    def __iter__(self) -> Iterator[Any]:
        return iter(self._records_iterator or ())


async def _fetch_or_return(*arguments: object) -> bool:
    """A fetch that is cancelled while it rests after a failure must return, as its callers expect.

    Otherwise stopping a consumer fails while a broker is away, and takes Faust a minute.
    """
    try:
        return bool(await _fetch(*arguments))
    except asyncio.CancelledError:
        return False


def mend_fetcher() -> None:
    fetcher.Fetcher._proc_fetch_request = _fetch_or_return
    fetcher.PartitionRecords = _PartitionRecords
