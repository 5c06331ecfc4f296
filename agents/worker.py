"""A worker: answers queries from its tables at all times, and reconnects whenever its agents fail."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress

from streamnem.agents.app import Agents
from streamnem.agents.charter import Charter, write_log
from streamnem.agents.cluster import KAFKA_FAILURES, REQUEST_SECONDS, connected, explain
from streamnem.agents.connection import Connection
from streamnem.agents.intake import send_pages, send_rejects
from streamnem.agents.pacing import HURRY
from streamnem.agents.replica import Replica
from streamnem.agents.session import RETRY_SECONDS, Options, Pool, Session
from streamnem.agents.topics import Topics
from streamnem.core.feedback import Edit
from streamnem.core.pages import Page
from streamnem.drivers.service import Activity, Behind
from streamnem.errors import StreamnemError
from streamnem.feeds import Reject
from streamnem.tables.state import State
from streamnem.tables.worker_sites import Progress

STATUS_SECONDS = 3.0

log = logging.getLogger(__name__)


class Worker:
    """A `Service`."""

    def __init__(
        self, state: State, connection: Connection, topics: Topics, charter: Charter, options: Options
    ) -> None:
        self._connection, self._topics, self._charter, self._options = connection, topics, charter, options
        self._replica = Replica(state, topics)
        self.state, self.listeners = state, self._replica.listeners
        self._mining, self._scoring = Pool(options.processes), Pool(1)
        self._session: Session | None = None
        self._agents: Agents | None = None
        self._ends: dict[int, int] = {}
        self._stopping, self._failure = False, ""

    async def run(self) -> None:
        """Work until stopped. All that a failure interrupts is still due afterwards."""
        while not self._stopping:
            try:
                await self._work()
            except (Exception, asyncio.CancelledError) as error:  # Closing a client can raise either.
                if self._stopping:
                    return
                self._report(error)
            finally:
                self._session = self._agents = None
            await asyncio.sleep(RETRY_SECONDS)

    async def stop(self, running: asyncio.Task[None]) -> None:
        """End the task that runs this worker, which leaves its groups."""
        self._stopping = True
        running.cancel()
        await asyncio.wait([running])
        self._mining.kill()
        self._scoring.kill()

    async def add_pages(self, pages: list[Page], rejects: list[Reject]) -> None:
        async with self._kafka(REQUEST_SECONDS) as session:
            await send_pages(session.cluster, self._charter.pages, pages)
            await send_rejects(session.cluster, self._topics, rejects)

    async def add_edits(self, edits: list[Edit]) -> None:
        async with self._kafka(REQUEST_SECONDS) as session:
            await write_log(session.cluster, self._topics, edits)
            await self._replica.catch_up(session.cluster, self._topics.feedback)

    async def activity(self) -> Activity:
        ready = self._agents is not None and self._agents.is_ready
        self._failure = "" if ready else self._failure
        try:
            self._ends, problem = await self._input_ends(), ""
        except Behind as error:
            problem = str(error)
        standings, stored = self._replica.board.standings.values(), self._stored(self._ends)
        totals = [standing.intake.totals for standing in standings]
        problems = {problem or self._failure, *(standing.problem for standing in standings)}
        return Activity(
            pages=sum(own.pages for own in totals),
            sites=sum(own.sites for own in totals),
            url_patterns=sum(own.url_patterns for own in totals),
            received=sum(progress.received for progress in stored.values()),
            rejected=self.state.rejects.counts(),
            lag=self._lag(self._ends),
            settled=not problem and self._covers(self._ends),
            ready=ready and not problem,
            workers=len({standing.worker for standing in standings}) or 1,
            problem=" ".join(sorted(problems)).strip(),
        )

    async def wait_settled(self) -> None:
        ends, hurried, board = None, None, self._replica.board
        while True:
            with suppress(Behind):
                ends = ends or await self._input_ends()
                async with self._kafka(REQUEST_SECONDS) as session:
                    if self._covers(ends):
                        return await self._replica.catch_up(session.cluster, self._topics.rejected)
                    if board.is_between_cycles() and hurried is not board.settled and not self._lag(ends):
                        hurried = board.settled
                        await session.cluster.send(self._topics.ticks, [(None, HURRY)])
            await self._replica.changed()

    async def _work(self) -> None:
        async with connected(self._connection) as cluster, asyncio.TaskGroup() as tasks:
            self._session = session = Session(
                cluster, self._topics, self._charter, self._replica, self._options
            )
            tasks.create_task(self._replica.follow(cluster))
            await self._replica.catch_up(cluster, self._topics.feedback, self._topics.board)
            self._agents = Agents(session, self._mining, self._scoring)
            await self._agents.run()

    def _report(self, error: BaseException) -> None:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        self._failure = explain(error, self._connection) if isinstance(error, KAFKA_FAILURES) else str(error)
        expected = isinstance(error, (StreamnemError, *KAFKA_FAILURES))
        log.error(f"Connecting again. {self._failure}", exc_info=None if expected else error)

    async def _input_ends(self) -> dict[int, int]:
        """Return where the pages topic ends, having taken in the feedback that other workers were given."""
        async with self._kafka(STATUS_SECONDS) as session:
            await self._replica.catch_up(session.cluster, self._topics.feedback)
            stored = self._stored(self._replica.board.settled.covers)
            ends = await session.cluster.ends(self._charter.pages)
        if any(progress.offset > ends.get(partition, 0) for partition, progress in stored.items()):
            raise Behind(
                f"{self._charter.pages} is shorter than what was read from it, so it was replaced. "
                "Mine it under a new name with `streamnem replay`."
            )
        return ends

    def _stored(self, partitions: Iterable[int]) -> dict[int, Progress]:
        return {p: self._replica.board.stored(p, self._charter.partitions) for p in partitions}

    def _lag(self, ends: dict[int, int]) -> int:
        stored, start = self._stored(ends), self._charter.start
        return sum(max(end - max(stored[p].offset, start.get(p, 0)), 0) for p, end in ends.items())

    def _covers(self, ends: dict[int, int]) -> bool:
        covers = self._replica.board.settled.covers
        return self._replica.shows_settled() and all(covers.get(p, 0) >= end for p, end in ends.items())

    @asynccontextmanager
    async def _kafka(self, seconds: float) -> AsyncIterator[Session]:
        try:
            async with asyncio.timeout(seconds):
                while not self._session:
                    await self._replica.changed(0.05)
                yield self._session
        except KAFKA_FAILURES as error:
            raise Behind(explain(error, self._connection)) from error
