"""CPU a page on a real broker, one record a message: the whole pipeline, beside peers that only count.

python -m benchmarks.kafka_speed [--pages 1000000] [--quix-python PYTHON]
"""

import json
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import click

from benchmarks.fleet import (
    ROOT,
    Fleet,
    cpu_seconds,
    pages_of,
    plain,
    process_tree,
    scratch_broker,
    send_messages,
)
from benchmarks.web import Recipe, generate
from streamnem.core.pages import Page

# The peers' cost for a record hardly depends on how many there are, and they would take many minutes.
QUIX_RECORDS, FAUST_RECORDS = 300_000, 30_000


def ours(broker: str, folder: Path, pages: list[Page], names: str) -> float:
    """Return the CPU seconds of the workers and their processes, from their start until they have settled."""
    with Fleet(broker, folder / names, names, "--seeds", folder / "seeds.csv", "--processes", 1) as fleet:
        for name in names:
            fleet.start(name)
        fleet.gather()
        messages = [(page.address, plain(page)) for page in pages]
        start = time.monotonic()
        send_messages(broker, f"{names}.pages", messages)
        status, *_ = [fleet.settle(name) for name in names]
        wall, pids = time.monotonic() - start, [process.pid for process in fleet.running.values()]
        seconds, memory = (
            sum(map(cpu_seconds, pids)),
            sum(_peak_bytes(own) for pid in pids for own in process_tree(pid)),
        )
        if len(names) == 1:
            report_processes(pids[0], len(pages))
        assert status["received"] == len(pages) and status["classes"][0]["names"], status
        for name in names:
            fleet.stop(name)
    click.echo(
        f"{len(names)} worker(s): {seconds / len(pages) * 1e6:.1f} µs a page; settled after {wall:.1f} s, "
        f"at generation {status['generation']}; {memory / 2**20:,.0f} MiB at most"
    )
    return seconds / len(pages)


def peer(python: str, module: str, broker: str, folder: Path, pages: list[Page]) -> float | None:
    send_messages(broker, module, ((page.site, plain(page)) for page in pages))
    command = [
        python,
        "-m",
        f"benchmarks.peers.{module}",
        broker,
        module,
        str(len(pages)),
        str(folder / module),
    ]
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, timeout=900)
    if done.returncode:
        click.echo(f"{module} did not run: {done.stderr.strip().splitlines()[-1]}")
        return None
    answer = json.loads(done.stdout.splitlines()[-1])
    seconds: float = answer["seconds"] / len(pages)
    click.echo(
        f"{module}: {seconds * 1e6:.1f} µs a record, {answer['updates'] / len(pages):.1f} updates a record"
    )
    return seconds


def report_processes(worker: int, pages: int) -> None:
    *_, miner, rescorer = sorted(process_tree(worker)[1:], key=_started_at)
    own = cpu_seconds(worker) - cpu_seconds(miner) - cpu_seconds(rescorer)
    for title, pid in (("routing and storing", worker), ("site mining", miner), ("rescoring", rescorer)):
        seconds = own if pid == worker else cpu_seconds(pid)
        click.echo(f"  {title}: {seconds / pages * 1e6:.1f} µs a page, {_peak_bytes(pid) / 2**20:,.0f} MiB")


def report_sizes(folder: Path, app: str, pages: list[Page]) -> None:
    sizes = Counter({"pages, uncompressed": sum(len(plain(page)) for page in pages)})
    for log in (folder / "kafka" / "data").glob(f"{app}.*/*.log"):
        sizes[log.parent.name.rpartition("-")[0].removeprefix(f"{app}.")] += log.stat().st_size
    sizes["state folder"] = sum(f.stat().st_size for f in (folder / app / app).rglob("*") if f.is_file())
    click.echo(
        "Bytes a page: " + ", ".join(f"{name} {size / len(pages):.1f}" for name, size in sizes.most_common(8))
    )


def _started_at(pid: int) -> int:
    return int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[19])


def _peak_bytes(pid: int) -> int:
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024


@click.command()
@click.option("--pages", "size", default=1_000_000)
@click.option("--quix-python", default=sys.executable, help="A Python that has quixstreams.")
def main(size: int, quix_python: str) -> None:
    with scratch_broker() as (broker, folder):
        pages = pages_of(generate(folder, Recipe(size)))
        one = ours(broker.address, folder, pages, "a")
        report_sizes(folder, "a", pages)
        two = ours(broker.address, folder, pages, "ab")
        quix = peer(quix_python, "quix_counts", broker.address, folder, pages[:QUIX_RECORDS])
        faust = peer(sys.executable, "faust_counts", broker.address, folder, pages[:FAUST_RECORDS])
    for title, theirs, target in (("Quix Streams", quix, 2), ("plain Faust", faust, 20)):
        if theirs:
            click.echo(f"{theirs / one:.2f} times as fast as {title} (target: at least {target})")
    click.echo(f"Two workers cost {two / one:.2f} times as much as one (target: at most 1.2)")


if __name__ == "__main__":
    main()
