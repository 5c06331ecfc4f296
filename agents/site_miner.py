"""The site miner's slow half: does what the rescorer's plan asks, and says on the board where it stands."""

import time
from collections.abc import Iterator
from functools import partial

from streamnem.agents.board import Answer, Intake, Plan, Standing, new_id
from streamnem.agents.cluster import BATCH_BYTES
from streamnem.agents.session import Pool, Session
from streamnem.agents.stores import SitesChangelog
from streamnem.tables.evidence import Report
from streamnem.tables.worker_evidence import checksum
from streamnem.tables.worker_pieces import Record, pieces, tombstone

# A partition that is lost often comes back, as when all workers restart. Its tables then save a recovery.
KEEP_LOST_SECONDS = 600


class SiteMiner:
    def __init__(self, session: Session, sites: SitesChangelog, pool: Pool) -> None:
        self._session, self._sites, self._pool = session, sites, pool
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
                self._session.problems.pop("site miner", None)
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
        fresh = [p for p in partitions if self._intakes.get(p, Intake()).cycle != plan.cycle]
        await self._take_in(plan, fresh)
        owed = self._tables.owed(plan.watch, plan.settings, table.buckets(partitions))
        made = self._tables.reports(owed, self._pool)
        while reports := await self._pool.step(partial(_some, made)):
            if not self._sites.assigned.issuperset(partitions):
                return
            await self._session.cluster.send(self._session.topics.evidence, _records(reports))
            self._tables.acknowledge(reports)
        for partition in partitions:
            marks = await self._pool.step(partial(table.reported, partition))
            self._answers[partition] = Answer(plan.id, checksum(marks), new_id())

    async def _take_in(self, plan: Plan, partitions: list[int]) -> None:
        table, rules = self._sites.table, (plan.settings, plan.forgotten)
        ledgers = {partition: table.ledger(partition) for partition in partitions}
        dirty = await self._pool.step(lambda: self._tables.dirty(*rules, table.buckets(partitions)))
        digested = self._tables.digest(dirty, *rules, self._pool)
        while await self._pool.step(partial(next, digested, None)) is not None:
            pass  # A bucket at a time, so that the worker can stop in between.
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


def _some(made: Iterator[list[Report]]) -> list[Report]:
    """Return the next buckets' reports, enough to fill a request."""
    reports, size = [], 0
    for own in made:
        reports += own
        if (size := size + sum(len(report.evidence) + len(report.pages) for report in own)) > BATCH_BYTES:
            break
    return reports


def _records(reports: list[Report]) -> Iterator[Record]:
    for report in reports:
        yield from pieces(report.key, report) if report.mark else [tombstone(report.key)]
