"""`streamnem patterns`, `explain` and `status`: what the miner believes, and why."""

import math
from itertools import count
from typing import TYPE_CHECKING

import click

from streamnem.cli.readable import echo_json, echo_lines
from streamnem.cli.source import Source, checked, class_option, json_option, source_options, text_option
from streamnem.errors import StreamnemError

if TYPE_CHECKING:
    from streamnem.queries.patterns import Judged


@click.command()
@click.argument("pattern_id", metavar="[ID]", required=False)
@source_options()
@class_option
@text_option("--site", metavar="SITE", help="Only this site.")
@click.option("--all", "everything", is_flag=True, help="Also the patterns that were refused.")
@click.option(
    "--review", is_flag=True, help="Those you have not judged, the one that decides most names first."
)
@json_option
def patterns(
    source: Source,
    pattern_id: str | None,
    label: str,
    site: str,
    everything: bool,
    review: bool,
    as_json: bool,
) -> None:
    """List the accepted patterns, or show one in full.

    \b
    Examples:
      streamnem patterns --state crawl.state --class film
      streamnem patterns --state crawl.state --review
    """
    from streamnem.cli import reports
    from streamnem.queries.patterns import PatternId, show_pattern

    if pattern_id:
        one = source.ask(show_pattern, checked(PatternId(pattern_id)))
        return echo_json(one) if as_json else echo_lines(reports.pattern_lines(one))
    listed = _all_patterns(source, label, site, everything, review)
    return echo_json(listed) if as_json else echo_lines(reports.pattern_table(listed, everything or review))


@click.command()
@click.argument("words", metavar="NAME", nargs=-1, required=True)
@source_options()
@class_option
@click.option(
    "--pages", type=click.IntRange(0), metavar="N", help="Search so many titles for a missing name."
)
@json_option
def explain(source: Source, words: tuple[str, ...], label: str, pages: int | None, as_json: bool) -> None:
    """Show the evidence for a name, or why it was not mined.

    \b
    Example:
      streamnem explain --state crawl.state "The Third Man"
    """
    from streamnem.cli import reports
    from streamnem.queries import explanations, missing

    asked = explanations.Explain(" ".join(words), label, missing.PAGES_SEARCHED if pages is None else pages)
    explanation = source.ask(explanations.explain, checked(asked))
    return echo_json(explanation) if as_json else echo_lines(reports.explanation_lines(explanation))


@click.command()
@source_options()
@click.option("--wait", is_flag=True, help="First wait until the result covers all that has come in so far.")
@click.option("--timeout", type=click.FloatRange(0, min_open=True), metavar="SECONDS", help="Wait no longer.")
@click.option("--rejected", is_flag=True, help="Instead, list the latest records that were skipped as bad.")
@json_option
def status(source: Source, wait: bool, timeout: float | None, rejected: bool, as_json: bool) -> None:
    """Show counts, lag and the last rescoring.

    \b
    Examples:
      streamnem status --state crawl.state
      streamnem status --url http://127.0.0.1:6066 --wait --timeout 600
    """
    from streamnem.cli import reports
    from streamnem.queries.overview import BadRecordListing, bad_records
    from streamnem.tables.rejects import RECORDS_KEPT

    current = source.status(timeout or (math.inf if wait else 0))
    if rejected:
        bad = source.ask(bad_records, BadRecordListing(RECORDS_KEPT))
        echo_json(bad) if as_json else echo_lines(reports.bad_record_lines(bad))
    else:
        echo_json(current) if as_json else echo_lines(reports.status_lines(current))
    if timeout and not current.settled:
        raise StreamnemError(f"The result did not settle within {timeout:g} s. Wait longer.")


def _all_patterns(source: Source, label: str, site: str, everything: bool, review: bool) -> list["Judged"]:
    from streamnem.queries.parameters import MAX_LIMIT
    from streamnem.queries.patterns import PatternListing, Review, list_patterns, review_queue

    listed: list[Judged] = []
    for offset in count(0, MAX_LIMIT):
        if review:
            page = source.ask(review_queue, checked(Review(label, site, MAX_LIMIT, offset)))
        else:
            asked = PatternListing(label, site, "all" if everything else "accepted", MAX_LIMIT, offset)
            page = source.ask(list_patterns, checked(asked))
        listed += page.patterns
        if offset + MAX_LIMIT >= page.total:
            break
    return listed
