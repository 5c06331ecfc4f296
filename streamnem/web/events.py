"""The stream of changes, as server-sent events."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Annotated

import msgspec
from aiohttp import web
from msgspec import Meta, field

from streamnem.queries.parameters import Label, Parameters, find_class
from streamnem.tables.provisional import Provisional
from streamnem.tables.results import Results
from streamnem.web.routes import SERVICE, Route, each_in_thread

KEEP_ALIVE_SECONDS = 15
EVENTS_A_WRITE = 500
# Past this, a slow reader hears of new names only when a generation adds them.
MAX_PROVISIONAL = 50_000


class Subscription(Parameters, frozen=True):
    label: Label = field(default="", name="class")
    entities: Annotated[bool, Meta(description="False sends only the `generation` events.")] = True


class Subscriber:
    """What one reader has been told. A slow one skips generations, and gets the difference all the same."""

    def __init__(self, shown: Results, asked: Subscription) -> None:
        self.woken = asyncio.Event()
        self._shown, self._asked = shown, asked
        self._waiting: list[Provisional] = []
        self._told: list[Provisional] = []

    def on_generation(self, *_: Results) -> None:
        self.woken.set()

    def on_provisional(self, found: Sequence[Provisional]) -> None:
        if self._asked.entities:
            self._waiting += found[: MAX_PROVISIONAL - len(self._waiting) - len(self._told)]
            self.woken.set()

    def news(self, current: Results) -> Iterator[bytes]:
        """Return the events that bring the reader up to `current`. They may be read in another thread."""
        found, self._waiting = self._waiting, []
        earlier, self._shown = self._shown, current
        self._told += found
        covered: list[Provisional] = []
        if current is not earlier:
            covers, told, self._told = current.manifest.covers, self._told, []
            for one in told:
                (covered if one.position < covers.get(one.partition, 0) else self._told).append(one)
        events = self._events(found, covered, earlier, current)
        return iter(lambda: b"".join(islice(events, EVENTS_A_WRITE)), b"")

    def _events(
        self, found: list[Provisional], covered: list[Provisional], earlier: Results, current: Results
    ) -> Iterator[bytes]:
        yield from (_event("provisional", one.entity) for one in found if self._wants(one.entity.label))
        if current is earlier:
            return
        for entity in (one.entity for one in covered):
            if self._wants(entity.label) and all(
                e.label != entity.label for e in current.lookup(entity.name)
            ):
                yield _event("withdrawn", entity)
        for changes in current.changes(earlier) if self._asked.entities else ():
            if self._wants(changes.label):
                yield from (
                    _event(changes.kind, entity) for entity in changes.of_class.entities(changes.ranks)
                )
        yield _generation(current)

    def _wants(self, label: str) -> bool:
        return not self._asked.label or find_class(self._asked.label, [label]) is not None


async def follow_changes(request: web.Request, asked: Subscription) -> web.StreamResponse:
    """Follow changes as server-sent events.

    `provisional`, `added`, `changed` and `withdrawn` each carry an entity. `generation` opens the
    stream, and closes the changes of each rescoring, with its number and the size of each class.
    """
    service = request.app[SERVICE]
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream", "X-Accel-Buffering": "no"})
    if request.method == "HEAD":
        return response
    shown = service.state.generations.current()
    subscriber, opening = Subscriber(shown, asked), _generation(shown)
    del shown  # It would keep that generation on disk for as long as the reader stays.
    service.listeners.generation.append(subscriber.on_generation)
    service.listeners.provisional.append(subscriber.on_provisional)
    try:
        await response.prepare(request)
        await response.write(opening)
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(subscriber.woken.wait(), KEEP_ALIVE_SECONDS)
            if not subscriber.woken.is_set():
                await response.write(b":\n\n")
            subscriber.woken.clear()
            async for events in each_in_thread(subscriber.news(service.state.generations.current())):
                await response.write(events)
    finally:
        service.listeners.generation.remove(subscriber.on_generation)
        service.listeners.provisional.remove(subscriber.on_provisional)


def _generation(results: Results) -> bytes:
    manifest = results.manifest
    names = {summary.label: summary.names for summary in manifest.classes}
    return _event("generation", {"generation": manifest.number, "at": manifest.at, "names": names})


def _event(kind: str, data: object) -> bytes:
    return b"event: %s\ndata: %s\n\n" % (kind.encode(), msgspec.json.encode(data))


ROUTES = [Route("GET", "/events", follow_changes, Subscription, gives=("text/event-stream",))]
