"""The live miner in one process: it stores pages, matches them at once, and rescores on a timer."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from typing import TypeVar

from streamnem.core.feedback import Edit
from streamnem.core.mapper import Mapper
from streamnem.core.pages import Page
from streamnem.core.sites.live import LiveMatcher
from streamnem.drivers.background import Background
from streamnem.drivers.service import Activity, Behind, Listeners
from streamnem.drivers.settling import RECEIVED, pages_received, settle
from streamnem.errors import StreamnemError
from streamnem.feeds.rejects import Reject
from streamnem.tables.blocks import pack_pages
from streamnem.tables.encoding import number
from streamnem.tables.provisional import Provisional
from streamnem.tables.state import State

T = TypeVar("T")

RESCORE_SECONDS = 2.0
MAX_LAG = 2_000_000  # Pages that no rescoring has covered. Senders are refused beyond it.
MAX_WRITES_WAITING = 64
RETRY_SECONDS = 5.0

log = logging.getLogger(__name__)


class LiveMiner:
    """A `Service`. One thread writes pages and edits, another rescores, and `processes` do its heavy work."""

    def __init__(
        self, state: State, processes: int = 0, interval: float = RESCORE_SECONDS, max_lag: int = MAX_LAG
    ) -> None:
        self.state, self.listeners = state, Listeners()
        self._interval, self._max_lag = interval, max_lag
        self._background = Background(processes) if processes else None
        self._writer = ThreadPoolExecutor(1, "writer")
        self._rescorer = ThreadPoolExecutor(1, "rescorer")
        self._received = pages_received(state)
        self._covered = state.generations.current().manifest.covers.get(0, 0)
        # Each write is a change. The first stands for whatever an earlier run left unfinished.
        self._changes, self._settled_changes = 1, 0
        self._writes_waiting, self._problem, self._storing = 0, "", True
        self._changed, self._urgent, self._rescored = asyncio.Event(), asyncio.Event(), asyncio.Condition()
        self._totals = state.sites.totals()
        self._matcher = self._new_matcher()

    async def add_pages(self, pages: list[Page], rejects: list[Reject]) -> None:
        if self._lag >= self._max_lag or self._writes_waiting >= MAX_WRITES_WAITING:
            raise Behind(
                f"The miner is {self._lag:,} pages behind, and stored none of these. Send them again soon."
            )
        await asyncio.shield(self._add_pages(pages, rejects))

    async def add_edits(self, edits: list[Edit]) -> None:
        await asyncio.shield(self._add_edits(edits))

    async def activity(self) -> Activity:
        return Activity(
            pages=self._totals.pages,
            sites=self._totals.sites,
            url_patterns=self._totals.url_patterns,
            received=self._received,
            rejected=self.state.rejects.counts(),
            lag=self._lag,
            settled=self._settled_changes == self._changes,
            ready=self._storing,
            problem=self._problem,
        )

    async def wait_settled(self) -> None:
        wanted = self._changes
        if self._settled_changes < wanted:
            self._urgent.set()
        async with self._rescored:
            await self._rescored.wait_for(lambda: self._settled_changes >= wanted)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Rescore for as long as the block runs. After it, no thread uses the state."""
        task = asyncio.create_task(self._keep_rescoring())
        try:
            yield
        finally:
            task.cancel()
            await asyncio.wait([task])
            if self._background:
                self._background.stop()
                self._rescorer.submit(self._background.close)
            self._rescorer.shutdown()
            self._writer.shutdown()

    async def _keep_rescoring(self) -> None:
        while True:
            start = time.monotonic()
            self._changed.clear()
            self._urgent.clear()
            await self._try_rescoring()
            # Resting as long as the rescoring took leaves half of the machine to senders and readers.
            with suppress(TimeoutError):
                async with asyncio.timeout(max(self._interval, time.monotonic() - start)):
                    await self._urgent.wait()
            if self._settled_changes == self._changes:
                await self._changed.wait()

    @property
    def _lag(self) -> int:
        return self._received - self._covered

    async def _add_pages(self, pages: list[Page], rejects: list[Reject]) -> None:
        found = await self._write(self._store_pages, pages, rejects)
        if pages:
            self._note_change(urgent=self._lag >= self._max_lag / 2)
        for listener in list(self.listeners.provisional) if found else ():
            listener(found)

    async def _add_edits(self, edits: list[Edit]) -> None:
        await self._write(self._store_edits, edits)
        self._note_change(urgent=True)

    def _note_change(self, urgent: bool) -> None:
        self._changes += 1
        self._changed.set()
        if urgent:
            self._urgent.set()

    async def _write(self, function: Callable[..., T], *arguments: object) -> T:
        self._writes_waiting += 1
        try:
            done = await asyncio.get_running_loop().run_in_executor(self._writer, function, *arguments)
        except StreamnemError as error:
            self._storing, self._problem = False, str(error)
            self._note_change(urgent=False)  # A rescoring finds out when writes work again.
            raise
        else:
            self._storing = True
            return done
        finally:
            self._writes_waiting -= 1

    def _store_pages(self, pages: list[Page], rejects: list[Reject]) -> list[Provisional]:
        position, received = self._received, self._received + len(pages)
        self.state.sites.add(pack_pages(pages), {RECEIVED: number(received, 8)}, sync=True)
        self._received = received
        self.state.rejects.add(rejects)
        new = self.state.provisional.unknown(self._matcher.match(pages), self.state.generations.current())
        found = [Provisional(entity, 0, position) for entity in new]
        self.state.provisional.add(found)
        return found

    def _store_edits(self, edits: list[Edit]) -> None:
        self.state.feedback.append(edits)
        self._matcher = self._new_matcher()

    def _take_generation(self, covered: int) -> None:
        self._matcher = self._new_matcher()
        self.state.provisional.clear({0: covered})

    def _new_matcher(self) -> LiveMatcher:
        patterns = self.state.generations.current().patterns.values()
        return LiveMatcher(patterns, self.state.feedback.guidance())

    async def _try_rescoring(self) -> None:
        try:
            await self._rescore()
            self._problem = ""
        except Exception as error:
            self._problem = f"The last rescoring failed, and will be tried again: {error}"
            log.error(self._problem, exc_info=not isinstance(error, StreamnemError))
            await asyncio.sleep(RETRY_SECONDS)

    async def _rescore(self) -> None:
        changes, received, earlier = self._changes, self._received, self.state.generations.current()
        if await asyncio.get_running_loop().run_in_executor(self._rescorer, self._settle, received):
            for listener in list(self.listeners.generation):
                listener(self.state.generations.current(), earlier)
        await self._write(self._take_generation, received)
        self._settled_changes, self._covered = changes, received
        async with self._rescored:
            self._rescored.notify_all()

    def _settle(self, received: int) -> bool:
        mapper: Mapper = self._background or map
        closed = settle(self.state, mapper, rescorer=self._background, covers={0: received})
        self._totals = self.state.sites.totals()
        return closed
