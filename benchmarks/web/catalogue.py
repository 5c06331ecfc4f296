"""The truth about one class: its names, its seeds, and which site lists which name."""

from dataclasses import dataclass
from math import log10
from random import Random

from benchmarks.web.names import Namer, Stock
from benchmarks.web.recipe import MIN_PAGES_A_CLASS, Recipe

# How far each of a class's sites lies from the seeds. A larger web uses more of this list.
HOPS = (1, 1, 1, 2, 3, 1, 2, 1, 3, 2)
# The share of a far site's names that the site before it also has.
OVERLAP = (0.25, 0.60)
# Like the real feeds' seed lists, the seeds include a few names of each site that is one hop away.
SEEDS_A_SITE = 3


@dataclass(frozen=True)
class Holding:
    """The names on one site, and the number of the site that it is reached from."""

    names: list[str]
    hops: int = 1
    before: int | None = None


@dataclass(frozen=True)
class Catalogue:
    seeds: list[str]
    holdings: list[Holding]


def draw_catalogue(namer: Namer, stock: Stock, recipe: Recipe, entries: int) -> Catalogue:
    """Spread about `entries` pages of one class over its sites."""
    rng = namer.rng
    hops = HOPS[: 5 + int(1.6 * log10(recipe.pages / recipe.classes / MIN_PAGES_A_CLASS))]
    weights = [rng.uniform(0.8, 1.2) / (rank + 1) ** 0.5 for rank in range(len(hops))]
    sizes = [round(entries * weight / sum(weights)) for weight in weights]
    near_sizes = [size for size, hop in zip(sizes, hops, strict=True) if hop == 1]
    known = stock.take(int(0.7 * sum(near_sizes)))
    near = [_popular(rng, len(known), size) for size in near_sizes]
    seed_ranks = _seed_ranks(rng, near, recipe.seeds_a_class)
    if recipe.common_seeds:
        words = namer.language.everyday
        for rank, word in zip(seed_ranks, rng.sample(words, len(words)), strict=False):
            known[rank] = word
    seeds = [known[rank] for rank in seed_ranks]

    holdings: list[Holding] = []
    # For each site, the names that a site one hop further may share with it.
    passed_on: list[list[str]] = []
    for size, hop in zip(sizes, hops, strict=True):
        if hop == 1:
            ranks = near.pop(0)
            holdings.append(Holding([known[rank] for rank in ranks]))
            passed_on.append([known[rank] for rank in sorted(set(ranks) - set(seed_ranks))])
            continue
        before = rng.choice([number for number, held in enumerate(holdings) if held.hops == hop - 1])
        overlap = rng.uniform(*OVERLAP)
        shared = rng.sample(passed_on[before], min(round(size * overlap), len(passed_on[before])))
        own = stock.take(round(len(shared) * (1 - overlap) / overlap))
        holdings.append(Holding(shared + own, hop, before))
        passed_on.append(own)
    return Catalogue(seeds, holdings)


def _popular(rng: Random, names: int, count: int) -> list[int]:
    """Draw `count` distinct ranks, each with a weight of 1 / rank, as in Zipf's law."""
    waits = [rng.expovariate(1.0) * (rank + 10) for rank in range(names)]
    return sorted(sorted(range(names), key=waits.__getitem__)[:count])


def _seed_ranks(rng: Random, sites: list[list[int]], count: int) -> list[int]:
    """Draw seeds from the better-known half of the names, as a user would."""
    listed = sorted(set().union(*sites))
    known = listed[: len(listed) // 2]
    if count > len(known):
        raise ValueError(f"This web has room for {len(known):,} seeds a class. Ask for more pages.")
    ranks = [rank for site in sites for rank in rng.sample(site[: len(site) // 2], SEEDS_A_SITE)]
    return list(dict.fromkeys(ranks + rng.sample(known, count)))[:count]
