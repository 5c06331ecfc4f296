"""How soon a new page's name can be looked up, and how fast look-ups are during a rescoring. Two workers.

python -m benchmarks.kafka_latency [--pages 200000] [--probes 200]
"""

import asyncio
import time
from itertools import cycle
from random import Random
from string import ascii_lowercase

import aiohttp
import click
import numpy as np

from benchmarks.fleet import Fleet, pages_of, plain, scratch_broker, streamnem, until
from benchmarks.web import Recipe, generate
from streamnem.agents.cluster import Cluster, with_cluster
from streamnem.core.pages import Page

PROBES_A_SECOND, PAGES_A_SECOND = 5, 1000
GIVE_UP_SECONDS = 60


def probes(fleet: Fleet, number: int) -> list[tuple[str, Page]]:
    """Return new names, each on a page that is made from an accepted pattern's example."""
    random, made = Random(0), []
    accepted = fleet.get("a", "/patterns?limit=1000")["patterns"]
    examples = [example for judged in accepted for example in judged["pattern"]["examples"]]
    for example in random.sample(examples, min(number, len(examples))):
        name = " ".join("".join(random.choices(ascii_lowercase, k=6)).title() for _ in range(2))
        title = example["title"][: example["start"]] + name + example["title"][example["end"] :]
        made.append((name, Page("", "", example["url"], title, 0)))
    return made


async def time_names(
    cluster: Cluster, fleet: Fleet, new: list[tuple[str, Page]], flow: list[Page]
) -> list[tuple[float, bool]]:
    """Return for each name how long it took to show, and whether it showed as provisional."""
    topic, urls, share = f"{fleet.app}.pages", cycle(map(fleet.url, "ab")), PAGES_A_SECOND // PROBES_A_SECOND

    async def time_one(http: aiohttp.ClientSession, url: str, name: str, page: Page) -> tuple[float, bool]:
        start = time.monotonic()
        await cluster.producer.send(topic, plain(page))
        while time.monotonic() - start < GIVE_UP_SECONDS:
            async with http.get(f"{url}/lookup", params={"name": name}) as answer:
                if found := (await answer.json())["entities"]:
                    return time.monotonic() - start, found[0].get("provisional", False)
            await asyncio.sleep(0.025)
        return GIVE_UP_SECONDS, False

    async with aiohttp.ClientSession() as http:
        timing = []
        for at, (name, page) in enumerate(new):
            timing.append(asyncio.create_task(time_one(http, next(urls), name, page)))
            await cluster.send(
                topic, ((None, plain(other)) for other in flow[at * share : (at + 1) * share]), at % 8
            )
            await asyncio.sleep(1 / PROBES_A_SECOND)
        return await asyncio.gather(*timing)


async def time_lookups(url: str, names: list[str]) -> list[float]:
    """Look names up, one after the other, until the rescoring that has just been set off has ended."""
    async with aiohttp.ClientSession() as http:
        settled, times = asyncio.create_task(http.get(f"{url}/status?wait=300")), []
        for name in cycle(names):
            if settled.done():
                break
            start = time.perf_counter()
            async with http.get(f"{url}/lookup", params={"name": name}) as answer:
                await answer.read()
            times.append(time.perf_counter() - start)
            await asyncio.sleep(0.002)
        return times


@click.command()
@click.option("--pages", "size", default=200_000)
@click.option("--probes", "number", default=200)
def main(size: int, number: int) -> None:
    with scratch_broker() as (broker, folder):
        pages = pages_of(generate(folder, Recipe(size)))
        later = min(number * PAGES_A_SECOND // PROBES_A_SECOND, len(pages) // 2)
        with Fleet(broker.address, folder / "workers", "live", "--seeds", folder / "seeds.csv") as fleet:
            fleet.start("a")
            fleet.start("b")
            fleet.gather()
            fleet.send(pages[later:])
            fleet.settle("b")
            new = probes(fleet, number)
            found = with_cluster(
                broker.address, lambda cluster: time_names(cluster, fleet, new, pages[:later])
            )
            result, url, lookups = sorted(fleet.result("a")), fleet.url(until(fleet.rescorer)), []
            for label, name, _ in Random(0).sample(result, 5):
                streamnem("reject", "--no-wait", "--url", url, "--class", label, "--", name)
                lookups += asyncio.run(time_lookups(url, [name for _, name, _ in result]))
    median, p95, worst = np.percentile([seconds for seconds, _ in found], [50, 95, 100])
    click.echo(
        f"Page to query, {len(found)} names, {sum(early for _, early in found)} of them provisional: "
        f"median {median:.2f} s, 95th percentile {p95:.2f} s (target: 2 s), worst {worst:.2f} s"
    )
    median, p99 = np.percentile(lookups, [50, 99]) * 1000
    click.echo(
        f"{len(lookups):,} look-ups while rescoring: median {median:.1f} ms, 99th percentile {p99:.1f} ms"
    )


if __name__ == "__main__":
    main()
