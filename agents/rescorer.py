"""The rescorer: runs on the worker that owns the ticks, and leads the site miners through each cycle.

It keeps nothing that the board and the evidence table do not have, so any worker can take over at any step.
"""

import asyncio
import logging
import time
from collections.abc import Iterable
from contextlib import suppress

from msgspec import msgpack, structs
from xxhash import xxh3_128_hexdigest

from streamnem.agents.board import Correction, Plan, Settled, Standing, new_id
from streamnem.agents.entities import entity_records
from streamnem.agents.pacing import HURRY, TICK, Pacing
from streamnem.agents.session import Pool, Reconnect, Session
from streamnem.agents.stores import EvidenceChangelog
from streamnem.core.rescoring.rescorer import seed_watch
from streamnem.drivers.scoring import Scored, Scoring, score_elsewhere
from streamnem.tables.parts import Manifest, Part

# Reports travel apart from the answer that sums them up. After so long a silence, some were lost.
SILENCE_SECONDS = 2.5
MAX_CORRECTIONS = 20
PARTS_AT_ONCE = 32  # Queries get a turn in between.

log = logging.getLogger(__name__)


class Superseded(Exception):
    """The feedback has changed, or another worker is the rescorer now."""


class Rescorer:
    def __init__(self, session: Session, evidence: EvidenceChangelog, pool: Pool) -> None:
        self._session, self._evidence, self._pool = session, evidence, pool
        self._cluster, self._topics, self._replica = session.cluster, session.topics, session.replica
        self._board, self._generations = self._replica.board, self._replica.state.generations
        self._pacing, self._ticked = Pacing(session.options.interval), asyncio.Event()

    def tick(self, kind: bytes = TICK) -> None:
        self._pacing.hurried |= kind == HURRY
        self._ticked.set()

    async def run(self) -> None:
        while True:
            await self._ticked.wait()
            self._ticked.clear()
            if self._evidence.owned and self.has_work():
                with self._pacing.cycle():
                    await self._session.attempt("rescorer", self._cycle)

    def has_work(self) -> bool:
        """New pages wait for their time. Feedback, and a cycle that was cut short, do not."""
        finished = self._board.is_between_cycles() and self._replica.shows_settled()
        return self._pacing.is_due(self._board) or (self._board.plan is not None and not finished)

    async def _cycle(self) -> None:
        await self._replica.catch_up(self._cluster)
        plan, replica = self._board.plan, self._replica
        with suppress(Superseded):
            if not plan or plan.basis != replica.basis or self._board.is_between_cycles():
                watch = self._generations.current().watch | seed_watch(replica.guidance, replica.settings)
                plan = Plan(
                    basis=replica.basis,
                    settings=replica.settings,
                    forgotten=replica.guidance.forgotten,
                    watch=watch,
                )
                await self._post(plan)
            while not isinstance(step := await self._step(plan), Settled):
                if step is not plan:
                    await self._post(plan := step)
            await self._post(step)

    async def _step(self, plan: Plan) -> Plan | Settled:
        """Rescore once the miners have answered. Return the plan to go on with, or the cycle's end."""
        standings = await self._answers(plan)
        current, last = self._generations.current(), self._board.settled
        end = Settled(
            plan=plan.id,
            basis=plan.basis,
            generation=current.manifest.id,
            evidence=xxh3_128_hexdigest(msgpack.encode([plan.basis, self._evidence.table.checksums])),
            positions={standing.partition: standing.intake.position for standing in standings},
            covers=_least([standing.intake.covers for standing in standings]),
        )
        unchanged = last.generation == end.generation and last.evidence == end.evidence
        if unchanged and (plan.watch | current.watch).hashes == plan.watch.hashes:
            return end

        replica, changes = self._replica, self._evidence.table.changes
        manifest = Manifest(number=current.manifest.number + 1, basis=plan.basis, covers=end.positions)
        job = Scoring(
            replica.state, replica.guidance, plan.settings, plan.watch, manifest, has_all_sites=False
        )
        done = await self._pool.step(lambda: next(self._pool(score_elsewhere, [job])))
        self._check(plan)
        if self._evidence.table.changes != changes:  # A miner's former owner was still reporting.
            return plan
        if not isinstance(done, Scored):
            return structs.replace(plan, id=new_id(), watch=done)
        await self._publish(done.manifest, done.parts)
        return structs.replace(end, generation=manifest.id)

    async def _answers(self, plan: Plan) -> list[Standing]:
        """Wait until every miner has answered the plan, and the evidence here is what they say they sent."""
        table, partitions = self._evidence.table, self._session.charter.partitions
        applied, heard_at, corrections = self._evidence.applied, time.monotonic(), 0
        while True:
            self._check(plan)
            answered = [s for s in self._board.standings.values() if s.answer.plan == plan.id]
            wrong = [s for s in answered if s.answer.checksum != table.checksums[s.partition]]
            if len(answered) == partitions and not wrong:
                return answered
            if self._evidence.applied != applied:
                applied, corrections, heard_at = self._evidence.applied, 0, time.monotonic()
            elif not wrong or not self._evidence.owned:
                heard_at = time.monotonic()
            elif time.monotonic() - heard_at > SILENCE_SECONDS:
                if (corrections := corrections + 1) > MAX_CORRECTIONS:
                    raise Reconnect(f"The reports on {self._topics.evidence} do not arrive.")
                await self._session.post(
                    *(Correction(s.partition, s.answer.id, table.marks(s.partition)) for s in wrong)
                )
                heard_at = time.monotonic()
            await self._replica.changed(0.05 if wrong else 0.5)

    async def _publish(self, manifest: Manifest, parts: Iterable[Part]) -> None:
        """Every worker shows the first whole generation of each number, so a stale one changes nothing."""
        cluster, topics, earlier = self._cluster, self._topics, self._generations.current()
        closing = b"", msgpack.encode(manifest)
        records = [(f"{manifest.id}/".encode() + name, value) for name, value in (*parts, closing)]
        starts = range(0, len(records), PARTS_AT_ONCE)
        offsets = [await cluster.send(topics.results, records[at : at + PARTS_AT_ONCE]) for at in starts]
        await self._replica.catch_up(cluster, topics.results)
        if (current := self._generations.current()).manifest.id != manifest.id:
            raise Superseded
        shown = earlier if earlier.manifest.id == self._board.settled.generation else None
        async for changes in entity_records(cluster, topics.entities, current, shown):
            if not self._evidence.assigned:
                raise Superseded
            await cluster.send(topics.entities, changes)
        await self._session.trim(topics.results, {0: offsets[0]})
        log.info(f"Generation {manifest.number}: {sum(c.names for c in manifest.classes):,} names.")

    async def _post(self, notice: Plan | Settled) -> None:
        await self._session.post(notice)
        await self._replica.catch_up(self._cluster, self._topics.board)

    def _check(self, plan: Plan) -> None:
        posted = self._board.plan is not None and self._board.plan.id == plan.id
        if not (posted and self._evidence.assigned and plan.basis == self._replica.basis):
            self.tick()
            raise Superseded


def _least(covers: list[dict[int, int]]) -> dict[int, int]:
    return {partition: min(own.get(partition, 0) for own in covers) for partition in covers[0]}
