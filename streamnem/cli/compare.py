"""`streamnem evaluate` and `diff`: measuring a result, and comparing two."""

import io
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from streamnem.cli.output import open_output
from streamnem.cli.readable import echo_json, echo_lines, table
from streamnem.cli.source import Source, class_option, json_option, open_source, source_options
from streamnem.errors import StreamnemError

if TYPE_CHECKING:
    from streamnem.core.evaluation import Difference
    from streamnem.core.results import Row

T = TypeVar("T")
Classes = dict[str, list["Row"]]
Seeds = dict[str, list[str]]


@click.command()
@click.argument("result", required=False)
@source_options(required=False)
@class_option
@click.option("--reference", metavar="FILE", help="All the right names, in the form of a seed file.")
@click.option(
    "--seeds", "seed_file", metavar="FILE", help="More seeds to leave out, for a RESULT that is a file."
)
@click.option(
    "--sample", default=100, type=click.IntRange(1), metavar="N", help="Names to draw from each class."
)
@click.option("--output", "-o", metavar="FILE", help="Write the sample to this new CSV file.")
@click.option("--labels", metavar="FILE", help="A sample in which you have filled in y or n.")
@json_option
def evaluate(
    source: Source | None,
    result: str | None,
    label: str,
    reference: str | None,
    seed_file: str | None,
    sample: int,
    output: str | None,
    labels: str | None,
    as_json: bool,
) -> None:
    """Measure a result by a reference list or a labelled sample.

    RESULT is an exported file, a state folder or a URL. Seeds count toward no figure. With neither
    --reference nor --labels, it draws the sample.

    \b
    Examples:
      streamnem evaluate --state crawl.state --reference known.csv
      streamnem evaluate --state crawl.state --output sample.csv
      streamnem evaluate --labels sample.csv
    """
    from streamnem.feeds.seeds import read_seeds

    if sum(map(bool, (reference, labels, output))) > 1:
        raise click.UsageError("Give only one of --reference, --labels and --output.")
    if labels:
        return _estimate(labels, label, as_json)
    if bool(source) == bool(result):
        raise click.UsageError("Give one result: an exported file, --state DIR or --url URL.")
    classes, seeds = _from_source(source) if source else _read(result or "")
    for own, names in _in_classes(read_seeds(seed_file) if seed_file else {}, classes).items():
        seeds[own] = seeds.get(own, []) + names
    if reference:
        return _measure(classes, _only(label, _in_classes(read_seeds(reference), classes)), seeds, as_json)
    return _draw(_only(label, classes), seeds, sample, output)


@click.command()
@click.argument("before")
@click.argument("after")
@class_option
@click.option(
    "--tolerance", default=0.0, type=click.FloatRange(0), help="Ignore a score that moved no further."
)
@click.option("--limit", default=10, type=click.IntRange(0), help="Names to show of each kind. JSON has all.")
@click.option("--exit-code", is_flag=True, help="Exit with status 1 if the results differ.")
@json_option
def diff(
    before: str, after: str, label: str, tolerance: float, limit: int, exit_code: bool, as_json: bool
) -> None:
    """Compare two results. Each is a state folder, a URL or an exported file.

    \b
    Examples:
      streamnem diff yesterday.jsonl crawl.state
      streamnem diff http://127.0.0.1:6066 http://127.0.0.1:6067 --class film
    """
    from streamnem.core.evaluation import compare

    old, new = (
        {own: {row.name: row.score for row in rows} for own, rows in _read(result)[0].items()}
        for result in (before, after)
    )
    differences = _only(label, compare(old, _in_classes(new, old), tolerance))
    echo_json(differences) if as_json else echo_lines(_difference_lines(differences, limit))
    if exit_code and any(d.added or d.removed or d.changed for d in differences.values()):
        raise SystemExit(1)


def _read(result: str) -> tuple[Classes, Seeds]:
    from streamnem.exports.reading import read_export

    path = Path(result)
    is_url = not path.exists() and ":" in result
    if is_url or path.is_dir():
        with closing(open_source(result, result if is_url else None)) as source:
            return _from_source(source)
    if result != "-" and not path.exists():
        raise StreamnemError(f"There is no file or folder {result}. Give an export, a state folder or a URL.")
    classes = _by_class(read_export(result))
    return classes, {label: [row.name for row in rows if row.seed] for label, rows in classes.items()}


