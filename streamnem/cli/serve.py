"""`streamnem serve`: the live miner in one process."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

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
