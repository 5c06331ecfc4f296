"""`streamnem mine`: files in, names out, with no broker."""

from collections.abc import Iterator
from contextlib import ExitStack
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import click

from streamnem.cli.feed_options import column_options, report_rejects
from streamnem.cli.mining_options import seed_file_edits, seeds_option, settings_options
from streamnem.cli.output import open_output
from streamnem.cli.progress import ProgressLine
from streamnem.cli.readable import counted
from streamnem.cli.signals import unwinding_on_signals
from streamnem.errors import StreamnemError

if TYPE_CHECKING:
    from streamnem.core.results import ClassSummary
    from streamnem.feeds import Columns
    from streamnem.tables.state import State

LISTED = 5


@click.command()
@click.argument("feeds", metavar="[FEED]...", nargs=-1)
@seeds_option
@click.option("--state", "folder", metavar="DIR", help="Keep pages and results here, to add to and to query.")
@click.option(
    "--output", metavar="FILE", help="Write the names here: .jsonl, .csv, .txt and more, or - for stdout."
)
@settings_options
@click.option(
    "--processes", type=click.IntRange(1), help="How many processes share the work.  [default: one a core]"
)
@column_options
def mine(
    feeds: tuple[str, ...],
    seed_file: str | None,
    folder: str | None,
    output: str | None,
    changes: dict[str, object],
    processes: int | None,
    columns: "Columns",
) -> None:
    """Mine names from feeds of URLs and titles.

    A FEED is a file, a folder, or - for standard input. With --state, a later run adds pages or changes
    the seeds or settings, and keeps what it does not mention.

    \b
    Example:
      streamnem mine crawl.jsonl.gz --seeds seeds.csv --state crawl.state --output names.csv
      streamnem mine more.warc.gz --state crawl.state
    """
    from streamnem.core.settings import change_settings
    from streamnem.core.urls import site_of
    from streamnem.drivers.batch import store_feeds
    from streamnem.drivers.processes import Processes, default_processes, prefer_speed_to_collection
    from streamnem.drivers.settling import settle
    from streamnem.exports import export, format_for
    from streamnem.feeds import Rejects, read_chunks
    from streamnem.feeds.seeds import read_seeds
    from streamnem.tables.state import open_state

    if not folder and not (feeds and seed_file):
        raise click.UsageError("Give a FEED and --seeds, or the --state of an earlier run.")
    format = format_for(output) if output else None
    seeds = read_seeds(seed_file) if seed_file else None
    chunks, rejects = read_chunks(feeds, columns), Rejects()
    prefer_speed_to_collection()
    if feeds:
        # Load the public suffix list before the fork, and not in each process. Two labels would not need it.
        site_of("www.example.com")

    with ExitStack() as stack:
        count = processes or default_processes()
        mapper = stack.enter_context(Processes(count)) if count > 1 else map
        stack.enter_context(unwinding_on_signals())  # After the fork, or the processes would do so too.
        file = stack.enter_context(open_output(output)) if output else None
        path = folder or stack.enter_context(TemporaryDirectory(prefix="streamnem-"))
        state = stack.enter_context(open_state(path, write=True, create=bool(seeds)))
        if seeds:
            state.feedback.append(seed_file_edits(seeds, state.feedback.log()))
        if not state.feedback.guidance().seeds:
            raise StreamnemError(f"The state in {path} has no seeds. Give some with --seeds.")
        state.settings = change_settings(state.settings, changes)
        stack.callback(report_rejects, rejects)
        with ProgressLine() as progress:
            store_feeds(state, chunks, rejects, mapper, progress)
            settle(state, mapper, threads=count, progress=progress)
        if file and format:
            file.writelines(export(state.generations.current().rows(), format))
        click.echo("\n".join(_summary(state, folder, output)), err=output in ("-", "/dev/stdout"))


def _summary(state: "State", folder: str | None, output: str | None) -> Iterator[str]:
    manifest, totals = state.generations.current().manifest, state.sites.totals()
    yield (
        f"{counted(sum(c.names for c in manifest.classes), 'name')} from {counted(totals.pages, 'page')} "
        f"on {counted(totals.sites, 'site')}, in {counted(manifest.rounds, 'round')}."
    )
    for summary in manifest.classes:
        yield from _class_lines(summary)
    if output and output != "-":
        yield f"\nThe names are in {output}."
    elif not output:
        yield (
            f"\nList them with: streamnem entities --state {folder}"
            if folder
            else "\nNothing was kept. Add --output FILE for the names, or --state DIR to query and correct them."
        )
    if folder and any(summary.unmatched for summary in manifest.classes):
        yield f"See why a seed matched nothing with: streamnem explain --state {folder} NAME"


def _class_lines(summary: "ClassSummary") -> Iterator[str]:
    yield f"\n{summary.label}: {counted(summary.names, 'name')} from {counted(summary.seeds, 'seed')}"
    sites = [f"{site} ({names:,})" for site, names in summary.sites.items()]
    if summary.best:
        yield f"  best:  {'; '.join(summary.best[:LISTED])}"
    if sites:
        yield f"  sites: {_some(sites, summary.site_count, ', ')}"
    if summary.unmatched:
        yield f"  seeds that matched nothing: {_some(list(summary.unmatched), summary.unmatched_count, '; ', 20)}"
    if summary.advice:
        yield f"  {summary.advice}"


def _some(items: list[str], total: int, separator: str, limit: int = LISTED) -> str:
    return separator.join(items[:limit]) + (f" and {total - limit:,} more" if total > limit else "")
