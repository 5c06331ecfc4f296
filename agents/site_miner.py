"""The site miner's slow half: does what the rescorer's plan asks, and says on the board where it stands."""

import asyncio
import time
from collections.abc import Iterator

from streamnem.agents.board import Answer, Intake, Plan, Standing, new_id
from streamnem.agents.session import Session
from streamnem.agents.stores import SitesChangelog
from streamnem.tables.evidence import Report
from streamnem.tables.sites import Mapper
from streamnem.tables.worker_evidence import checksum
from streamnem.tables.worker_pieces import Record, pieces, tombstone

# A partition that is lost often comes back, as when all workers restart. Its tables then save a recovery.
KEEP_LOST_SECONDS = 600


class SiteMiner:
    def __init__(self, session: Session, sites: SitesChangelog, mapper: Mapper) -> None:
        self._session, self._sites, self._mapper = session, sites, mapper
        self._board, self._tables = session.replica.board, session.replica.state.sites
        self._worker = new_id()
        self._intakes: dict[int, Intake] = {}
        self._answers: dict[int, Answer] = {}
        self._held_at: dict[int, float] = {}

    async def run(self) -> None:
        while True:
            self._let_go()
            if (plan := self._board.plan) and (partitions := self._unanswered(plan)):
                await self._session.attempt("site miner", lambda: self._answer(plan, partitions))
                await self.post_standings()
            else:
                await self._session.replica.changed()

    async def post_standings(self) -> None:
        standings = map(self._standing, self._sites.owned)
        await self._session.post(*(s for s in standings if s != self._board.standings.get(s.partition)))

    def _standing(self, partition: int) -> Standing:
        ledger = self._sites.table.ledger(partition)
        last = self._board.standings.get(partition) or Standing(partition)
        return Standing(
            partition,
            self._worker,
            ledger.position,
            ledger.progress,
            self._intakes.get(partition, last.intake),
            self._answers.get(partition, Answer()),
            " ".join(self._session.problems.values()),
        )

    def _unanswered(self, plan: Plan) -> list[int]:
        return [
            partition
            for partition in sorted(self._sites.owned)
            if self._answers.get(partition, Answer()).plan != plan.id or self._is_corrected(partition)
            # Fewer pages than the result already rests on would make it shrink.
            if self._sites.table.ledger(partition).position >= self._board.settled.positions.get(partition, 0)
        ]

    def _is_corrected(self, partition: int) -> bool:
        correction = self._board.corrections.get(partition)
        return correction is not None and correction.answer == self._answers.get(partition, Answer()).id

    async def _answer(self, plan: Plan, partitions: list[int]) -> None:
        table = self._sites.table
        for partition in partitions:
            if self._is_corrected(partition):
                table.correct(partition, self._board.corrections[partition].marks)
            self._answers.pop(partition, None)
        await self._take_in(
            plan, [p for p in partitions if self._intakes.get(p, Intake()).cycle != plan.cycle]
        )
        owed = self._tables.owed(plan.watch, plan.settings, table.buckets(partitions))
        made = self._tables.reports(owed, self._mapper)
        while reports := await asyncio.to_thread(lambda: next(made, None)):
            if not self._sites.assigned.issuperset(partitions):
                return
            await self._session.cluster.send(
                self._session.topics.evidence, await asyncio.to_thread(list, _records(reports))
            )
            self._tables.acknowledge(reports)
        for partition in partitions:
            marks = await asyncio.to_thread(table.reported, partition)
            self._answers[partition] = Answer(plan.id, checksum(marks), new_id())

    async def _take_in(self, plan: Plan, partitions: list[int]) -> None:
        table = self._sites.table
        ledgers = {partition: table.ledger(partition) for partition in partitions}
        dirty = await asyncio.to_thread(
            self._tables.dirty, plan.settings, plan.forgotten, table.buckets(partitions)
        )
        digested = self._tables.digest(dirty, plan.settings, plan.forgotten, self._mapper)
        for _ in dirty:  # A bucket at a time, so that the worker can stop in between.
            await asyncio.to_thread(next, digested)
        for partition, ledger in ledgers.items():
            covers = {pages: progress.offset for pages, progress in ledger.progress.items()}
            totals = self._tables.totals(table.buckets([partition]))
            self._intakes[partition] = Intake(plan.cycle, ledger.position, covers, totals)

    def _let_go(self) -> None:
        now = time.monotonic()
        for partition in self._sites.table.held() | self._intakes.keys():
            if partition in self._sites.assigned:
                self._held_at[partition] = now
                continue
            self._intakes.pop(partition, None)
            self._answers.pop(partition, None)
            if now - self._held_at.setdefault(partition, now) > KEEP_LOST_SECONDS:
                self._sites.table.drop(partition)


def _records(reports: list[Report]) -> Iterator[Record]:
    for report in reports:
        yield from pieces(report.key, report) if report.mark else [tombstone(report.key)]
