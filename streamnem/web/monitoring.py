"""The routes for operators: status, probes and Prometheus metrics."""

import asyncio
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress

from aiohttp import web
from aiohttp.typedefs import Handler
from msgspec import Struct, structs
from prometheus_client import CollectorRegistry, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from streamnem.queries.overview import Status, StatusWait, status_of
from streamnem.queries.parameters import Parameters
from streamnem.web.routes import SERVICE, Route, refusal

RATE_WINDOW_SECONDS = 10
LATENCY_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.5, 2.5, 10)
PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8"


class Health(Struct, frozen=True):
    ok: bool = True


class Meters:
    """What one process measures of itself."""

    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        self.requests = Histogram(
            "streamnem_http_request_duration_seconds",
            "Time to answer a request.",
            ["route", "status"],
            buckets=LATENCY_BUCKETS,
            registry=self.registry,
        )
        self._received: deque[tuple[float, int]] = deque()

    def rate(self, received: int) -> float:
        """Return the records a second since the last call that lies a window back, or else the first."""
        now, samples = time.monotonic(), self._received
        if not samples or now - samples[-1][0] >= 1:
            samples.append((now, received))
        while len(samples) > 1 and now - samples[1][0] >= RATE_WINDOW_SECONDS:
            samples.popleft()
        then, before = samples[0]
        return round(max(received - before, 0) / max(now - then, 1), 1)


class StatusMetrics(Collector):
    def __init__(self, status: Status) -> None:
        self._status = status

    def collect(self) -> Iterator[Metric]:
        status = self._status
        for name, value, meaning in [
            ("pages", status.pages, "Pages stored and sorted into their sites."),
            ("sites", status.sites, "Sites with pages."),
            ("url_patterns", status.url_patterns, "URL patterns."),
            ("lag", status.lag, "Records, or Kafka messages, that wait."),
            ("settled", status.settled, "1 if the result covers all pages and feedback."),
            ("failing", bool(status.problem), "1 if the status names a problem."),
            ("workers", status.workers, "Workers."),
            ("generation", status.generation, "The number of the current result."),
            (
                "last_rescoring_timestamp_seconds",
                status.rescored_at or 0,
                "When the current result was made.",
            ),
        ]:
            yield GaugeMetricFamily(f"streamnem_{name}", meaning, value)
        yield CounterMetricFamily("streamnem_records_received", "Records taken in.", status.received)
        rejected = CounterMetricFamily("streamnem_records_rejected", "Bad records.", labels=["reason"])
        for reason, count in status.rejected.items():
            rejected.add_metric([reason], count)
        entities = GaugeMetricFamily("streamnem_entities", "Names in a class.", labels=["class"])
        patterns = GaugeMetricFamily("streamnem_patterns", "Accepted patterns of a class.", labels=["class"])
        for summary in status.classes:
            entities.add_metric([summary.label], summary.names)
            patterns.add_metric([summary.label], summary.patterns)
        yield from (rejected, entities, patterns)


METERS = web.AppKey("meters", Meters)


@web.middleware
async def timed(request: web.Request, handler: Handler) -> web.StreamResponse:
    start = time.perf_counter()
    response = await handler(request)
    resource = request.match_info.route.resource
    route = f"{request.method} {resource.canonical}" if resource else "other"
    request.app[METERS].requests.labels(route, response.status).observe(time.perf_counter() - start)
    return response


async def status(request: web.Request, asked: StatusWait) -> Status:
    """Show counts, lag, the classes, and whether the result has settled."""
    service, covered = request.app[SERVICE], False
    if asked.wait:
        with suppress(TimeoutError):
            await asyncio.wait_for(service.wait_settled(), asked.wait)
            covered = True
    activity = await service.activity()
    if asked.wait:
        activity = structs.replace(activity, settled=covered)
    return status_of(service.state, activity, request.app[METERS].rate(activity.received))


async def health(_: web.Request, __: Parameters) -> Health:
    """Answer while the process runs. It needs no token."""
    return Health()


async def ready(request: web.Request, _: Parameters) -> Health | web.Response:
    """Answer 200 when the tables are loaded and pages can be taken, and otherwise 503. It needs no token."""
    activity = await request.app[SERVICE].activity()
    return Health() if activity.ready else refusal(503, "The miner is not ready. /status says why.")


async def metrics(request: web.Request, _: Parameters) -> web.Response:
    """Show metrics for Prometheus."""
    own = generate_latest(request.app[METERS].registry)
    mined = generate_latest(StatusMetrics(await status(request, StatusWait())))
    return web.Response(body=mined + own, headers={"Content-Type": PROMETHEUS_TEXT})


ROUTES = [
    Route("GET", "/status", status, StatusWait, Status),
    Route("GET", "/health", health, answer=Health),
    Route("GET", "/ready", ready, answer=Health),
    Route("GET", "/metrics", metrics, gives=(PROMETHEUS_TEXT,)),
]
