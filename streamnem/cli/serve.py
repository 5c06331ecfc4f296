"""`streamnem serve`: the live miner in one process."""

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from streamnem.cli.mining_options import seed_file_edits, seeds_option, settings_options

if TYPE_CHECKING:
    from streamnem.drivers.serve import LiveMiner

DEFAULT_PORT = 6066


def listen_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add `--host` and `--port`. An address that needs a token is refused before the command starts."""

    @click.option(
        "--host", default="127.0.0.1", help="The address to listen on. Any other needs STREAMNEM_TOKEN."
    )
    @click.option(
        "--port", default=DEFAULT_PORT, type=click.IntRange(0, 65535), help="0 takes any free port."
    )
    @wraps(command)
    def with_address(*arguments: Any, host: str, **options: Any) -> Any:
        from streamnem.web.access import token_for

        token_for(host)
        return command(*arguments, host=host, **options)

    return with_address


@click.command()
@click.option(
    "--state", "folder", required=True, metavar="DIR", help="The state folder. It is made if need be."
)
@seeds_option
@listen_options
@click.option(
    "--interval",
    default=2.0,
    type=click.FloatRange(0, 86_400),
    metavar="SECONDS",
    help="The least rest between rescorings while pages arrive. Feedback does not wait for it.",
)
@settings_options
def serve(
    folder: str, seed_file: str | None, host: str, port: int, interval: float, changes: dict[str, object]
) -> None:
    """Mine continuously in one process, with HTTP and a web page.

    \b
    Example:
      streamnem serve --state crawl.state --seeds seeds.csv
      curl --data-binary @feed.jsonl http://127.0.0.1:6066/pages
    """
    import asyncio

    from streamnem.core.settings import change_settings
    from streamnem.drivers.processes import default_processes
    from streamnem.drivers.serve import LiveMiner
    from streamnem.feeds.seeds import read_seeds
    from streamnem.tables.state import open_state

    seeds = read_seeds(seed_file) if seed_file else None
    processes = max(default_processes() - 1, 1)  # One core is left to answer the queries.
    with open_state(folder, create=True) as state:
        state.settings = change_settings(state.settings, changes)
        if seeds:
            state.feedback.append(seed_file_edits(seeds, state.feedback.log()))
        asyncio.run(_run(LiveMiner(state, processes, interval), host, port))


async def _run(miner: "LiveMiner", host: str, port: int) -> None:
    import asyncio
    import signal

    from streamnem.web.server import listening

    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with miner.running(), listening(miner, host, port) as url:
        click.echo(f"Listening on {url}. Open it in a browser, or send pages to {url}/pages.", err=True)
        await stop.wait()
