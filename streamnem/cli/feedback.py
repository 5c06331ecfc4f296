"""`streamnem seeds`, `accept`, `reject`, `forget` and `undo`: correcting the miner."""

import math
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from streamnem.cli.readable import counted, echo_json, echo_lines, table
from streamnem.cli.source import Source, checked, class_option, json_option, source_options, text_option

if TYPE_CHECKING:
    from streamnem.core.feedback import Edit

TARGETS_LISTED = 5

wait_option = click.option(
    "--wait/--no-wait", default=True, help="Wait for the rescoring, and show how the classes changed."
)


def verdict_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for add in (
        wait_option,
        click.option("--site", "sites", metavar="SITE", multiple=True, help="A site. May be repeated."),
        click.option("--pattern", "ids", metavar="ID", multiple=True, help="A pattern. May be repeated."),
        text_option("--class", "label", metavar="CLASS", help="The class of the names."),
        source_options(),
        click.argument("names", metavar="[NAME]...", nargs=-1),
    ):
        command = add(command)
    return command


@click.group()
def seeds() -> None:
    """Add, remove or list seeds.

    \b
    Example:
      streamnem seeds add --state crawl.state --class film "Heat" "The Third Man"
    """


@seeds.command("add")
@click.argument("names", metavar="[NAME]...", nargs=-1)
@source_options()
@text_option("--class", "label", metavar="CLASS", help="Their class, which may be new.")
@click.option("--file", metavar="FILE", help="Add the seeds of this file, with the columns class and name.")
@wait_option
def add_seeds(source: Source, names: tuple[str, ...], label: str, file: str | None, wait: bool) -> None:
    """Add seeds, to a class that may be new.

    \b
    Example:
      streamnem seeds add --state crawl.state --class film "Heat" "The Third Man"
    """
    from streamnem.feeds.seeds import read_seeds

    if bool(names) != bool(label) or not (names or file):
        raise click.UsageError("Give --class and some names, or --file.")
    _give(source, wait, "add_seed", names, label, read_seeds(file) if file else {})


@seeds.command("remove")
@click.argument("names", metavar="[NAME]...", nargs=-1)
@source_options()
@class_option
@click.option("--all", "whole", is_flag=True, help="Remove the whole class.")
@wait_option
def remove_seeds(source: Source, names: tuple[str, ...], label: str, whole: bool, wait: bool) -> None:
    """Remove seeds, or a whole class. A name that is no longer a seed may still be mined.

    \b
    Examples:
      streamnem seeds remove --state crawl.state "Heat"
      streamnem seeds remove --state crawl.state --class film --all
    """
    if bool(names) == whole or (whole and not label):
        raise click.UsageError("Give some names, or --class and --all.")
    _give(source, wait, "remove_class" if whole else "remove_seed", names, label)


@seeds.command("list")
@source_options()
@class_option
@json_option
def show_seeds(source: Source, label: str, as_json: bool) -> None:
    """Print the seeds, accepted names included, as a seed file.

    \b
    Example:
      streamnem seeds list --state crawl.state > seeds.csv
    """
    from streamnem.exports.writers import FORMULA, csv_lines
    from streamnem.queries.feedback import SeedListing, list_seeds

    listed = source.ask(list_seeds, checked(SeedListing(label)))
    # A space keeps a formula text in a spreadsheet, and unlike an apostrophe is dropped from a seed.
    pairs = ((own, name) for own, names in listed.seeds.items() for name in names)
    rows = [[" " * bool(FORMULA.match(cell)) + cell for cell in pair] for pair in pairs]
    return echo_json(listed) if as_json else click.echo(csv_lines([("class", "name"), *rows]), nl=False)


@click.command()
@verdict_options
def accept(**options: Any) -> None:
    """Accept names, patterns or sites. An accepted name is kept, and serves as a seed.

    \b
    Examples:
      streamnem accept --state crawl.state --class film "Heat"
      streamnem accept --state crawl.state --pattern 3f9c01d2ab
    """
    _judge("accept", **options)


@click.command()
@verdict_options
def reject(**options: Any) -> None:
    """Reject names, patterns or sites.

    All that rested on them is withdrawn. A name is rejected in every class unless you give --class,
    and counts against its patterns.

    \b
    Examples:
      streamnem reject --state crawl.state "Page not found"
      streamnem reject --state crawl.state --site spam.example
    """
    _judge("reject", **options)


