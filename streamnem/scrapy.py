"""A Scrapy extension that sends each crawled page to `streamnem serve` or to Kafka.

In `settings.py`:

    EXTENSIONS = {"streamnem.scrapy.SendPages": 500}
    STREAMNEM_URL = "http://127.0.0.1:6066"  # or STREAMNEM_BROKER = "127.0.0.1:9092"
"""

import os
import time
from pathlib import Path
from typing import Self

import aiohttp
from aiokafka import AIOKafkaProducer
from aiokafka.errors import KafkaError
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.settings import BaseSettings
from scrapy.utils.asyncio import is_asyncio_available

from streamnem.agents.connection import Connection, connection_to
from streamnem.errors import StreamnemError
from streamnem.feeds import Rejects, read_records, write_pages
from streamnem.feeds.delivery import Delivery, Destination, NotDelivered
from streamnem.feeds.records import GONE, MOVED
from streamnem.feeds.rejects import BadRecord, excerpt
from streamnem.feeds.responses import decoded_body, is_html, page_title

ATTEMPT_SECONDS = 30
RETRY_SECONDS = 120
UNDELIVERED_FILE = "streamnem-undelivered.jsonl"


class SendPages:
    """Sends the URL and title of each HTML page, and withdraws pages that have moved or are gone."""

    _delivery: Delivery

    def __init__(self, crawler: Crawler) -> None:
        if not is_asyncio_available():
            raise StreamnemError(
                "streamnem needs Scrapy's default reactor. Remove the setting TWISTED_REACTOR."
            )
        self._crawler = crawler
        self._destination = _destination(crawler.settings)
        self._rejects = Rejects(lambda reject: self._count(f"skipped/{reject.reason}", 1))
        crawler.signals.connect(self.open, signals.spider_opened)
        crawler.signals.connect(self.see_redirect, signals.response_downloaded)
        crawler.signals.connect(self.see_page, signals.response_received)
        crawler.signals.connect(self.close, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def open(self) -> None:
        settings = self._crawler.settings
        self._delivery = Delivery(
            self._destination,
            settings.getfloat("STREAMNEM_RETRY_SECONDS", RETRY_SECONDS),
            Path(settings.get("STREAMNEM_UNDELIVERED", UNDELIVERED_FILE)),
            self._count,
        )

    async def close(self) -> None:
        await self._delivery.close()

    def see_redirect(self, response: Response) -> None:
        """Take redirects straight from the downloader, since Scrapy follows them without a word."""
        if response.status in MOVED:
            self._add(url=response.url, status=response.status, location=_header(response, "Location"))

    def see_page(self, response: Response) -> None:
        content_type = _header(response, "Content-Type")
        if response.status in GONE:
            self._add(url=response.url, status=response.status)
        elif response.status == 200 and is_html(content_type):
            try:
                body = decoded_body(response.body, "", _header(response, "Content-Encoding"))
                self._add(url=response.url, title=page_title(body, content_type))
            except BadRecord as error:
                self._count(f"skipped/{error}", 1)

    def _add(self, **record: object) -> None:
        for pages in read_records([{**record, "fetched_at": time.time_ns()}], self._rejects):
            self._delivery.add(write_pages(pages))

    def _count(self, outcome: str, number: int) -> None:
        if stats := self._crawler.stats:
            stats.inc_value(f"streamnem/{outcome}", number)


def _header(response: Response, name: str) -> str:
    return (response.headers.get(name) or b"").decode(errors="replace")


def _destination(settings: BaseSettings) -> Destination:
    url, broker = settings.get("STREAMNEM_URL"), settings.get("STREAMNEM_BROKER")
    if bool(url) == bool(broker):
        raise StreamnemError("Set either STREAMNEM_URL, for streamnem serve, or STREAMNEM_BROKER, for Kafka.")
    if broker:
        brokers = ",".join(settings.getlist("STREAMNEM_BROKER"))
        return _Topic(connection_to(brokers), f"{settings.get('STREAMNEM_APP', 'streamnem')}.pages")
    if not url.startswith(("http://", "https://")) or "@" in url:
        raise StreamnemError(
            "STREAMNEM_URL must be like http://127.0.0.1:6066. A token goes in STREAMNEM_TOKEN."
        )
    token = (settings.get("STREAMNEM_TOKEN") or os.environ.get("STREAMNEM_TOKEN", "")).strip()
    return _Service(url.rstrip("/").removesuffix("/pages") + "/pages", token)


class _Service:
    def __init__(self, url: str, token: str) -> None:
        self._url = url
        self._headers = {"Content-Type": "application/x-ndjson"}
        if token:
            self._headers["Authorization"] = f"Bearer {token}"

    async def send(self, lines: bytes) -> None:
        timeout = aiohttp.ClientTimeout(ATTEMPT_SECONDS)
        try:
            async with aiohttp.request(
                "POST", self._url, data=lines, headers=self._headers, timeout=timeout, allow_redirects=False
            ) as response:
                answer = await response.read()
        except (aiohttp.ClientError, TimeoutError) as error:
            raise NotDelivered(f"{self._url}: {str(error) or 'no answer'}") from error
        if response.status == 200 and b'"accepted"' in answer:
            return
        reason = f"{self._url} answered {response.status}: {excerpt(answer)}"
        if response.status in (408, 429) or response.status >= 500:
            wait = response.headers.get("Retry-After", "")
            raise NotDelivered(reason, int(wait) if wait.isdecimal() else 0)
        raise NotDelivered(reason, None)

    async def close(self) -> None:
        pass


class _Topic:
    def __init__(self, connection: Connection, name: str) -> None:
        self._connection, self._name = connection, name
        self._producer: AIOKafkaProducer | None = None

    async def send(self, lines: bytes) -> None:
        try:
            if not self._producer:
                options = self._connection.client_options()
                self._producer = AIOKafkaProducer(
                    **options, acks="all", request_timeout_ms=ATTEMPT_SECONDS * 1000
                )
                await self._producer.start()
            await self._producer.send_and_wait(self._name, lines)
        except KafkaError as error:
            await self.close()
            raise NotDelivered(f"{self._name} on {self._connection}: {error}") from error

    async def close(self) -> None:
        producer, self._producer = self._producer, None
        if producer:
            await producer.stop()
