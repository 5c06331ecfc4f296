"""Crawl a simulated web into a feed, a seed list and a gold list."""

import csv
import gzip
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path
from random import Random

from msgspec.json import Encoder

from benchmarks.web.noise import Noise
from benchmarks.web.recipe import Recipe
from benchmarks.web.sections import Record, Section
from benchmarks.web.world import EntityClass, World

CRAWL_START = datetime(2024, 1, 1, tzinfo=UTC)
CRAWL_TIME = timedelta(days=30)
# The crawl visits all sites in each step, and gives the step's records one time.
STEPS = 1_000
LATER_SHARE = 0.01
# Shares of the noise. News and blogs are the rest.
ONE_PAGE_SHARE = 0.25
SHOP_SHARE = 0.20


@dataclass(frozen=True)
class Source:
    records: Iterator[Record]
    pages: int


def generate(folder: Path | str, recipe: Recipe, *, compress: bool = False, later: bool = False) -> Path:
    """Write `feed.jsonl`, `seeds.csv` and `gold.tsv` to `folder`, and return the path of the feed.

    `later` adds `later.jsonl`, with 1% more pages of the same web, and `gold-later.tsv`, the truth
    after both feeds. `compress` makes the feeds `.jsonl.gz`.
    """
    world, folder = World(recipe), Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    suffix = ".jsonl.gz" if compress else ".jsonl"
    classes, rng = list(world.classes.values()), world.namer.rng
    sources = [*_class_sources(world, classes), Source(world.wiki_records(), world.wiki_pages)]
    noise = _noise_sources(world, recipe.pages - sum(source.pages for source in sources))
    _write_feed(feed := folder / f"feed{suffix}", _steps(sources + noise, rng), CRAWL_START)
    _write_seeds(folder / "seeds.csv", classes)
    _write_gold(folder / "gold.tsv", classes, world.wiki.domain)
    if later:
        additions = [_additions(entity_class) for entity_class in classes]
        sources = _class_sources(world, additions)
        pages = int(recipe.pages * LATER_SHARE) - sum(source.pages for source in sources)
        noise = _shared_out(pages, [(source.records, source.pages) for source in noise])
        _write_feed(folder / f"later{suffix}", _steps(sources + noise, rng), CRAWL_START + CRAWL_TIME)
        both = [replace(a, sections=a.sections + b.sections) for a, b in zip(classes, additions, strict=True)]
        _write_gold(folder / "gold-later.tsv", both, world.wiki.domain)
    return feed


def _class_sources(world: World, classes: list[EntityClass]) -> list[Source]:
    return [
        Source(section.records(world.namer, entity_class.kind.forms, world.singers), len(section))
        for entity_class in classes
        for section in entity_class.sections
    ]


def _additions(entity_class: EntityClass) -> EntityClass:
    """Return the class with only the pages that its sites gain after the crawl."""
    sections = [
        Section(old.template, entity_class.stock.take(round(len(old) * LATER_SHARE)), start=len(old.names))
        for old in entity_class.sections
    ]
    return replace(entity_class, sections=sections)


def _noise_sources(world: World, pages: int) -> list[Source]:
    recipe, films = world.recipe, world.classes["film"]
    mentioned = [name for each in world.classes.values() for name in each.catalogue.seeds + each.on_wiki]
    world.namer.rng.shuffle(mentioned)
    noise = Noise(world.namer, recipe.pages, mentioned)
    giant = []
    if recipe.giant_site:
        host = films.sections[0]
        giant = [Source(noise.giant(host.template.site), recipe.pages // 2 - len(host))]
        pages -= giant[0].pages
    if recipe.one_page_hosts:
        return [*giant, Source(noise.one_page_hosts(), pages)]
    streams = [
        (noise.one_page_hosts(), ONE_PAGE_SHARE),
        (noise.shops(films.live_names()), SHOP_SHARE),
        (noise.news(), 1 - ONE_PAGE_SHARE - SHOP_SHARE),
    ]
    return giant + _shared_out(pages, streams)


def _shared_out(pages: int, streams: list[tuple[Iterator[Record], float]]) -> list[Source]:
    """Divide exactly `pages` among weighted streams."""
    total = sum(weight for _, weight in streams)
    shares = [int(pages * weight / total) for _, weight in streams]
    shares[-1] += pages - sum(shares)
    return [Source(records, share) for (records, _), share in zip(streams, shares, strict=True)]


def _steps(sources: list[Source], rng: Random) -> Iterator[list[Record]]:
    """Interleave the sources, so that each is spread over the whole crawl."""
    for step in range(STEPS):
        records: list[Record] = []
        for source in sources:
            records += islice(
                source.records, source.pages * (step + 1) // STEPS - source.pages * step // STEPS
            )
        rng.shuffle(records)
        yield records


def _write_feed(path: Path, steps: Iterator[list[Record]], start: datetime) -> None:
    encoder = Encoder()
    with (
        gzip.GzipFile(path, "wb", compresslevel=1, mtime=0)
        if path.suffix == ".gz"
        else path.open("wb") as file
    ):
        for step, records in enumerate(steps):
            fetched_at = f"{start + CRAWL_TIME * step / STEPS:%Y-%m-%dT%H:%M:%SZ}"
            for record in records:
                record.fetched_at = fetched_at
            file.write(encoder.encode_lines(records))


def _write_seeds(path: Path, classes: list[EntityClass]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(("class", "name"))
        writer.writerows((each.label, name) for each in classes for name in each.catalogue.seeds)


def _write_gold(path: Path, classes: list[EntityClass], wiki: str) -> None:
    """Write a row for each name and site that has it. `labels` tells the site's distance from the seeds."""
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write("class\tname\tsite\tto_find\tlabels\n")
        for each in classes:
            holdings = each.catalogue.holdings
            for number, section in enumerate(each.sections):
                rest = f"{section.template.site.domain}\t1\thop-{holdings[number % len(holdings)].hops}"
                file.writelines(f"{each.label}\t{name}\t{rest}\n" for name in section.live_names())
            live = set(each.live_names())
            file.writelines(
                f"{each.label}\t{name}\t{wiki}\t0\twiki\n" for name in each.on_wiki if name not in live
            )
