"""The board: a compacted topic on which the rescorer and the site miners say where they stand.

Each notice states a whole fact, and its author posts it again whenever the board shows something else.
So a lost notice, a late one from a former owner, and a restart all mend themselves.
"""

from collections.abc import Iterable, Iterator
from secrets import token_hex
from typing import Any, cast

from aiokafka import ConsumerRecord
from msgspec import Struct, field

from streamnem.core.settings import Settings
from streamnem.core.watch import Watch
from streamnem.tables.sites import Totals
from streamnem.tables.worker_pieces import Assembler, Record, pieces
from streamnem.tables.worker_sites import Progress


def new_id() -> str:
    return token_hex(8)


class Plan(Struct, frozen=True, tag=True, kw_only=True):
    """What the rescorer asks of every site miner.

    A miner takes in its new pages once a `cycle`. Within one, only the watch list grows, so it ends even
    while pages keep coming.
    """

    id: str = field(default_factory=new_id)
    cycle: str = field(default_factory=new_id)
    basis: str
    settings: Settings
    forgotten: frozenset[str]
    watch: Watch


class Intake(Struct, frozen=True):
    """What a miner took in for a cycle: the batches before `position`, and so the pages before `covers`."""

    cycle: str = ""
    position: int = 0
    covers: dict[int, int] = {}
    totals: Totals = Totals()


class Answer(Struct, frozen=True):
    """A miner has reported all that `plan` asks for. Its units' marks then had this `checksum`."""

    plan: str = ""
    checksum: int = 0
    id: str = ""


class Standing(Struct, frozen=True, tag=True):
    """How the site miner of one partition stands. It has stored the batches before `position`."""

    partition: int
    worker: str = ""
    position: int = 0
    progress: dict[int, Progress] = {}
    intake: Intake = Intake()
    answer: Answer = Answer()
    problem: str = ""


class Correction(Struct, frozen=True, tag=True):
    """The rescorer has these units of a partition, which is not what the miner's answer said."""

    partition: int
    answer: str
    marks: dict[bytes, bytes]


class Settled(Struct, frozen=True, tag=True, kw_only=True):
    """A cycle's end. `generation` holds for these offsets, and is on the entities topic."""

    plan: str = ""
    basis: str = ""
    generation: str = ""
    evidence: str = ""
    positions: dict[int, int] = {}
    covers: dict[int, int] = {}


Notice = Plan | Standing | Correction | Settled


def records_of(notices: Iterable[Notice]) -> Iterator[Record]:
    for notice in notices:
        yield from pieces(f"{type(notice).__name__} {getattr(notice, 'partition', '')}".encode(), notice)


class Board:
    def __init__(self) -> None:
        self.plan: Plan | None = None
        self.standings: dict[int, Standing] = {}
        self.corrections: dict[int, Correction] = {}
        self.settled = Settled()
        self._assembler = Assembler()

    def add(self, records: Iterable[ConsumerRecord]) -> None:
        for record in records:
            match notice := self._assembler.add(record.key, record.value, cast(Any, Notice)):
                case Plan():
                    self.plan = notice
                case Standing():
                    self.standings[notice.partition] = notice
                case Correction():
                    self.corrections[notice.partition] = notice
                case Settled():
                    self.settled = notice

    def is_between_cycles(self) -> bool:
        return self.plan is not None and self.plan.id == self.settled.plan

    def stored(self, pages_partition: int, miners: int) -> Progress:
        """Return how far every site miner has stored a partition of the pages topic."""
        standings = (self.standings.get(n) or Standing(n) for n in range(miners))
        return min((s.progress.get(pages_partition, Progress()) for s in standings), key=lambda p: p.offset)
