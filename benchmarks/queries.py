"""Queries over a million entities: while pages arrive and rescorings run, and from the command line.

python -m benchmarks.queries [--entities 1000000] [--seconds 60] [--keep DIR]
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from itertools import count
from multiprocessing import Process
from pathlib import Path
from urllib.parse import urlencode

from streamnem.exports import FORMATS

STREAMNEM = [sys.executable, "-c", "from streamnem.cli.main import main; main()"]
CLASSES = ("film", "game", "show", "song", "star")
SEEDS_A_CLASS = 20
NAMES_A_SITE = 10_000
PAGES_A_SECOND, PAGES_A_REQUEST = 2000, 500
QUERY_GAP_SECONDS = 0.005
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def name_of(number: int) -> str:
    """Return two words that no other number has."""
    mixed = (number + 1) * 2_654_435_761 % len(SYLLABLES) ** 6
    parts = [SYLLABLES[mixed // len(SYLLABLES) ** place % len(SYLLABLES)] for place in range(6)]
    return f"{''.join(parts[:3])} {''.join(parts[3:])}".title()


def page(site: int, number: int) -> str:
    label = CLASSES[site % len(CLASSES)]
    url = f"https://{label}{site}.example/item/{number}"
    return json.dumps({"url": url, "title": f"{name_of(number)} - {label} guide"}) + "\n"


def write_crawl(folder: Path, entities: int) -> None:
    """Each site has its class's seeds, which are the lowest numbers, and names of its own."""
    seeds = range(len(CLASSES) * SEEDS_A_CLASS)
    rows = (f"{CLASSES[number % len(CLASSES)]},{name_of(number)}\n" for number in seeds)
    (folder / "seeds.csv").write_text("class,name\n" + "".join(rows))
    with (folder / "feed.jsonl").open("w") as feed:
        for site, first in enumerate(range(len(seeds), entities, NAMES_A_SITE)):
            own = range(first, min(first + NAMES_A_SITE, entities))
            feed.writelines(page(site, n) for n in [*seeds[site % len(CLASSES) :: len(CLASSES)], *own])


def call(connection: HTTPConnection, path: str, body: str | None = None, **parameters: object) -> dict:
    connection.request("POST" if body else "GET", f"{path}?{urlencode(parameters)}", body)
    response = connection.getresponse()
    answer = json.loads(response.read())
    if response.status != 200:
        raise RuntimeError(answer["error"])
    return answer


def send_pages(address: str, entities: int) -> None:
    """Send pages with new names, spread over all the sites, at a steady rate."""
    connection, sites, start = HTTPConnection(address), entities // NAMES_A_SITE, time.monotonic()
    for sent in count(0, PAGES_A_REQUEST):
        time.sleep(max(start + sent / PAGES_A_SECOND - time.monotonic(), 0))
        numbers = range(entities + sent, entities + sent + PAGES_A_REQUEST)
        call(connection, "/pages", "".join(page(number % sites, number) for number in numbers))


def query_kinds(connection: HTTPConnection, entities: int) -> dict[str, Callable[[], object]]:
    choose = random.Random(0)

    def name() -> str:
        return name_of(choose.randrange(entities))

    def look_up() -> None:
        if not call(connection, "/lookup", name=(wanted := name()))["entities"]:
            raise RuntimeError(f"{wanted} was not found")

    return {
        "look-up": look_up,
        "look-up of an unknown name": lambda: call(connection, "/lookup", name=name() + "x"),
        "search, 100 results": lambda: call(connection, "/entities", search=name()[1:5]),
        "search, one result": lambda: call(connection, "/entities", search=name()[2:]),
        "prefix, 100 results": lambda: call(connection, "/entities", prefix=name()[:3]),
    }


def time_queries(address: str, entities: int, seconds: float) -> None:
    """Query for so long, and until two rescorings have been run and shown."""
    connection, times = HTTPConnection(address), defaultdict(list)
    kinds = list(query_kinds(connection, entities).items())
    before = status = call(connection, "/status", wait=3600)
    sender = Process(target=send_pages, args=(address, entities), daemon=True)
    sender.start()
    start = time.monotonic()
    while time.monotonic() < start + seconds or status["generation"] < before["generation"] + 2:
        for kind, query in kinds[:2] * 5 + kinds[2:]:
            time.sleep(QUERY_GAP_SECONDS)
            asked = time.perf_counter()
            query()
            times[kind].append((time.perf_counter() - asked) * 1000)
        status = call(connection, "/status")
    sender.terminate()
    took = time.monotonic() - start
    print(
        f"\n{took:.0f} s, with {(status['received'] - before['received']) / took:,.0f} pages a second "
        f"and {status['generation'] - before['generation']} rescorings\n"
    )
    print("| Over HTTP | Requests | Median ms | p99 ms | Longest ms |\n| --- | ---: | ---: | ---: | ---: |")
    for kind, own in times.items():
        own.sort()
        median, p99 = own[len(own) // 2], own[len(own) * 99 // 100]
        print(f"| {kind} | {len(own):,} | {median:.1f} | {p99:.1f} | {own[-1]:.0f} |")


@contextmanager
def serving(state: Path) -> Iterator[str]:
    command = [*STREAMNEM, "serve", "--state", str(state), "--port", "0"]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, env=os.environ | {"STREAMNEM_TOKEN": ""}
    ) as process:
        try:
            yield next(
                found[1] for line in process.stderr or () if (found := re.search(r"http://(\S+)\.", line))
            )
        finally:
            process.terminate()


def measure(*arguments: object) -> str:
    """Run a command, and return the cells for its time and its peak memory."""
    start = time.perf_counter()
    process = subprocess.Popen([*STREAMNEM, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise RuntimeError(f"streamnem {arguments[0]} failed")
    took, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    return f"{took:.2f} | {cpu:.2f} | {usage.ru_maxrss // 1024}"


def time_commands(state: Path, entities: int) -> None:
    print("| Command | Seconds | CPU seconds | Peak MiB |\n| --- | ---: | ---: | ---: |")
    print(f"| `explain --help` | {measure('explain', '--help')} |")
    for shown, arguments in {
        "`status`": ["status"],
        "`explain`": ["explain", name_of(entities // 2)],
        "`explain`, a missing name": ["explain", "No Such Name"],
        "`entities --search`": ["entities", "--search", name_of(entities // 2)],
        "`entities --format jsonl`, one class": ["entities", "--format", "jsonl", "--class", CLASSES[0]],
        **{f"`entities --format {format}`": ["entities", "--format", format] for format in FORMATS},
    }.items():
        print(f"| {shown} | {measure(*arguments, '--state', state)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--entities", type=int, default=1_000_000)
    parser.add_argument("--seconds", type=float, default=60, help="the least time to query over HTTP")
    parser.add_argument("--keep", type=Path, help="keep the mined state here, and use it if it is there")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        state = options.keep or folder / "mined"
        if not state.exists():
            write_crawl(folder, options.entities)
            measure("mine", folder / "feed.jsonl", "--seeds", folder / "seeds.csv", "--state", state)
        time_commands(state, options.entities)
        with serving(shutil.copytree(state, folder / "served")) as address:
            time_queries(address, options.entities, options.seconds)


if __name__ == "__main__":
    main()