def _from_source(source: Source) -> tuple[Classes, Seeds]:
    from streamnem.exports.reading import read_json_lines
    from streamnem.feeds.streams import PieceStream
    from streamnem.queries.entities import Export
    from streamnem.queries.feedback import SeedListing, list_seeds

    classes = _by_class(
        read_json_lines(io.BufferedReader(PieceStream(source.export(Export()))), "the result")
    )
    seeds = source.ask(list_seeds, SeedListing()).seeds
    return {label: [] for label in seeds} | classes, seeds


def _by_class(rows: Iterable["Row"]) -> Classes:
    classes: Classes = defaultdict(list)
    for row in rows:
        classes[row.label].append(row)
    return {label: sorted(own, key=lambda row: -row.score) for label, own in classes.items()}


def _in_classes(names: dict[str, T], classes: Iterable[str]) -> dict[str, T]:
    """Spell the classes of `names` as `classes` does, where only their case differs."""
    from streamnem.queries.parameters import find_class

    return {find_class(label, classes) or label: own for label, own in names.items()}


def _only(label: str, classes: dict[str, T]) -> dict[str, T]:
    from streamnem.queries.parameters import known_class

    return {(own := known_class(label, classes)): classes[own]} if label else classes


def _names(classes: Classes) -> dict[str, list[str]]:
    return {label: [row.name for row in rows] for label, rows in classes.items()}


def _measure(classes: Classes, reference: Seeds, seeds: Seeds, as_json: bool) -> None:
    from streamnem.core import evaluation

    if classes and not classes.keys() & reference.keys():
        raise StreamnemError(
            f"The reference list has {', '.join(reference)}, and the result {', '.join(classes)}. "
            "Give the classes the same names."
        )
    measures = evaluation.evaluate(_names(classes), reference, seeds)
    rows = [
        (label, m.precision_500, m.precision_5000, m.precision, m.coverage, m.volume, m.to_find)
        for label, m in measures.items()
    ]
    header = ["class", "top 500", "top 5,000", "precision", "coverage", "volume", "reference"]
    return echo_json(measures) if as_json else echo_lines(table(header, rows))


def _draw(classes: Classes, seeds: Seeds, size: int, output: str | None) -> None:
    from streamnem.core.evaluation import draw_sample
    from streamnem.exports.samples import write_sample

    if output and Path(output).is_file():
        raise StreamnemError(
            f"{output} exists, and may hold your labels. Name a new file, or pass it to --labels."
        )
    rows = {(row.label, row.name): row for own in classes.values() for row in own}
    drawn = [
        rows[label, name]
        for label, names in draw_sample(_names(classes), seeds, size).items()
        for name in names
    ]
    if not drawn:
        raise StreamnemError("The result has no names besides the seeds, so there is nothing to sample.")
    with open_output(output) as file:
        file.write(write_sample(drawn))
    advice = f"Write y or n in the column `correct`, then run: streamnem evaluate --labels {output or 'FILE'}"
    click.echo(f"Drew {len(drawn):,} names. {advice}", err=True)


def _estimate(path: str, label: str, as_json: bool) -> None:
    from streamnem.core.evaluation import estimate_precision
    from streamnem.exports.samples import read_labels

    estimates = {own: estimate_precision(labels) for own, labels in _only(label, read_labels(path)).items()}
    rows = [(own, e.precision, f"{e.low:.3f} to {e.high:.3f}", e.labelled) for own, e in estimates.items()]
    header = ["class", "precision", "95% interval", "labelled"]
    return echo_json(estimates) if as_json else echo_lines(table(header, rows))


def _difference_lines(differences: dict[str, "Difference"], limit: int) -> Iterator[str]:
    if not any(d.added or d.removed or d.changed for d in differences.values()):
        yield "The results have the same names and scores."
        return
    for label, d in differences.items():
        yield f"{label}: {len(d.added):,} added, {len(d.removed):,} removed, {len(d.changed):,} rescored"
        for sign, changes in (("+", d.added), ("-", d.removed), ("~", d.changed)):
            for change in changes[:limit]:
                scores = " -> ".join(
                    f"{score:.4f}" for score in (change.before, change.after) if score is not None
                )
                yield f"  {sign} {change.name}  {scores}"
            if 0 < limit < len(changes):
                yield f"  {sign} and {len(changes) - limit:,} more"
