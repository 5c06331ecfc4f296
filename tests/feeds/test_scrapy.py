"""Real Scrapy crawls a small site on loopback."""

import asyncio
import json
import os
import re
import socket
import subprocess
import sys
import threading
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from aiokafka import AIOKafkaConsumer

from benchmarks.broker import Broker, missing_tools
from streamnem.feeds import Rejects, read_message

pytest.importorskip("scrapy")

FILMS = [
    f"{first} {second}"
    for first in ("Red", "Silent", "Last", "Winter", "Paper")
    for second in ("River", "Harbour", "Orchard", "Signal", "Lantern", "Voyage")
]
REDIRECTS = {"/old": (301, "/film/0"), "/film/1/": (301, "/film/1"), "/today": (302, "/film/2")}
EXPECTED = {
    **{f"/film/{number}": f"{film} - 影库 Film Shelf" for number, film in enumerate(FILMS)},
    "/": "Index",
    "/old": "",
    "/gone": "",
}
TOKEN = "a-long-secret-token-for-tests"
SPIDER = """
import scrapy

class Films(scrapy.Spider):
    name = "films"

    async def start(self):
        yield scrapy.Request(self.site)

    def parse(self, response):
        if response.url.endswith("/"):
            yield from response.follow_all(css="a")
"""


class Handler(BaseHTTPRequestHandler):
    def answer(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in {"Content_Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Site(Handler):
    def do_GET(self):
        if self.path in REDIRECTS:
            self.answer(REDIRECTS[self.path][0], Location=REDIRECTS[self.path][1])
        elif self.path == "/logo":
            self.answer(200, b"<svg><title>Logo</title></svg>", Content_Type="image/svg+xml")
        else:
            title = EXPECTED.get(self.path)
            links = "".join(f'<a href="{path}">a</a>' for path in [*EXPECTED, *REDIRECTS, "/logo"])
            page = f"<svg><title>Icon</title></svg><title>{title or 'Not found'}</title>{links}"
            self.answer(200 if title else 404, page.encode("gbk"), Content_Type="text/html; charset=gb2312")


@contextmanager
def serving(handler):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def failing_service(statuses, received):
    """A stand-in for `serve` that answers with each of `statuses`, and then takes pages."""

    class Service(Handler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            if status := next(statuses, None):
                self.answer(status, b'{"error": "Not now."}', Retry_After=0)
            else:
                received.append(body)
                self.answer(200, b'{"accepted": 1}')

    return serving(Service)


@pytest.fixture
def crawl(tmp_path):
    """Crawl the site with the extension and these settings, and return Scrapy's log."""

    def run(token="", **settings):
        (tmp_path / "spider.py").write_text(SPIDER)
        settings |= {
            "EXTENSIONS": json.dumps({"streamnem.scrapy.SendPages": 500}),
            "TELNETCONSOLE_ENABLED": 0,
        }
        options = [f"--set={name}={value}" for name, value in settings.items()]
        with serving(Site) as site:
            command = [
                sys.executable,
                "-m",
                "scrapy",
                "runspider",
                "spider.py",
                "-a",
                f"site={site}/",
                *options,
            ]
            environment = {**os.environ, "STREAMNEM_TOKEN": token, "no_proxy": "*"}
            return subprocess.run(
                command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=120
            ).stderr

    return run


def titles_by_path(*messages):
    pages = read_message(b"".join(messages), 0, Rejects())
    return {"/" + page.url.split("/", 3)[3]: page.title for page in pages}


def test_pages_and_withdrawals_arrive_in_batches_once_a_busy_service_recovers(crawl):
    received = []
    with failing_service(iter([429, 503]), received) as url:
        log = crawl(STREAMNEM_URL=url)
    assert titles_by_path(*received) == EXPECTED
    assert len(received) < len(EXPECTED) / 2
    assert "'streamnem/retries': 2" in log and "streamnem/undelivered" not in log


@pytest.mark.parametrize(("status", "patience"), [(401, 600), (503, 0.3)])
def test_what_cannot_be_delivered_is_reported_and_saved_as_a_feed(crawl, tmp_path, status, patience):
    with failing_service(iter([status] * 1000), []) as url:
        log = crawl(STREAMNEM_URL=url, STREAMNEM_RETRY_SECONDS=patience, token=TOKEN)
    assert titles_by_path((tmp_path / "streamnem-undelivered.jsonl").read_bytes()) == EXPECTED
    assert f"answered {status}" in log and TOKEN not in log


@pytest.mark.parametrize(("setting", "scheme"), [("STREAMNEM_URL", "http://"), ("STREAMNEM_BROKER", "")])
def test_no_page_is_lost_while_the_destination_is_down(crawl, tmp_path, setting, scheme):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        log = crawl(**{setting: f"{scheme}127.0.0.1:{deaf.getsockname()[1]}"}, STREAMNEM_RETRY_SECONDS=0.3)
    assert titles_by_path((tmp_path / "streamnem-undelivered.jsonl").read_bytes()) == EXPECTED
    assert "could not be delivered" in log and "Traceback" not in log


def test_a_crawl_without_a_destination_does_not_start(crawl):
    log = crawl()
    assert "Set either STREAMNEM_URL" in log and "Crawled (200)" not in log


def test_names_appear_in_a_real_service_once_the_site_is_crawled(crawl, tmp_path):
    (tmp_path / "seeds.csv").write_text("class,name\n" + "".join(f"film,{film}\n" for film in FILMS[::2]))
    command = [sys.executable, "-c", "from streamnem.cli.main import main; main()", "serve"]
    command += ["--state=state", "--seeds=seeds.csv", "--port=0"]
    environment = {**os.environ, "STREAMNEM_TOKEN": TOKEN}
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stderr=subprocess.PIPE, text=True) as serve:
        try:
            url = next(found[0] for line in serve.stderr if (found := re.search(r"http://[\d.]+:\d+", line)))
            assert "streamnem/undelivered" not in crawl(STREAMNEM_URL=url, token=TOKEN)
            assert ask(url, "/status?wait=60")["settled"]
            entities = ask(url, "/entities?limit=100")["entities"]
        finally:
            serve.terminate()
    assert sorted(entity["name"] for entity in entities) == sorted(FILMS)


def ask(url, path):
    with closing(HTTPConnection(url.removeprefix("http://"))) as connection:
        connection.request("GET", path, headers={"Authorization": f"Bearer {TOKEN}"})
        return json.load(connection.getresponse())


async def test_pages_reach_the_pages_topic_of_a_real_broker(crawl, tmp_path):
    if reason := missing_tools():
        pytest.skip(reason)
    with Broker(tmp_path / "kafka") as broker:
        log = crawl(STREAMNEM_BROKER=broker.address, STREAMNEM_APP="films")
        assert "streamnem/undelivered" not in log
        messages = []
        consumer = AIOKafkaConsumer(
            "films.pages", bootstrap_servers=broker.address, auto_offset_reset="earliest"
        )
        async with consumer, asyncio.timeout(60):
            while titles_by_path(*messages) != EXPECTED:
                messages.append((await consumer.getone()).value)
