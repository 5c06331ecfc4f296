"""A real Apache Kafka broker on loopback, for those without Docker and for the tests and benchmarks.

python -m benchmarks.broker [--port 9092] [--folder .cache/kafka-data]
"""

import argparse
import base64
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Self

VERSION = "4.4.0"
CACHE = Path(__file__).resolve().parents[1] / ".cache"
START_SECONDS = 180
JAVA = ["java", "-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Djava.awt.headless=true"]

POM = f"""<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>streamnem</groupId><artifactId>broker</artifactId><version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId><artifactId>kafka_2.13</artifactId><version>{VERSION}</version>
    </dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-simple</artifactId><version>1.7.36</version></dependency>
  </dependencies>
</project>
"""

PROPERTIES = {
    "node.id": 1,
    "process.roles": "broker,controller",
    "controller.listener.names": "CONTROLLER",
    "inter.broker.listener.name": "PLAINTEXT",
    "listener.security.protocol.map": "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL",
    "offsets.topic.num.partitions": 1,
    "offsets.topic.replication.factor": 1,
    "transaction.state.log.num.partitions": 1,
    "transaction.state.log.replication.factor": 1,
    "transaction.state.log.min.isr": 1,
    "group.initial.rebalance.delay.ms": 0,
    "group.min.session.timeout.ms": 1000,
    "broker.heartbeat.interval.ms": 500,
    "log.cleaner.dedupe.buffer.size": 16 << 20,
    # So that a pages topic which a crawler creates by writing to it can be replayed too.
    "log.retention.ms": -1,
    "num.partitions": 8,
}


class BrokerError(Exception):
    """The broker could not be fetched or started."""


class Broker:
    """One KRaft node with its data in `folder`. `secure` adds a SASL_SSL listener with these properties."""

    def __init__(self, folder: Path, port: int = 0, secure: Mapping[str, object] | None = None) -> None:
        self._folder, self._secure = folder.resolve(), secure
        self._controller = f"127.0.0.1:{free_port()}"
        self._process: subprocess.Popen[bytes] | None = None
        self.address = f"127.0.0.1:{port or free_port()}"
        self.secure_address = f"127.0.0.1:{free_port()}"

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        """Return once the broker serves."""
        java, config, log = (
            [*JAVA, "-cp", f"{fetch_jars()}/*"],
            self._configure(),
            self._folder / "broker.log",
        )
        if not (self._folder / "data" / "meta.properties").exists():
            cluster = base64.urlsafe_b64encode(uuid.uuid4().bytes).decode().rstrip("=")
            _run([*java, "kafka.tools.StorageTool", "format", f"--cluster-id={cluster}", "--config", config])
        with log.open("wb") as output:
            self._process = subprocess.Popen([*java, "kafka.Kafka", config], stdout=output, stderr=output)
        deadline = time.monotonic() + START_SECONDS
        while b"Kafka Server started" not in log.read_bytes():
            if self._process.poll() is not None or time.monotonic() > deadline:
                self.stop(kill=True)
                raise BrokerError(f"Kafka did not start on {self.address}. Is the port taken? See {log}.")
            time.sleep(0.1)

    def stop(self, *, kill: bool = False) -> None:
        if process := self._process:
            if not kill:
                process.terminate()
                with suppress(subprocess.TimeoutExpired):
                    process.wait(60)
            process.kill()
            process.wait()

    def wait(self) -> None:
        if self._process:
            self._process.wait()

    def _configure(self) -> str:
        listeners = f"PLAINTEXT://{self.address}" + (
            f",SASL_SSL://{self.secure_address}" if self._secure else ""
        )
        properties = {
            **PROPERTIES,
            "log.dirs": (self._folder / "data").as_posix(),
            "listeners": f"{listeners},CONTROLLER://{self._controller}",
            "advertised.listeners": listeners,
            "controller.quorum.voters": f"1@{self._controller}",
            **(self._secure or {}),
        }
        self._folder.mkdir(parents=True, exist_ok=True)
        config = self._folder / "server.properties"
        config.write_text("".join(f"{name}={value}\n" for name, value in properties.items()))
        return str(config)


def missing_tools() -> str:
    """Say why no broker can be started here, or return "" if one can."""
    needed = ["java"] if _jars().is_dir() else ["java", "mvn"]
    absent = [tool for tool in needed if not shutil.which(tool)]
    return f"Kafka needs Java 17 or later and Maven; not on the PATH: {', '.join(absent)}" if absent else ""


def fetch_jars() -> Path:
    """Return the folder of Kafka's jars, which Maven fills the first time."""
    if reason := missing_tools():
        raise BrokerError(reason)
    if not _jars().is_dir():
        print(f"Fetching Apache Kafka {VERSION} with Maven", file=sys.stderr)
        CACHE.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as draft:
            Path(draft, "pom.xml").write_text(POM)
            goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
            _run(["mvn", "-q", "-B", "-f", f"{draft}/pom.xml", goal, f"-DoutputDirectory={draft}/jars"])
            if not _jars().is_dir():  # Another run may have been quicker.
                Path(draft, "jars").rename(_jars())
    return _jars()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port: int = listener.getsockname()[1]
        return port


def _jars() -> Path:
    return CACHE / f"kafka-{VERSION}"


def _run(command: list[str]) -> None:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise BrokerError(f"{command[0]} failed:\n{(done.stdout + done.stderr)[-2000:]}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Run Apache Kafka on loopback until Ctrl-C.")
    parser.add_argument("--port", type=int, default=9092)
    parser.add_argument("--folder", type=Path, default=CACHE / "kafka-data", help="where the topics are kept")
    arguments = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    broker = Broker(arguments.folder, arguments.port)
    try:
        broker.start()
        print(
            f"Kafka {VERSION} is ready on {broker.address}, with its data in {arguments.folder}", flush=True
        )
        broker.wait()
    except BrokerError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        pass
    finally:
        broker.stop()


if __name__ == "__main__":
    main()
