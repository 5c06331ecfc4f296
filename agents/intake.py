"""Putting pages on the pages topic, and bad records on the rejected topic."""

import asyncio
from collections.abc import Iterable, Iterator, Sequence
from random import randrange

from msgspec import json

from streamnem.agents.charter import read_log
from streamnem.agents.cluster import REQUEST_SECONDS, Cluster
from streamnem.agents.topics import Topics, check_own, check_pages, pages_topic
from streamnem.core.pages import Page
from streamnem.feeds import Reject, write_pages

PAGES_A_MESSAGE = 1000
MESSAGE_BYTES = 500_000


async def send_pages(cluster: Cluster, topic: str, pages: Sequence[Page]) -> None:
    """The pages carry their versions, so any partition will do."""
    partitions = len(await cluster.partitions(topic))
    for at in range(0, len(pages), PAGES_A_MESSAGE):
        messages = _messages(pages[at : at + PAGES_A_MESSAGE])
        await cluster.send(topic, ((None, message) for message in messages), randrange(partitions))


async def send_rejects(cluster: Cluster, topics: Topics, rejects: Iterable[Reject]) -> None:
    await cluster.send(topics.rejected, ((None, json.encode(reject)) for reject in rejects))


async def ingest(
    cluster: Cluster, topics: Topics, batches: Iterator[list[Page]], rejects: list[Reject], allow_expiry: bool
) -> tuple[int, str]:
    """Send the batches, and what reading them adds to `rejects`. Return how many pages went where."""
    charter = (await read_log(cluster, topics)).charter
    name = charter.pages if charter else f"{topics.app}.pages"
    pages, rejected = await cluster.ensure([pages_topic(name), topics.rejected_topic()])
    check_pages(pages, allow_expiry)
    check_own(topics.rejected_topic(), rejected)
    sent, done = 0, False
    while not done:
        batch = await asyncio.to_thread(next, batches, None)  # Standard input may be silent for hours.
        sent, done = sent + len(batch or []), batch is None
        async with asyncio.timeout(2 * REQUEST_SECONDS):
            await send_pages(cluster, name, batch or [])
            await send_rejects(cluster, topics, rejects)
        rejects.clear()
    return sent, name


def _messages(pages: Sequence[Page]) -> list[bytes]:
    message, half = write_pages(pages), len(pages) // 2
    return [message] if len(message) <= MESSAGE_BYTES else _messages(pages[:half]) + _messages(pages[half:])
