"""What the HTTP interface needs of a running miner, be it `serve` or a Kafka worker."""

from collections.abc import Callable, Sequence
from typing import Protocol

from msgspec import Struct

from streamnem.core.feedback import Edit
from streamnem.core.pages import Page
from streamnem.errors import StreamnemError
from streamnem.feeds.rejects import Reject
from streamnem.tables.provisional import Provisional
from streamnem.tables.results import Results
from streamnem.tables.state import State


class Behind(StreamnemError):
    """The miner cannot take this now, because it is behind or its broker is away. Try again later."""


class Activity(Struct, frozen=True, kw_only=True):
    """How the whole miner stands, over all its workers.

    `received` counts the records taken in, repeats included, and `rejected` the bad ones by reason.
    `lag` is how many records (on Kafka, messages) wait to be stored. `problem` says what is failing now.
    """

    pages: int
    sites: int
    url_patterns: int
    received: int
    rejected: dict[str, int]
    lag: int
    settled: bool
    ready: bool = True
    workers: int = 1
    problem: str = ""


class Listeners(Struct):
    """Called on the event loop. A generation comes with the one before it; then provisional names are cleared."""

    generation: list[Callable[[Results, Results], object]] = []
    provisional: list[Callable[[Sequence[Provisional]], object]] = []


class Service(Protocol):
    """Queries read `state` directly. It holds the whole result, the feedback log and the provisional names."""

    @property
    def state(self) -> State: ...

    @property
    def listeners(self) -> Listeners: ...

    async def add_pages(self, pages: list[Page], rejects: list[Reject]) -> None:
        """Return once the pages are durable, or raise `Behind`."""

    async def add_edits(self, edits: list[Edit]) -> None:
        """Return once the edits are durable and in `state.feedback`. A rescoring follows at once."""

    async def activity(self) -> Activity: ...

    async def wait_settled(self) -> None:
        """Return once `state` shows a result that covers all pages and edits taken in before the call."""
