"""What the parts of a worker share while it is connected."""

import asyncio
import logging
import multiprocessing
from collections.abc import Awaitable, Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, field
from typing import Any, TypeVar

from streamnem.agents.board import Notice, records_of
from streamnem.agents.charter import Charter
from streamnem.agents.cluster import KAFKA_FAILURES, Cluster, explain
from streamnem.agents.replica import Replica
from streamnem.agents.topics import Topics
from streamnem.drivers.processes import Processes
from streamnem.errors import StreamnemError

T = TypeVar("T")

RETRY_SECONDS = 2.0

log = logging.getLogger(__name__)


class Reconnect(StreamnemError):
    """Trying again will not help. The worker must connect afresh, and recover its tables."""


@dataclass(frozen=True)
class Options:
    """`interval` is the least rest between cycles while pages keep coming. Times are in seconds."""

    interval: float = 10.0
    session_timeout: float = 15.0
    processes: int = 1


class Pool:
    """A mapper whose processes start when they are first needed, and again after one was killed."""

    def __init__(self, count: int) -> None:
        self._count, self._thread = count, ThreadPoolExecutor(1)
        self._processes: Processes | None = None

    async def step(self, work: Callable[[], T]) -> T:
        """Run `work` in the pool's one thread, where it cannot overlap a step of a failed session."""
        return await asyncio.get_running_loop().run_in_executor(self._thread, work)

    def kill(self) -> None:
        """What the processes are doing stays due."""
        self._thread.shutdown(wait=False, cancel_futures=True)
        if self._processes:
            with self._processes as processes:  # Leaving it waits for the executor's thread.
                processes.kill()

    def __call__(self, function: Callable[[Any], T], jobs: Iterable[Any], /) -> Iterator[T]:
        self._processes = self._processes or Processes(self._count, multiprocessing.get_context("spawn"))
        try:
            yield from self._processes(function, jobs)
        except StreamnemError as error:
            if isinstance(error.__cause__, BrokenProcessPool):
                self._processes = None
                raise StreamnemError("a mining process was killed, most likely for want of memory") from error
            raise


@dataclass
class Session:
    """`problems` has what each part of this worker is failing at now."""

    cluster: Cluster
    topics: Topics
    charter: Charter
    replica: Replica
    options: Options
    problems: dict[str, str] = field(default_factory=dict)

    async def post(self, *notices: Notice) -> None:
        await self.cluster.send(self.topics.board, records_of(notices))

    async def trim(self, topic: str, offsets: dict[int, int]) -> None:
        """Free the space before these offsets. Mining can go on without it."""
        try:
            await self.cluster.trim(topic, offsets)
        except KAFKA_FAILURES as error:
            log.warning(f"Old records of {topic} stay for now. {explain(error, self.cluster.connection)}")

    async def attempt(self, part: str, work: Callable[[], Awaitable[object]]) -> None:
        """Do some work that stays due if it fails. A failure is logged and shown, and followed by a rest."""
        try:
            await work()
            self.problems.pop(part, None)
        except (*KAFKA_FAILURES, Reconnect):
            raise
        except Exception as error:
            self.problems[part] = f"The {part} failed, and will try again: {error or type(error).__name__}"
            log.error(self.problems[part], exc_info=not isinstance(error, StreamnemError))
            await asyncio.sleep(RETRY_SECONDS)
