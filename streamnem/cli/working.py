"""Running a worker for `worker` and `replay`: from the options to the last signal."""

import asyncio
import gc
import logging
import signal
import sys
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from tempfile import TemporaryDirectory

import click

from streamnem.agents.apps import amend
from streamnem.agents.charter import Charter, FeedbackLog
from streamnem.agents.cluster import Cluster, with_cluster
from streamnem.agents.connection import connection_to
from streamnem.agents.session import Options
from streamnem.agents.stores import StateTable
from streamnem.agents.topics import Topics
from streamnem.agents.worker import Worker
from streamnem.cli.mining_options import seed_file_edits
from streamnem.drivers.processes import default_processes
from streamnem.errors import StreamnemError
from streamnem.feeds.seeds import read_seeds
from streamnem.tables.state import open_state
from streamnem.tables.worker_offsets import claim
from streamnem.web.server import listening


def work(
    topics: Topics,
    open_app: Callable[[Cluster], Awaitable[tuple[Charter, FeedbackLog]]],
    *,
    broker: str,
    folder: str | None,
    seed_file: str | None,
    changes: dict[str, object],
    follow: bool,
    host: str,
    port: int,
    interval: float,
    session_timeout: float,
    processes: int | None,
) -> None:
    """Run until a signal, or without `follow` until the result has settled."""
    seeds, connection = read_seeds(seed_file) if seed_file else None, connection_to(broker)
    options = Options(interval, session_timeout, processes or max(default_processes() - 1, 1))
    _prepare_process()
    with ExitStack() as stack:
        folder = folder or stack.enter_context(TemporaryDirectory(prefix="streamnem-"))
        state = stack.enter_context(open_state(folder, create=True, worker=True))

        async def join(cluster: Cluster) -> Charter:
            charter, feedback = await open_app(cluster)
            claim(state, topics.app, charter.id)
            await amend(
                cluster, topics, feedback, seed_file_edits(seeds, feedback.edits) if seeds else [], changes
            )
            if not seeds and not feedback.edits:
                click.echo(
                    "There are no seeds yet. Give --seeds, or use `streamnem seeds add --url`.", err=True
                )
            return charter

        charter = with_cluster(broker, join)
        worker = Worker(state, connection, topics, charter, options)
        asyncio.run(_run(worker, _serve(worker, charter, host, port) if follow else _settle(worker, topics)))


async def _run(worker: Worker, purpose: Awaitable[None]) -> None:
    task, working = asyncio.ensure_future(purpose), asyncio.create_task(worker.run())
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, task.cancel)
    try:
        await task
    finally:
        await worker.stop(working)


async def _serve(worker: Worker, charter: Charter, host: str, port: int) -> None:
    async with listening(worker, host, port) as url:
        click.echo(f"Listening on {url}. Mining the topic {charter.pages}.", err=True)
        try:
            await asyncio.Event().wait()
        except asyncio.CancelledError:
            click.echo("Stopping.", err=True)


async def _settle(worker: Worker, topics: Topics) -> None:
    try:
        await worker.wait_settled()
    except asyncio.CancelledError:
        raise StreamnemError("The replay was stopped. Run the same command again to go on.") from None
    names = sum(summary.names for summary in worker.state.generations.current().manifest.classes)
    click.echo(
        f"{topics.app} has settled: {names:,} names from {(await worker.activity()).pages:,} pages.", err=True
    )


def _prepare_process() -> None:
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    logging.getLogger("streamnem").setLevel(logging.INFO)
    for library in ("faust", "mode", StateTable.__module__):  # The worker reports what stops Faust.
        logging.getLogger(library).setLevel(logging.CRITICAL)
    # A query should wait neither for a thread's turn nor for the collector to walk through Faust's modules.
    sys.setswitchinterval(0.001)
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
