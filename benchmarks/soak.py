"""Random faults while pages flow. After every third, the workers must settle on what `mine` finds.

python -m benchmarks.soak [--faults 33] [--seed 0] [--pages 60000]
"""

import os
import signal
import statistics
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from pathlib import Path
from random import Random

import click

from benchmarks.broker import Broker
from benchmarks.faulty_worker import STEPS
from benchmarks.fleet import FAULTY, Fleet, mined, pages_of, process_tree, scratch_broker, until
from benchmarks.web import Recipe, generate
from streamnem.core.pages import Page
from streamnem.errors import StreamnemError

SESSION_SECONDS = 4
FAULTS_A_CHECK = 3
MAX_WORKERS = 3


class Faults:
    def __init__(self, broker: Broker, fleet: Fleet, random: Random) -> None:
        self._broker, self._fleet, self._random, self._names = broker, fleet, random, count()
        self.kinds: dict[str, Callable[[], None]] = {
            "kill -9 of a worker": lambda: self._restart(self._any()),
            "kill -9 of the rescorer": lambda: self._restart(until(fleet.rescorer)),
            "state folder deleted": lambda: self._restart(self._any(), wipe=True),
            "worker added": self.add,
            "worker removed": self._remove,
            "worker frozen past its session": self._freeze,
            "mining processes killed": self._kill_children,
            "broker restarted": lambda: self._restart_broker(kill=False),
            "kill -9 of the broker": lambda: self._restart_broker(kill=True),
            "feed sent twice": lambda: None,
            "exception in an agent": lambda: (fleet.folder / f"fail-{random.choice(list(STEPS))}").touch(),
        }

    def add(self) -> None:
        if len(self._fleet.running) == MAX_WORKERS:
            self._fleet.stop(self._any())
        self._start(f"worker{next(self._names)}")

    def _any(self) -> str:
        return self._random.choice(sorted(self._fleet.running))

    def _start(self, name: str) -> None:
        self._fleet.start(name)
        self._fleet.url(name)

    def _restart(self, name: str, *, wipe: bool = False) -> None:
        self._fleet.kill(name, wipe=wipe)
        self._start(name)

    def _remove(self) -> None:
        leaving = self._any()
        if len(self._fleet.running) == 1:
            self.add()
        assert self._fleet.stop(leaving) == 0, self._fleet.log(leaving)

    def _freeze(self) -> None:
        process = self._fleet.running[self._any()]
        process.send_signal(signal.SIGSTOP)
        time.sleep(2 * SESSION_SECONDS)
        process.send_signal(signal.SIGCONT)

    def _kill_children(self) -> None:
        for pid in process_tree(self._fleet.running[self._any()].pid)[1:]:
            with suppress(FileNotFoundError, ProcessLookupError):
                if b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes():
                    os.kill(pid, signal.SIGKILL)

    def _restart_broker(self, *, kill: bool) -> None:
        self._broker.stop(kill=kill)
        self._broker.start()


def crawl(fleet: Fleet, pages: list[Page], steps: int = 8) -> None:
    """Send the pages over a few seconds. As a crawler would, try again while the broker is away."""
    for step in range(steps):
        until(
            lambda step=step: _sent(
                fleet, pages[len(pages) * step // steps : len(pages) * (step + 1) // steps]
            )
        )
        time.sleep(0.3)


def _sent(fleet: Fleet, pages: list[Page]) -> bool:
    try:
        fleet.send(pages)
    except StreamnemError:
        return False
    return True


def check(fleet: Fleet, pages: list[Page], seeds: Path) -> tuple[float, list[str]]:
    """Return how long settling took, and what differs from `mine`."""
    start = time.monotonic()
    fleet.settle(min(fleet.running))
    took, expected = time.monotonic() - start, mined(pages, seeds)
    found = {name: fleet.result(name) for name in fleet.running} | {"entities topic": fleet.entities_topic()}
    return took, [
        f"{name}: {len(own ^ expected)} of {len(expected)}" for name, own in found.items() if own != expected
    ]


@click.command()
@click.option("--faults", "total", default=33)
@click.option("--seed", default=0)
@click.option("--pages", "size", default=60_000)
def main(total: int, seed: int, size: int) -> None:
    random, times, unequal = Random(seed), [], 0
    with scratch_broker() as (broker, folder), ThreadPoolExecutor(1) as crawler:
        pages, seeds = pages_of(generate(folder, Recipe(size, seed=seed))), folder / "seeds.csv"
        options = "--seeds", seeds, "--session-timeout", SESSION_SECONDS, "--interval", 2
        with Fleet(broker.address, folder / "workers", "soak", *options, command=FAULTY) as fleet:
            faults = Faults(broker, fleet, random)
            kinds = (list(faults.kinds) * total)[:total]
            random.shuffle(kinds)
            faults.add()
            faults.add()
            fleet.gather()
            for number, kind in enumerate(kinds, 1):
                start, end = len(pages) * (number - 1) // total, len(pages) * number // total
                sending = crawler.submit(crawl, fleet, pages[0 if kind == "feed sent twice" else start : end])
                time.sleep(random.uniform(0.2, 3))
                faults.kinds[kind]()
                sending.result()
                click.echo(f"{number:3} {kind}", err=True)
                if number % FAULTS_A_CHECK == 0 or number == total:
                    took, differences = check(fleet, pages[:end], seeds)
                    times.append(took)
                    unequal += bool(differences)
                    click.echo(f"    settled in {took:.1f} s; {'; '.join(differences) or 'equal'}", err=True)
    for kind, number in sorted(Counter(kinds).items()):
        click.echo(f"{number:3} {kind}")
    click.echo(
        f"{total} faults, {len(pages):,} pages. {len(times) - unequal} of {len(times)} checks equal `mine`."
    )
    click.echo(
        f"From the last page to settled: median {statistics.median(times):.1f} s, worst {max(times):.1f} s."
    )
    raise SystemExit(unequal > 0)


if __name__ == "__main__":
    main()
