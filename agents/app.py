"""The Faust app: its tables, agents and timers. Faust shares out the partitions and recovers the tables."""

import asyncio
import faulthandler
import logging
import time
from contextlib import suppress
from functools import partial
from typing import Any

import faust
from aiokafka.errors import IllegalStateError
from faust.types import StreamT, TopicT

from streamnem.agents.cluster import REQUEST_SECONDS
from streamnem.agents.connection import Connection
from streamnem.agents.inbox import Inbox
from streamnem.agents.pacing import TICK
from streamnem.agents.rescorer import Rescorer
from streamnem.agents.router import Router
from streamnem.agents.session import Pool, Reconnect, Session
from streamnem.agents.site_miner import SiteMiner
from streamnem.agents.stores import Changelog, EvidenceChangelog, SitesChangelog, StateTable

TICK_SECONDS = 0.25
TRIM_SECONDS = 60.0
STUCK_SECONDS = 120.0
STOP_SECONDS = 90.0
NEVER = 1e9

log = logging.getLogger(__name__)


class Agents:
    """One worker's share of the app, from connecting until a failure or the end."""

    def __init__(self, session: Session, mining: Pool, scoring: Pool) -> None:
        self._session, state, partitions = session, session.replica.state, session.charter.partitions
        self.sites, self.evidence = SitesChangelog(state, partitions), EvidenceChangelog(state, partitions)
        self.inbox, self.miner = Inbox(session, self.sites), SiteMiner(session, self.sites, mining)
        self.rescorer = Rescorer(session, self.evidence, scoring)
        self.app = _new_app(session)
        self._declare()

    @property
    def is_ready(self) -> bool:
        return self.app.rebalancing_count > 0 and not self.app.rebalancing

    async def run(self) -> None:
        router = Router(self._session)
        try:
            async with asyncio.TaskGroup() as tasks:
                for work in (self.app.start, self._supervise, router.run, self.miner.run, self.rescorer.run):
                    tasks.create_task(work())
        finally:
            # Faust blocks the loop until its thread has ended. If that hangs, only a new process helps.
            faulthandler.dump_traceback_later(STOP_SECONDS, exit=True)
            await self.app.stop()
            faulthandler.cancel_dump_traceback_later()

    def _declare(self) -> None:
        app, session, topics = self.app, self._session, self._session.topics
        self._table("sites", topics.sites, self.sites, recovery_buffer_size=16)
        # With a buffer of one, Faust goes on applying a changelog after the recovery.
        self._table("evidence", topics.evidence, self.evidence, recovery_buffer_size=1)
        ticks = self._topic(topics.ticks)

        @app.agent(self._topic(topics.batches))
        async def site_miner(batches: StreamT[bytes]) -> None:
            async for event in batches.events():
                try:
                    await session.attempt("inbox", partial(self.inbox.take, event.message))
                except Exception as error:  # Faust would restart the agent and say nothing.
                    await app.crash(error)

        @app.agent(ticks)
        async def rescorer(stream: StreamT[bytes]) -> None:
            async for kind in stream:
                self.rescorer.tick(kind)

        async def tick() -> None:
            await self.miner.post_standings()
            if not app.rebalancing:
                with suppress(IllegalStateError, AssertionError):  # A rebalance has just begun.
                    await self.inbox.rewind(app.consumer)
            if not self.evidence.assigned:
                session.problems.pop("rescorer", None)
            elif self.evidence.owned and self.rescorer.has_work():
                await ticks.send(value=TICK)

        app.timer(TICK_SECONDS)(tick)
        app.timer(TRIM_SECONDS)(self.inbox.trim)
        app.on_rebalance_complete.connect(self._log_share)

    def _topic(self, name: str) -> TopicT:
        return self.app.topic(name, key_type=bytes, value_type=bytes, acks=False, allow_empty=True)

    def _table(self, name: str, topic: str, changelog: Changelog, recovery_buffer_size: int) -> None:
        self.app.Table(
            name,
            changelog_topic=self._topic(topic),
            recovery_buffer_size=recovery_buffer_size,
            options={"changelog": changelog},
        )

    async def _log_share(self, *arguments: Any, **options: Any) -> None:
        share = ", ".join(map(str, sorted(self.sites.assigned))) or "none"
        log.info(
            f"Partitions of this worker: {share}.{' It is the rescorer.' * bool(self.evidence.assigned)}"
        )

    async def _supervise(self) -> None:
        applied, moved_at = 0, time.monotonic()
        while not self.app.crashed:
            if self.is_ready or applied != self.sites.applied + self.evidence.applied:
                applied, moved_at = self.sites.applied + self.evidence.applied, time.monotonic()
            elif time.monotonic() - moved_at > STUCK_SECONDS + self._session.options.session_timeout:
                raise Reconnect("The workers' group does not come together.")
            await asyncio.sleep(0.5)
        reason = self.app.crash_reason
        raise reason if isinstance(reason, Exception) else Reconnect(f"Faust stopped: {reason!r}")


def _new_app(session: Session) -> faust.App:
    connection, timeout = session.cluster.connection, session.options.session_timeout
    return faust.App(
        session.topics.group,
        loop=asyncio.get_running_loop(),
        Table=StateTable,
        env_prefix="STREAMNEM_FAUST_",  # Or BROKER_URL and the like, meant for other programs, would win.
        datadir=session.replica.state.folder / "faust",
        broker=[f"kafka://{server}" for server in connection.servers],
        broker_credentials=_credentials(connection),
        broker_client_id="streamnem",
        broker_session_timeout=timeout,
        broker_heartbeat_interval=min(timeout / 4, 1.0),
        broker_rebalance_timeout=max(timeout, 20.0),
        broker_request_timeout=max(timeout, REQUEST_SECONDS) + 1,
        broker_commit_livelock_soft_timeout=NEVER,  # Nothing is committed, which Faust would take for a hang.
        stream_processing_timeout=NEVER,
        stream_buffer_maxsize=256,
        stream_wait_empty=False,
        table_standby_replicas=0,
        topic_allow_declare=False,
        topic_disable_leader=True,
        key_serializer="raw",
        value_serializer="raw",
        web_enabled=False,
    )


def _credentials(connection: Connection) -> Any:
    if connection.username:
        return faust.SASLCredentials(
            username=connection.username,
            password=connection.password,
            mechanism=connection.mechanism,
            ssl_context=connection.tls,
        )
    return faust.SSLCredentials(context=connection.tls) if connection.tls else None
