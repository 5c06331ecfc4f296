"""What the commands that read feeds share: the options that name columns, and the report of bad records."""

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from streamnem.feeds import Rejects

_OPTIONS = {
    "url": ("--url-column", "The column or key with the URL, if not url, link or Address."),
    "title": ("--title-column", "The column or key with the title, if not title or Title 1."),
    "status": ("--status-column", "The column or key with the HTTP status, if not status or Status Code."),
    "fetched_at": ("--time-column", "The column or key with the time of the crawl, if not fetched_at."),
}


def column_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options that name columns. The command receives them as one argument, `columns`."""

    @wraps(command)
    def with_columns(*arguments: Any, **options: Any) -> Any:
        from streamnem.feeds import Columns

        columns = Columns(**{field: options.pop(f"{field}_column") for field in _OPTIONS})
        return command(*arguments, columns=columns, **options)

    for field, (flag, explanation) in reversed(_OPTIONS.items()):
        click.option(flag, f"{field}_column", metavar="NAME", help=explanation)(with_columns)
    return with_columns


def report_rejects(rejects: "Rejects") -> None:
    """Say on standard error how many records were skipped, why, and where each reason was first met."""
    if not rejects.total:
        return
    click.echo(f"Skipped {rejects.total:,} bad record{'s' * (rejects.total > 1)}:", err=True)
    for reason, number in rejects.counts.most_common():
        first = rejects.first[reason]
        click.echo(
            f"  {number:,} {reason}; first at {first.source}:{first.line}  {first.text[:100]}".rstrip(),
            err=True,
        )
