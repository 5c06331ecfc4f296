"""Workers as real processes, a crawler that feeds them, and what `mine` makes of the same pages.

The Kafka tests and benchmarks share it.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import time
import urllib.request
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self, TypeVar

from benchmarks.broker import Broker
from streamnem.agents.cluster import Cluster, with_cluster
from streamnem.agents.topics import pages_topic
from streamnem.core.pages import Page
from streamnem.feeds import Rejects, read_feeds

T = TypeVar("T")
Result = set[tuple[str, str, float]]

ROOT = Path(__file__).resolve().parents[1]
STREAMNEM = [sys.executable, "-c", "from streamnem.cli.main import main; main(prog_name='streamnem')"]
FAULTY = [sys.executable, "-m", "benchmarks.faulty_worker"]
PATIENCE_SECONDS = 300

_http = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Fleet:
    """The workers of one app, each known by a name. All get `arguments`."""

    def __init__(
        self,
        broker: str,
        folder: Path,
        app: str,
        *arguments: object,
        command: Sequence[str] = STREAMNEM,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        self.broker, self.folder, self.app = broker, folder, app
        self.running: dict[str, subprocess.Popen[bytes]] = {}
        self._command = [*command, "worker", "--broker", broker, "--app", app, "--port", 0, *arguments]
        self._environment = {**os.environ, "OMP_NUM_THREADS": "1", **(environment or {})}
        folder.mkdir(parents=True, exist_ok=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for name in list(self.running):
            self.kill(name)

    def start(self, name: str, *arguments: object) -> None:
        with (self.folder / f"{name}.log").open("ab") as log:
            log.write(b"--- started\n")
            log.flush()
            command = map(str, [*self._command, "--state", self.folder / name, *arguments])
            self.running[name] = subprocess.Popen(list(command), stderr=log, cwd=ROOT, env=self._environment)

    def kill(self, name: str, *, wipe: bool = False) -> None:
        self.running[name].kill()
        self.running.pop(name).wait()
        if wipe:
            shutil.rmtree(self.folder / name, ignore_errors=True)

    def stop(self, name: str) -> int:
        self.running[name].terminate()
        status = self.running[name].wait(PATIENCE_SECONDS)
        del self.running[name]
        return status

    def log(self, name: str) -> str:
        """Return what the worker has written since it was last started."""
        return (self.folder / f"{name}.log").read_text().rpartition("--- started\n")[2]

    def url(self, name: str) -> str:
        def listening() -> re.Match[str] | None:
            assert self.running[name].poll() is None, f"The worker {name} has exited:\n{self.log(name)}"
            return re.search(r"Listening on (\S+)\.", self.log(name))

        return until(listening)[1]

    def get(self, name: str, path: str) -> Any:
        return json.loads(fetch(self.url(name) + path))

    def rescorer(self) -> str | None:
        shares = {name: re.findall(r"Partitions of this worker.*", self.log(name)) for name in self.running}
        return next((name for name, lines in shares.items() if lines and "rescorer" in lines[-1]), None)

    def gather(self) -> None:
        """Wait until each running worker has its share."""
        for name in self.running:
            until(
                lambda name=name: (
                    (s := self.get(name, "/status"))["ready"] and s["workers"] == len(self.running)
                )
            )

    def settle(self, name: str) -> Any:
        """Return the worker's status, once it shows a result for all that has been sent."""
        return json.loads(
            streamnem("status", "--url", self.url(name), "--json", "--wait", "--timeout", PATIENCE_SECONDS)
        )

    def result(self, name: str) -> Result:
        self.settle(name)
        return as_result(fetch(f"{self.url(name)}/export?format=jsonl").splitlines())

    def entities_topic(self) -> Result:
        latest = dict(read_topic(self.broker, f"{self.app}.entities"))
        return as_result(filter(None, latest.values()))

    def send(self, pages: Iterable[Page]) -> None:
        """Send one plain record a message, as a crawler would. A page's versions share a partition."""
        send_messages(self.broker, f"{self.app}.pages", ((page.address, plain(page)) for page in pages))


def streamnem(*arguments: object) -> str:
    done = subprocess.run([*STREAMNEM, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def mined(pages: Iterable[Page], seeds: Path, *arguments: object) -> Result:
    """Return what `mine` makes of the pages, in this order."""
    with TemporaryDirectory() as folder:
        feed, output = Path(folder, "feed.jsonl"), Path(folder, "names.jsonl")
        feed.write_bytes(b"\n".join(map(plain, pages)))
        streamnem("mine", feed, "--seeds", seeds, "--output", output, *arguments)
        return as_result(output.read_bytes().splitlines())


def as_result(lines: Iterable[str | bytes]) -> Result:
    return {(entity["class"], entity["name"], entity["score"]) for entity in map(json.loads, lines)}


def pages_of(feed: Path) -> list[Page]:
    return [page for batch in read_feeds([str(feed)], Rejects()) for page in batch]


def plain(page: Page) -> bytes:
    record = {"url": page.url, "title": page.title} if page.title else {"url": page.url, "status": 410}
    return json.dumps(record, ensure_ascii=False).encode()


def send_messages(broker: str, topic: str, messages: Iterable[tuple[str, bytes | None]]) -> None:
    async def send(cluster: Cluster) -> None:
        (found,) = await cluster.ensure([pages_topic(topic)])
        shares = defaultdict(list)
        for key, value in messages:
            shares[zlib.crc32(key.encode()) % found.partitions].append((key.encode(), value))
        for partition, share in shares.items():
            await cluster.send(topic, share, partition)

    with_cluster(broker, send)


def read_topic(broker: str, topic: str) -> list[tuple[bytes, bytes | None]]:
    async def read(cluster: Cluster) -> list[tuple[bytes, bytes | None]]:
        return [(record.key, record.value) async for records in cluster.read(topic) for record in records]

    return with_cluster(broker, read)


def fetch(url: str) -> bytes:
    with _http.open(url, timeout=PATIENCE_SECONDS) as answer:
        body: bytes = answer.read()
        return body


def until(condition: Callable[[], T | None], pause: float = 0.1) -> T:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline, "Waited in vain."
        time.sleep(pause)
    return found


def process_tree(pid: int) -> list[int]:
    """Return a process and its descendants. Linux only."""
    tasks = Path(f"/proc/{pid}/task").glob("*/children")
    return [
        pid,
        *(own for task in tasks for child in task.read_text().split() for own in process_tree(int(child))),
    ]


def cpu_seconds(pid: int) -> float:
    """Return the CPU time of a process and its descendants, living or not. Linux only."""
    stats = (Path(f"/proc/{own}/stat").read_text().rpartition(")")[2].split() for own in process_tree(pid))
    return sum(int(ticks) for stat in stats for ticks in stat[11:15]) / os.sysconf("SC_CLK_TCK")


@contextmanager
def scratch_broker() -> Iterator[tuple[Broker, Path]]:
    with TemporaryDirectory(prefix="streamnem-") as folder, Broker(Path(folder, "kafka")) as broker:
        yield broker, Path(folder)
