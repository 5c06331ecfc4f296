"""`streamnem read`: show what would be mined."""

from typing import TYPE_CHECKING

import click

from streamnem.cli.feed_options import column_options, report_rejects
from streamnem.cli.output import open_output

if TYPE_CHECKING:
    from streamnem.feeds import Columns


@click.command()
@click.argument("feeds", metavar="FEED...", nargs=-1, required=True)
@column_options
def read(feeds: tuple[str, ...], columns: "Columns") -> None:
    """Print the pages that would be mined, as JSON lines.

    A FEED is a file, a folder, or - for standard input. Files may be JSON lines, a JSON array,
    CSV, TSV, WARC, WAT or ARC, and plain, gzip or zstd.

    \b
    Example:
      streamnem read crawl.warc.gz | head
    """
    import msgspec

    from streamnem.feeds import Rejects, read_feeds

    rejects, encoder = Rejects(), msgspec.json.Encoder()
    try:
        with open_output(None) as output:
            for pages in read_feeds(feeds, rejects, columns):
                output.write(
                    encoder.encode_lines([{"url": p.url, "title": p.title} for p in pages if p.title])
                )
                output.flush()
    finally:
        report_rejects(rejects)
