"""Precision and coverage on the real feeds and the simulated web: `python -m benchmarks.quality`."""

import csv
import random
import runpy
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import click

from benchmarks.web import Recipe, generate
from streamnem.core.feedback import Edit
from streamnem.core.names import name_key
from streamnem.core.settings import Settings, change_settings
from streamnem.drivers.batch import store_feeds
from streamnem.drivers.processes import prefer_speed_to_collection
from streamnem.drivers.settling import settle
from streamnem.exports import export
from streamnem.feeds import Rejects, read_chunks
from streamnem.feeds.seeds import read_seeds
from streamnem.tables.state import State, open_state

CRAWL = Path(__file__).resolve().parents[2] / "shared" / "crawl"
ABLATIONS = {
    "text patterns only": {"url_patterns": "none"},
    "inter-class only": {"balance": 1},
    "intra-class only": {"balance": 0},
    **{f"{rounds} round{'s' * (rounds > 1)}": {"rounds": rounds} for rounds in (1, 3, 5)},
}
WRONG_SEED_DRAWS = 3

Seeds = dict[str, list[str]]
Figures = dict[str, tuple[float, float]]  # Precision and coverage, by class.


@dataclass
class Bench:
    """A feed that is stored once, and mined with many seeds and settings."""

    state: State
    gold: Path

    def figures(self, seeds: Seeds, **changes: object) -> Figures:
        self.state.feedback.append([Edit("seed_file", seeds=seeds)])
        self.state.settings = change_settings(Settings(), changes)
        settle(self.state)
        mined, seed_file = self.state.folder / "mined.jsonl", self.state.folder / "seeds.csv"
        mined.write_bytes(b"".join(export(self.state.generations.current().rows(), "jsonl")))
        with seed_file.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("class", "name"), *((c, name) for c in seeds for name in seeds[c])])
        table = runpy.run_path(str(CRAWL / "score.py"))["score"](mined, self.gold, seed_file)
        return {label: row[:2] for label, row in table.items() if label != "mean"}

    def alone(self, seeds: Seeds) -> Figures:
        return {label: self.figures({label: names})[label] for label, names in seeds.items()}

    def halves(self) -> Figures:
        """The precision of the better-scored and the worse-scored half of each class, as last mined."""
        with self.gold.open(encoding="utf-8", newline="") as file:
            rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
            right = {(row["class"], name_key(row["name"])) for row in rows}
        marks: dict[str, list[bool]] = {}
        for entity in self.state.generations.current().entities():
            if not entity.seed:
                marks.setdefault(entity.label, []).append((entity.label, name_key(entity.name)) in right)
        return {
            label: (mean(own[: len(own) // 2]), mean(own[len(own) // 2 :])) for label, own in marks.items()
        }


def with_wrong_seeds(seeds: Seeds, draw: int) -> Seeds:
    """Move two seeds of each class to one other class."""
    chance, moved = random.Random(draw), {label: list(names) for label, names in seeds.items()}
    for label, names in seeds.items():
        other = chance.choice(sorted(seeds.keys() - {label}))
        for name in chance.sample(names, 2):
            moved[label].remove(name)
            moved[other].append(name)
    return moved


def robustness(bench: Bench, seeds: Seeds) -> Iterator[tuple[str, Figures]]:
    yield "better half / worse half", bench.halves()
    yield "each class alone", bench.alone(seeds)
    for draw in range(WRONG_SEED_DRAWS):
        yield f"wrong seeds, draw {draw + 1}", bench.figures(with_wrong_seeds(seeds, draw))


def real_rows(bench: Bench, folder: Path, ablations: bool) -> Iterator[tuple[str, Figures]]:
    for draw in ("5", "20c", "20b", "20a"):
        yield f"seeds {draw}", bench.figures(seeds := read_seeds(folder / f"seeds-{draw}.csv"))
    yield from robustness(bench, seeds)
    if ablations:
        yield from ablation_rows(bench, seeds)


def simulated_rows(bench: Bench, folder: Path, ablations: bool) -> Iterator[tuple[str, Figures]]:
    yield "seeds 20", bench.figures(seeds := read_seeds(folder / "seeds.csv"))
    yield from robustness(bench, seeds)
    if ablations:
        yield from ablation_rows(bench, seeds)


def ablation_rows(bench: Bench, seeds: Seeds) -> Iterator[tuple[str, Figures]]:
    for name, changes in ABLATIONS.items():
        yield name, bench.figures(seeds, **changes)
    yield "method paper", bench.figures(seeds, method="paper")


def report(name: str, feed: Path, rows, ablations: bool, by_class: bool) -> None:
    with TemporaryDirectory() as folder, open_state(folder, create=True) as state:
        store_feeds(state, read_chunks([feed]), Rejects(), map, lambda *_: None)
        print(f"\n{name}")
        for title, figures in rows(Bench(state, feed.parent / "gold.tsv"), feed.parent, ablations):
            means = " / ".join(f"{mean(column):.3f}" for column in zip(*figures.values(), strict=True))
            detail = "  ".join(f"{label} {a:.3f}/{b:.3f}" for label, (a, b) in figures.items())
            print(f"  {title:26}{means}   {detail * by_class}".rstrip(), flush=True)


@click.command()
@click.option("--only", type=click.Choice(["real", "simulated"]))
@click.option("--language", "languages", type=click.Choice(["en", "zh"]), multiple=True, default=["en", "zh"])
@click.option("--web", "webs", type=int, multiple=True, default=[0], help="The seed of a simulated web.")
@click.option("--pages", default=100_000, help="The size of each simulated web.")
@click.option("--ablations/--no-ablations", default=True)
@click.option("--by-class", is_flag=True)
def main(
    only: str | None, languages: list[str], webs: list[int], pages: int, ablations: bool, by_class: bool
) -> None:
    """Print mean precision / mean coverage."""
    prefer_speed_to_collection()
    for language in languages:
        if only != "simulated":
            report(f"crawl/{language}", CRAWL / language / "feed.jsonl.gz", real_rows, ablations, by_class)
        for web in webs if only != "real" else ():
            with TemporaryDirectory() as folder:
                feed = generate(Path(folder), Recipe(pages, language, web))
                report(f"simulated {language}, web {web}", feed, simulated_rows, ablations, by_class)


if __name__ == "__main__":
    main()
