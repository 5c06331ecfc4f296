import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from secrets import token_hex

import pytest

from benchmarks.broker import Broker, missing_tools
from benchmarks.fleet import Fleet, mined, pages_of
from benchmarks.web import Recipe, generate

QUICK = ("--session-timeout", 3, "--interval", 1, "--partitions", 3, "--processes", 1)


@dataclass
class Web:
    feed: Path
    seeds: Path
    pages: list
    names: set


@pytest.fixture(scope="session")
def credentials(tmp_path_factory):
    """The environment for the broker's SASL_SSL listener, whose key store lies beside the certificate."""
    if reason := missing_tools():
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)
    folder, password = tmp_path_factory.mktemp("tls"), token_hex(8)
    keytool = Path(shutil.which("java")).resolve().with_name("keytool")
    store = [keytool, "-keystore", folder / "broker.p12", "-storepass", password, "-alias", "broker"]
    for step in (
        ["-genkeypair", "-keyalg", "EC", "-dname", "CN=broker", "-ext", "san=ip:127.0.0.1"],
        ["-exportcert", "-rfc", "-file", folder / "ca.pem"],
    ):
        subprocess.run([*store, *step], check=True, capture_output=True)
    return {
        "STREAMNEM_KAFKA_USERNAME": "miner",
        "STREAMNEM_KAFKA_PASSWORD": password,
        "STREAMNEM_KAFKA_CA_FILE": str(folder / "ca.pem"),
    }


@pytest.fixture(scope="session")
def broker(tmp_path_factory, credentials):
    password = credentials["STREAMNEM_KAFKA_PASSWORD"]
    login = f'org.apache.kafka.common.security.plain.PlainLoginModule required user_miner="{password}";'
    secure = {
        "sasl.enabled.mechanisms": "PLAIN",
        "listener.name.sasl_ssl.plain.sasl.jaas.config": login,
        "ssl.keystore.location": Path(credentials["STREAMNEM_KAFKA_CA_FILE"]).with_name("broker.p12"),
        "ssl.keystore.password": password,
    }
    with Broker(tmp_path_factory.mktemp("kafka"), secure=secure) as running:
        yield running


@pytest.fixture(scope="session")
def web(tmp_path_factory):
    folder = tmp_path_factory.mktemp("web")
    feed = generate(folder, Recipe(6000, seed=3))
    pages = pages_of(feed)
    names = mined(pages, folder / "seeds.csv")
    assert len(names) > 500
    return Web(feed, folder / "seeds.csv", pages, names)


@pytest.fixture
def app(request):
    return re.sub(r"\W", "_", request.node.name)[-60:]


@pytest.fixture
def new_fleet(broker, tmp_path, app):
    """Makes fleets, and ends their workers after the test. A failed test shows their logs."""
    fleets = []

    def make(*arguments, app=app, address=broker.address, **options):
        fleets.append(Fleet(address, tmp_path / app, app, *QUICK, *arguments, **options))
        return fleets[-1]

    yield make
    for fleet in fleets:
        with fleet:
            for log in fleet.folder.glob("*.log"):
                print(log.name, log.read_text(), sep="\n")
