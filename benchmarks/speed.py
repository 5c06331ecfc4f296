"""Time streamnem beside its peers, and print the ratios: `python -m benchmarks.speed [PART]...`."""

import shutil
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median_low
from tempfile import TemporaryDirectory

import click
import psutil

from benchmarks.quality import CRAWL
from benchmarks.web import Recipe, generate
from streamnem.feeds.seeds import read_seeds

STREAMNEM = [sys.executable, "-m", "streamnem"]
REPEATS, SCALE_REPEATS = 5, 3
SAMPLE_SECONDS = 0.5
SKEWS = {
    "one site with half the pages": {"giant_site": True},
    "hosts of one page each": {"one_page_hosts": True},
    "50 classes": {"classes": 50},
    "10,000 seeds": {"seeds_a_class": 2000},
    'seeds as common as "Up"': {"common_seeds": True},
}


@dataclass(frozen=True, order=True)
class Cost:
    """`memory` is the peak of all the processes together, with shared pages counted once."""

    seconds: float
    cpu: float
    memory: int

    def __str__(self) -> str:
        return f"{self.seconds:7.2f} s, {self.cpu:7.2f} CPU s, {self.memory >> 20:5} MiB"


def run(*command: object) -> Cost:
    me, peak, finished = psutil.Process(), 0, threading.Event()

    def watch_memory() -> None:
        nonlocal peak
        while not finished.wait(SAMPLE_SECONDS):
            with suppress(psutil.Error):
                peak = max(peak, sum(p.memory_full_info().pss for p in me.children(recursive=True)))

    threading.Thread(target=watch_memory, daemon=True).start()
    cpu, start = sum(me.cpu_times()[2:4]), time.perf_counter()
    done = subprocess.run(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )
    seconds = time.perf_counter() - start
    finished.set()
    if done.returncode:
        raise click.ClickException(f"{' '.join(map(str, command))} failed: {done.stderr[-500:]}")
    return Cost(seconds, sum(me.cpu_times()[2:4]) - cpu, peak)


def mine(feed: Path, seeds: Path, state: Path, *more: object) -> Cost:
    shutil.rmtree(state, ignore_errors=True)
    return run(*STREAMNEM, "mine", feed, "--seeds", seeds, "--state", state, *more)


def beside_baseline(folder: Path, _: int) -> None:
    for language in ("en", "zh"):
        feed, seeds = CRAWL / language / "feed.jsonl.gz", CRAWL / language / "seeds-20a.csv"
        output = "--output", folder / "names.jsonl"
        runs = [
            (
                run(sys.executable, CRAWL / "baseline.py", feed, seeds),
                mine(feed, seeds, folder / "state", *output),
            )
            for _ in range(REPEATS)
        ]
        theirs, ours = (median_low(own) for own in zip(*runs, strict=True))
        print(
            f"crawl/{language}: baseline {theirs}; mine {ours}; {theirs.seconds / ours.seconds:.2f}x as fast"
        )


def at_scale(folder: Path, pages: int) -> None:
    costs, state, seeds = [], folder / "state", folder / "seeds.csv"
    for size in (pages, 10 * pages):
        feed = generate(folder, Recipe(size), later=True)
        costs.append(median_low(mine(feed, seeds, state) for _ in range(SCALE_REPEATS)))
        stored = sum(file.stat().st_size for file in state.rglob("*") if file.is_file())
        print(f"{size:,} pages: {costs[-1]}, {stored / size:.0f} bytes a page on disk", flush=True)
    print(f"ten times the pages: {costs[1].seconds / costs[0].seconds:.1f}x the time")
    (other := folder / "other.jsonl").write_text(
        '{"url": "https://other.example/", "title": "No names here"}'
    )
    for title, change in {
        "1% more pages": ["mine", folder / "later.jsonl"],
        "a page that is no evidence": ["mine", other],
        "a rescoring alone": ["mine", "--set", "rounds=19"],
    }.items():
        cost = run(*STREAMNEM, *change, "--state", state)
        print(f"{title}: {cost}, {cost.seconds / costs[1].seconds:.1%} of mining them all")
    seed = next(iter(read_seeds(seeds).values()))[0]
    for command in (["mine"], ["status"], ["explain", seed], ["explain", "No Such Name"]):
        print(f"{' '.join(command)} --state: {run(*STREAMNEM, *command, '--state', state).seconds:.2f} s")
    print(f"--help: {run(*STREAMNEM, '--help').seconds:.2f} s")


def skewed(folder: Path, pages: int) -> None:
    usual = None
    for name, changes in {"usual": {}, **SKEWS}.items():
        cost = mine(
            generate(folder, replace(Recipe(pages), **changes)), folder / "seeds.csv", folder / "state"
        )
        usual = usual or cost
        print(f"{name:30}{cost}, {cost.seconds / usual.seconds:.2f}x the usual time", flush=True)


def on_kafka(*_: object) -> None:
    subprocess.run([sys.executable, "-m", "benchmarks.kafka_speed"], check=True)


PARTS = {"baseline": beside_baseline, "scale": at_scale, "skew": skewed, "kafka": on_kafka}


@click.command()
@click.argument("parts", type=click.Choice(list(PARTS)), nargs=-1)
@click.option(
    "--pages", default=1_000_000, help="The size of the generated feeds. `scale` also mines ten times it."
)
def main(parts: tuple[str, ...], pages: int) -> None:
    """Run some parts, or all. Nothing else should be running."""
    for part in parts or PARTS:
        with TemporaryDirectory() as folder:
            PARTS[part](Path(folder), pages)


if __name__ == "__main__":
    main()
