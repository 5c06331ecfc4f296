"""What the commands that mine share: the options for settings, and taking in a seed file."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from streamnem.errors import StreamnemError

if TYPE_CHECKING:
    from streamnem.core.feedback import Edit

NAMES_LISTED = 5

seeds_option = click.option(
    "--seeds",
    "seed_file",
    metavar="FILE",
    help="CSV with the columns class and name, or a folder of CLASS.txt files. Replaces the last seed file.",
)


def settings_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options that change settings. The command receives one mapping, `changes`, for `change_settings`."""

    @click.option(
        "--method", type=click.Choice(["default", "paper"]), help="paper is the method as published."
    )
    @click.option("--config", metavar="FILE", help="A TOML file of settings.")
    @click.option(
        "--set", "pairs", metavar="NAME=VALUE", multiple=True, help="One setting, such as rounds=3."
    )
    @wraps(command)
    def with_changes(
        *arguments: Any, method: str | None, config: str | None, pairs: list[str], **options: Any
    ) -> Any:
        from streamnem.core.names import fold
        from streamnem.core.settings import Settings, change_settings

        changes = _read_config(config) if config else {}
        changes |= {"method": method} if method else {}
        changes |= dict(map(_split, pairs))
        changes = {name: fold(value) if isinstance(value, str) else value for name, value in changes.items()}
        change_settings(Settings(), changes)  # Refuse a bad one before anything is stored.
        return command(*arguments, changes=changes, **options)

    return with_changes


def seed_file_edits(seeds: dict[str, list[str]], log: Iterable["Edit"]) -> list["Edit"]:
    """Return the edit that makes `seeds` the seed file, or none if they already are, and say what changed."""
    from streamnem.core.feedback import Edit, file_seeds

    before, after = (
        {(c, name) for c, names in s.items() for name in names} for s in (file_seeds(log), seeds)
    )
    for verb, changed in (("added", after - before), ("removed", before - after)):
        if before and changed:
            listed = ", ".join(f"{name} ({label})" for label, name in sorted(changed)[:NAMES_LISTED])
            click.echo(
                f"Seeds {verb}: {len(changed):,}: {listed}{', ...' * (len(changed) > NAMES_LISTED)}", err=True
            )
    return [Edit("seed_file", seeds=seeds)] if before != after else []


def _read_config(path: str) -> dict[str, object]:
    import tomllib

    from streamnem.feeds.text import read_text

    text = "\n".join(read_text(path).splitlines()).replace("\N{NO-BREAK SPACE}", " ")
    try:
        # A file describes the whole method, so what it leaves out goes back to the default.
        return {"method": "default", **tomllib.loads(text)}
    except tomllib.TOMLDecodeError as error:
        raise StreamnemError(f'{path} is not TOML: {error}. Write lines such as: method = "paper"') from error


def _split(pair: str) -> tuple[str, object]:
    name, equals, value = (part.strip() for part in pair.partition("="))
    if not equals:
        raise click.BadParameter(f"{pair!r} is not NAME=VALUE.", param_hint="--set")
    name = name.replace("-", "_")
    return name, [word.strip() for word in value.split(",") if word.strip()] if name.endswith(
        "_words"
    ) else value
