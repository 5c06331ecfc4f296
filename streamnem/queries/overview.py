"""How the miner stands, and how it got there."""

from typing import Annotated

from msgspec import Meta, Struct

from streamnem.core.results import ClassSummary
from streamnem.core.settings import Settings
from streamnem.drivers.service import Activity
from streamnem.feeds.rejects import Reject
from streamnem.queries.parameters import Parameters
from streamnem.tables.generations import Point
from streamnem.tables.rejects import RECORDS_KEPT
from streamnem.tables.state import State

MAX_WAIT_SECONDS = 3600


class StatusWait(Parameters, frozen=True):
    wait: Annotated[
        float,
        Meta(
            ge=0,
            le=MAX_WAIT_SECONDS,
            description="Wait up to so many seconds for a result that covers all that came before the call. "
            "`settled` tells whether one came.",
        ),
    ] = 0.0


class Status(Activity, frozen=True, kw_only=True):
    """The miner's activity, and its current result. `rescored_at` is in seconds since 1970, or null."""

    generation: int
    rescored_at: float | None
    rounds: int
    classes: list[ClassSummary]
    settings: Settings
    pages_per_second: float = 0.0


class History(Struct, frozen=True):
    points: list[Point]


class BadRecordListing(Parameters, frozen=True):
    limit: Annotated[int, Meta(ge=1, le=RECORDS_KEPT, description="The latest so many.")] = 100


class BadRecords(Struct, frozen=True):
    counts: dict[str, int]
    records: list[Reject]


def status_of(state: State, activity: Activity, pages_per_second: float = 0.0) -> Status:
    manifest = state.generations.current().manifest
    return Status(
        **{name: getattr(activity, name) for name in Activity.__struct_fields__},
        generation=manifest.number,
        rescored_at=manifest.at or None,
        rounds=manifest.rounds,
        classes=manifest.classes,
        settings=state.settings,
        pages_per_second=pages_per_second,
    )


def growth(state: State, _: Parameters) -> History:
    """Show how many names each class had after each of the latest rescorings."""
    return History(state.generations.history())


def bad_records(state: State, asked: BadRecordListing) -> BadRecords:
    """Show the latest records that were skipped, oldest first, and how many there were for each reason."""
    return BadRecords(state.rejects.counts(), state.rejects.latest()[-asked.limit :])
