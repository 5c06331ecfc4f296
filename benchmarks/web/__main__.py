"""The generator's command line."""

from pathlib import Path
from typing import Any

import click

from benchmarks.web import Recipe, generate


@click.command(context_settings={"show_default": True})
@click.argument("out_dir", type=click.Path(file_okay=False, path_type=Path))
@click.option("--pages", default=Recipe.pages, help="Records in the feed; at least 1,000 a class.")
@click.option("--language", type=click.Choice(["en", "zh"]), default=Recipe.language)
@click.option("--seed", default=Recipe.seed, help="The same seed gives the same web.")
@click.option("--gzip", "compress", is_flag=True, help="Write feed.jsonl.gz.")
@click.option("--later", is_flag=True, help="Also write 1% more pages to later.jsonl, and gold-later.tsv.")
@click.option("--classes", default=Recipe.classes, help="Classes past the fifth are invented.")
@click.option("--seeds-a-class", default=Recipe.seeds_a_class, help="Names of each class in seeds.csv.")
@click.option("--common-seeds", is_flag=True, help='Make the seeds everyday words such as "Up".')
@click.option("--giant-site", is_flag=True, help="Put half of all pages on one of the film sites.")
@click.option("--one-page-hosts", is_flag=True, help="Give every page of noise a host of its own.")
def main(out_dir: Path, compress: bool, later: bool, **settings: Any) -> None:
    """Write a simulated web with known truth to OUT_DIR: feed.jsonl, seeds.csv and gold.tsv.

    Example: python -m benchmarks.web web --pages 100000 --language zh --seed 1
    """
    try:
        click.echo(generate(out_dir, Recipe(**settings), compress=compress, later=later))
    except ValueError as error:
        raise click.UsageError(str(error)) from error
    except OSError as error:
        raise click.ClickException(f"Cannot write to {out_dir}: {error.strerror}.") from error


if __name__ == "__main__":
    main()
