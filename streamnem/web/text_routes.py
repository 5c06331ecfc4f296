"""The text methods on the live tables: mentions of mined names, and stored facts."""

import asyncio
from typing import TYPE_CHECKING, Annotated

from aiohttp import web
from msgspec import Meta, Struct

from streamnem.drivers.facts import FactSearch, search_facts
from streamnem.drivers.mentions import build_finder
from streamnem.drivers.service import Service
from streamnem.errors import StreamnemError
from streamnem.queries.parameters import Limit, Name, Parameters
from streamnem.text.mentions.results import MIN_PROBABILITY, Mention
from streamnem.web.routes import SERVICE, Route

if TYPE_CHECKING:
    from streamnem.text.mentions.finder import Finder

MAX_TEXTS = 10_000
MAX_CHARACTERS = 1_000_000  # In all the texts of a request: a few seconds' work at most.

Threshold = Annotated[float, Meta(ge=0, le=1, description="Leave out less likely mentions.")]


class Texts(Parameters, frozen=True):
    texts: Annotated[list[str], Meta(max_length=MAX_TEXTS)]
    min_probability: Threshold = MIN_PROBABILITY
    adaptive: Annotated[bool, Meta(description="Also learn from each name's other texts here.")] = False


class TextMentions(Struct, frozen=True):
    mentions: list[Mention]


class AllMentions(Struct, frozen=True):
    """One result for each text, in order."""

    results: list[TextMentions]


class FactQuery(Parameters, frozen=True):
    name: Name
    limit: Limit = 50


class Finders:
    """Keeps the finder of the current generation. Requests that come while it is built wait for that one."""

    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._built: tuple[str, Finder] | None = None

    async def current(self, service: Service) -> "Finder":
        async with self._lock:
            generation = service.state.generations.current().manifest.id
            if not self._built or self._built[0] != generation:
                self._built = None  # Two finders at once would double the memory.
                # One of several workers has only a share of the pages, and all must give the same answer.
                alone = (await service.activity()).workers == 1
                finder = await asyncio.to_thread(build_finder, service.state, stored_pages=alone)
                self._built = generation, finder
            return self._built[1]


FINDERS = web.AppKey("finders", Finders)


async def find_mentions(request: web.Request, asked: Texts) -> dict[str, object]:
    """Find the mined names in texts, and give each mention its span, class and probability.

    It needs the extra `text`. The first request after a rescoring waits for the names to be indexed.
    """
    if sum(map(len, asked.texts)) > MAX_CHARACTERS:
        raise StreamnemError(f"The texts have over {MAX_CHARACTERS:,} characters in all. Send them in parts.")
    finder = await request.app[FINDERS].current(request.app[SERVICE])
    found = await asyncio.to_thread(finder.find, asked.texts, asked.min_probability, adaptive=asked.adaptive)
    return {"results": [{"mentions": mentions} for mentions in found]}


async def facts(request: web.Request, asked: FactQuery) -> FactSearch:
    """List the stored facts about a name or a concept, ranked by NPMI, and its neighbours in the graph."""
    return await asyncio.to_thread(search_facts, request.app[SERVICE].state.folder, asked.name, asked.limit)


ROUTES = [
    Route("POST", "/mentions", find_mentions, Texts, AllMentions),
    Route("GET", "/facts", facts, FactQuery, FactSearch),
]
