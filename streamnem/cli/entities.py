"""`streamnem entities`: list or export the names."""

from typing import TYPE_CHECKING, Any

import click

from streamnem.cli.output import open_output
from streamnem.cli.readable import echo_lines, padded, width
from streamnem.cli.source import Source, checked, class_option, source_options, text_option
from streamnem.exports import FORMATS, Format, format_for

if TYPE_CHECKING:
    from streamnem.queries.entities import Listing


@click.command()
@source_options()
@class_option
@text_option("--search", metavar="TEXT", help="Only names that hold this text, in any case.")
@text_option("--prefix", metavar="TEXT", help="Only names that begin with this text.")
@click.option(
    "--min-score", default=0.0, type=click.FloatRange(0, 1), help="Only names with at least this score."
)
@text_option("--pattern", metavar="ID", help="Only names that this pattern extracts.")
@text_option("--site", metavar="SITE", help="Only names that this site supplies.")
@click.option("--format", type=click.Choice(list(FORMATS)), help="Export in this format.")
@click.option(
    "--output", "-o", metavar="FILE", help="Export to this file. Its suffix can stand for --format."
)
def entities(source: Source, label: str, format: Format | None, output: str | None, **filters: Any) -> None:
    """List the names, best first, or export them.

    The list marks provisional names, which no rescoring has confirmed yet. Exports leave them out.

    \b
    Examples:
      streamnem entities --state crawl.state --class film --search "star wars"
      streamnem entities --state crawl.state --min-score 0.9 --output names.csv
      streamnem entities --url http://127.0.0.1:6066 --format spacy > patterns.jsonl
    """
    from streamnem.queries.entities import Export, Listing
    from streamnem.queries.parameters import MAX_LIMIT

    if not (format or output):
        _list(source, checked(Listing(label, **filters, limit=MAX_LIMIT)))
        return
    asked = checked(Export(label, **filters, format=format or format_for(output or "-")))
    with open_output(output) as file:
        file.writelines(source.export(asked))


def _list(source: Source, asked: "Listing") -> None:
    from msgspec.structs import replace

    from streamnem.queries.entities import list_entities

    cursor: str | None = ""
    size = 0
    while cursor is not None:
        page = source.ask(list_entities, replace(asked, cursor=cursor))
        cursor = page.next
        labels = {entity.label for entity in page.entities}
        size = max([size, *map(width, labels)])
        columns = {label: padded(label, size) for label in labels}
        echo_lines(
            f"{e.score:.3f}  {columns[e.label]}  {e.name}{'  (provisional)' * e.provisional}"
            for e in page.entities
        )
    if not size:
        click.echo(
            "No names. `streamnem status` shows the classes; `streamnem explain` why a name is missing.",
            err=True,
        )