@click.command()
@click.argument("sites", metavar="SITE...", nargs=-1, required=True)
@source_options()
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@wait_option
def forget(source: Source, sites: tuple[str, ...], yes: bool, wait: bool) -> None:
    """Delete a site's pages and keep it out for good.

    A site is a registrable domain with all its subdomains. This cannot be undone; `reject --site` can.

    \b
    Example:
      streamnem forget --state crawl.state private.example
    """
    from streamnem.core.urls import site_of

    if not yes and sys.stdin.isatty():
        click.confirm(
            f"Delete every page of {', '.join(map(site_of, sites))} for good?", abort=True, err=True
        )
    _give(source, wait, "forget_site", sites)


@click.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@source_options()
@click.option("--list", "listing", is_flag=True, help="Instead, list the edits and their ids.")
@wait_option
def undo(source: Source, ids: tuple[str, ...], listing: bool, wait: bool) -> None:
    """Undo the last edit to seeds or feedback, or those named.

    \b
    Examples:
      streamnem undo --state crawl.state
      streamnem undo --state crawl.state --list
    """
    from streamnem.cli.reports import moment
    from streamnem.queries.feedback import feedback_log
    from streamnem.queries.parameters import Parameters

    if not listing:
        return _give(source, wait, "undo", ids)
    entries = source.ask(feedback_log, Parameters()).entries
    rows = [(e.edit.id, moment(e.edit.at), _described(e.edit) + " (undone)" * e.undone) for e in entries]
    return echo_lines(table(["id", "time", "edit"], rows))


def _judge(
    verb: str,
    source: Source,
    names: tuple[str, ...],
    ids: tuple[str, ...],
    sites: tuple[str, ...],
    label: str,
    wait: bool,
) -> None:
    if len(names) > 1 and names[0] in ("name", "pattern", "site") and not (ids or sites):
        return _give(source, wait, f"{verb}_{names[0]}", names[1:], label)  # As in: reject pattern ID
    given = {
        kind: targets for kind, targets in (("name", names), ("pattern", ids), ("site", sites)) if targets
    }
    if len(given) != 1:
        raise click.UsageError("Give either names, or --pattern, or --site.")
    [(kind, targets)] = given.items()
    return _give(source, wait, f"{verb}_{kind}", targets, label)


def _give(
    source: Source,
    wait: bool,
    action: Any,
    targets: tuple[str, ...],
    label: str = "",
    seeds: dict[str, list[str]] | None = None,
) -> None:
    from streamnem.queries.feedback import Feedback, feedback_log
    from streamnem.queries.parameters import Parameters

    feedback = checked(Feedback(action, list(targets), label, seeds or {}))
    before = {summary.label: summary.names for summary in source.status().classes}
    edits = source.give(feedback).edits
    if action == "undo":
        log = source.ask(feedback_log, Parameters()).entries
        echo_lines(f"Undid {e.edit.id}: {_described(e.edit)}" for e in log if e.edit.id in edits[0].targets)
    else:
        echo_lines(f"Recorded {edit.id}: {_described(edit)}" for edit in edits)
    if wait:
        classes = source.status(math.inf).classes
        after = {summary.label: summary.names for summary in classes}
        changes = {own: after.get(own, 0) - before.get(own, 0) for own in before | after}
        lines = [
            f"{own}: {counted(after.get(own, 0), 'name')} ({change:+,})"
            for own, change in changes.items()
            if change
        ]
        echo_lines(lines or ["No class changed its size."])
        seeded = {edit.label for edit in edits if edit.action == "add_seed"}
        echo_lines(f"{c.label} has no names. {c.advice}" for c in classes if c.label in seeded and c.advice)


def _described(edit: "Edit") -> str:
    targets = edit.targets or [f"{len(names):,} of {label}" for label, names in edit.seeds.items()]
    listed = "; ".join(targets[:TARGETS_LISTED]) + f" and {len(targets) - TARGETS_LISTED:,} more" * (
        len(targets) > TARGETS_LISTED
    )
    label = f"({edit.label})" if targets and edit.label else edit.label
    return " ".join(filter(None, [edit.action.replace("_", " "), listed, label]))
