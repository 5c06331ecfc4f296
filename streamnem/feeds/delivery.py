"""Delivering a crawler's pages: in batches, with retries, and into a file when all else fails."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Protocol

BATCH_BYTES = 500_000  # Half of what a Kafka broker takes by default.
LINGER_SECONDS = 1.0
MAX_WAITING = 200_000
FIRST_PAUSE_SECONDS = 0.25
LONGEST_PAUSE_SECONDS = 10.0

logger = logging.getLogger(__name__)


class NotDelivered(Exception):
    """Why a batch was not taken. `retry_after` is in seconds, and `None` if trying again cannot help."""

    def __init__(self, reason: str, retry_after: float | None = 0) -> None:
        super().__init__(reason)
        self.retry_after = retry_after


class Destination(Protocol):
    async def send(self, lines: bytes) -> None:
        """Return once the JSON lines are durable, or raise `NotDelivered`."""

    async def close(self) -> None: ...


class Delivery:
    """Every line given to `add` reaches the destination or the file `undelivered`.

    Lines carry their versions, so one that arrives twice does no harm. `count` is told of each outcome.
    """

    def __init__(
        self,
        destination: Destination,
        retry_seconds: float,
        undelivered: Path,
        count: Callable[[str, int], object],
    ) -> None:
        self._destination, self._retry_seconds = destination, retry_seconds
        self._undelivered, self._count = undelivered, count
        self._waiting: deque[bytes] = deque()
        self._closing = asyncio.Event()
        self._task = asyncio.create_task(self._run())

    def add(self, line: bytes) -> None:
        self._waiting.append(line)
        if len(self._waiting) > MAX_WAITING:
            self._set_aside([], f"more than {MAX_WAITING:,} pages are waiting")

    async def close(self) -> None:
        """Return once nothing is waiting."""
        self._closing.set()
        try:
            await self._task
        finally:
            await self._destination.close()

    async def _run(self) -> None:
        batch: list[bytes] = []
        try:
            while self._waiting or not self._closing.is_set():
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._closing.wait(), LINGER_SECONDS)
                while batch := self._next_batch():
                    await self._deliver(batch)
        finally:
            self._set_aside(batch, "the crawl was stopped")

    def _next_batch(self) -> list[bytes]:
        batch, size = [], 0
        while self._waiting and size < BATCH_BYTES:
            batch.append(self._waiting.popleft())
            size += len(batch[-1])
        return batch

    async def _deliver(self, batch: list[bytes]) -> None:
        deadline, pause = time.monotonic() + self._retry_seconds, FIRST_PAUSE_SECONDS
        while True:
            try:
                await self._destination.send(b"".join(batch))
            except NotDelivered as failure:
                left = deadline - time.monotonic()
                if failure.retry_after is None or left <= 0:
                    return self._set_aside(batch, str(failure))
                logger.warning("Pages were not delivered (%s). Trying again.", failure)
                self._count("retries", 1)
                await asyncio.sleep(min(max(pause, failure.retry_after), left))
                pause = min(2 * pause, LONGEST_PAUSE_SECONDS)
            else:
                self._count("delivered", len(batch))
                return None

    def _set_aside(self, batch: list[bytes], reason: str) -> None:
        """Write the batch and all behind it, which would only wait as long again, to the file."""
        if not (lines := [*batch, *self._waiting]):
            return
        self._waiting.clear()
        self._count("undelivered", len(lines))
        try:
            with self._undelivered.open("ab") as file:
                file.write(b"".join(lines))
            fate = f"They are in {self._undelivered}; give that file to streamnem mine or ingest, or POST it"
        except OSError as error:
            fate = f"They are lost, since {self._undelivered} cannot be written: {error.strerror}"
        logger.error("%d pages could not be delivered (%s). %s.", len(lines), reason, fate)
