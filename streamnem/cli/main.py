"""The `streamnem` command: finds the subcommand, and turns failures into one line and an exit status."""

import os
import sys
from importlib import import_module
from typing import Any

import click

from streamnem.errors import StreamnemError

# Command name -> module in this package, which defines a command of that name.
COMMANDS = {
    "mine": "mine",
    "read": "read",
    "entities": "entities",
    "patterns": "inspect",
    "explain": "inspect",
    "status": "inspect",
    "seeds": "feedback",
    "accept": "feedback",
    "reject": "feedback",
    "forget": "feedback",
    "undo": "feedback",
    "evaluate": "compare",
    "diff": "compare",
    "serve": "serve",
    "worker": "kafka",
    "ingest": "kafka",
    "replay": "kafka",
    "drop": "kafka",
    "mentions": "mentions",
    "facts": "facts",
    "relations": "relations",
}
MULTIPLYING_MATRICES = {"mentions", "facts", "relations"}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"streamnem.cli.{COMMANDS[cmd_name]}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except StreamnemError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            # The reader has had enough, as `head` does. Python flushes once more at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(0)
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{where}{error.strerror or error}") from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="streamnem")
@click.pass_context
def main(context: click.Context) -> None:
    """Mine named entities from a crawler's URLs and titles.

    \b
    Example:
      streamnem mine feed.jsonl.gz --seeds seeds.csv --state crawl.state
      streamnem entities --state crawl.state --class film
    """
    if context.invoked_subcommand not in MULTIPLYING_MATRICES:
        # Or NumPy starts a thread a core as it is imported, and each spins for 60 ms.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
