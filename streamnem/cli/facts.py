"""`streamnem facts`: extract open facts from English text, and search the stored ones."""

from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from streamnem.cli.output import open_output
from streamnem.cli.progress import ProgressLine
from streamnem.errors import StreamnemError
from streamnem.text.extra import text_extra
from streamnem.text.facts.settings import KINDS, Settings

if TYPE_CHECKING:
    from streamnem.drivers.facts import RankedFact
    from streamnem.text.analysis import NameFinder, Sentence
    from streamnem.text.passages import Layout, Skipped

SENTENCES_A_WRITE = 5000
_FILE = click.Path(exists=True, dir_okay=False, allow_dash=True)


@click.group()
def facts() -> None:
    """Extract facts from English text, and search them.

    \b
    Example:
      streamnem facts extract articles.txt --state crawl.state --output facts.jsonl
      streamnem facts search "Marie Curie" --state crawl.state
    """


@facts.command()
@click.argument("texts", metavar="TEXT...", nargs=-1, required=True, type=_FILE)
@click.option("--corpus", multiple=True, type=_FILE, help="Further text to learn patterns from. Repeatable.")
@click.option(
    "--state", type=click.Path(path_type=Path), help="Use this folder's entities, and add the facts to it."
)
@click.option("--output", help="Write JSON lines here, not to standard output.")
@click.option(
    "--relations",
    "model",
    type=click.Path(exists=True, dir_okay=False),
    help="Label each fact's kind with this model.",
)
@click.option(
    "--layout",
    type=click.Choice(["auto", "lines", "paragraphs"]),
    default="auto",
    help="Whether a sentence ends with its line, or may go on to a blank line.",
)
@click.option(
    "--min-confidence",
    type=click.FloatRange(0, 1),
    default=Settings.min_confidence,
    help="Leave out less sure facts.",
)
@click.option(
    "--patterns",
    "kinds",
    multiple=True,
    type=click.Choice(KINDS),
    default=KINDS,
    help="A kind of pattern to use. Repeatable.",
)
@click.option(
    "--rounds", type=click.IntRange(1), default=Settings.rounds, help="The most rounds of induction."
)
@click.option(
    "--alpha",
    type=click.IntRange(0),
    default=Settings.alpha,
    help="Learn patterns that more sentences than this have.",
)
@click.option(
    "--beta",
    type=click.IntRange(0),
    default=Settings.beta,
    help="Learn them from tuples that more sentences than this have.",
)
def extract(
    texts: tuple[str, ...],
    corpus: tuple[str, ...],
    state: Path | None,
    output: str | None,
    model: str | None,
    layout: "Layout",
    **settings: Any,
) -> None:
    """Write the facts of each TEXT as JSON lines. Each has a subject, a relation and an object.

    A TEXT is a file, or - for standard input, with a sentence a line, running prose, or JSON lines of `text`.

    \b
    Example:
      echo "RSV in older children and adults causes a cold." | streamnem facts extract -
    """
    with text_extra("streamnem facts extract"):
        from streamnem.text.facts.extraction import Extraction
        from streamnem.text.passages import Skipped

        if model:
            from streamnem.text.facts.kinds import with_kinds
            from streamnem.text.relations.model import load_scorer
    import msgspec

    from streamnem.tables.facts import open_facts

    scorer = load_scorer(model) if model else None
    extraction, skipped, count = Extraction(Settings(**settings)), Skipped(), 0
    with ExitStack() as stack:
        file = stack.enter_context(open_output(output))
        names = _mined_names(state) if state else None
        table = stack.enter_context(open_facts(state, write=True)) if state else None
        extraction.read(_sentences(texts, layout, names, skipped))
        extraction.learn_from(_sentences(corpus, layout, names, skipped))
        findings = extraction.findings(extraction.induce())
        findings = with_kinds(findings, scorer) if scorer else findings
        while batch := [[finding.fact for finding in each] for each in islice(findings, SENTENCES_A_WRITE)]:
            if table:
                table.put(batch)
            file.writelines(map(msgspec.json.Encoder().encode_lines, batch))
            count += sum(map(len, batch))
    for line in [*skipped.report(), f"Facts: {count:,}. Sentences: {extraction.sentences:,}."]:
        click.echo(line, err=True)


def _mined_names(folder: Path) -> "NameFinder":
    from streamnem.tables.state import FORMAT_FILE, open_state
    from streamnem.text.facts.known_names import KnownNames

    # Only reading leaves a running miner its lock.
    with open_state(folder, create=not (folder / FORMAT_FILE).exists()) as state:
        return KnownNames(entity.name for entity in state.generations.current().entities())


def _sentences(
    paths: tuple[str, ...], layout: "Layout", names: "NameFinder | None", skipped: "Skipped"
) -> Iterator["Sentence"]:
    from streamnem.text.analysis import analyse
    from streamnem.text.passages import read_passages

    for path in paths:
        sentences = analyse(read_passages(path, layout, skipped), split=True, find_names=names)
        with ProgressLine() as progress:
            for done, sentence in enumerate(sentences, 1):
                if done % SENTENCES_A_WRITE == 0:
                    progress(f"Reading sentences of {path}", done, 0)
                yield sentence


@facts.command()
@click.argument("name")
@click.option(
    "--state", required=True, type=click.Path(path_type=Path), help="The folder that holds the facts."
)
@click.option("--limit", type=click.IntRange(1), default=20, help="The most facts to show.")
@click.option(
    "--format", "form", type=click.Choice(["text", "jsonl"]), default="text", help="How to write them."
)
def search(name: str, state: Path, limit: int, form: str) -> None:
    """List the stored facts about NAME. They rank by the NPMI of their two concepts.

    \b
    Example:
      streamnem facts search "Marie Curie" --state crawl.state
    """
    import msgspec

    from streamnem.drivers.facts import search_facts
    from streamnem.tables.facts import has_facts
    from streamnem.tables.state import check_format

    check_format(state)
    if not has_facts(state):
        raise StreamnemError(
            f"{state} holds no facts. Add some with: streamnem facts extract TEXT --state {state}"
        )
    found = search_facts(state, name, limit)
    for fact in found.facts:
        click.echo(msgspec.json.encode(fact) if form == "jsonl" else _described(fact))
    if not found.facts:
        advice = f" Try: {', '.join(found.suggestions)}." if found.suggestions else ""
        click.echo(f"No facts about {name!r}.{advice}", err=True)
    elif found.total > limit:
        click.echo(f"These are {limit:,} of {found.total:,} facts. Raise --limit for more.", err=True)


def _described(fact: "RankedFact") -> str:
    score = "    -" if fact.npmi is None else f"{fact.npmi:5.2f}"
    kind = f"  [{fact.kind}]" if fact.kind else ""
    lines = [f"{score}  {fact.subject} | {fact.relation} | {fact.object}{kind}"]
    lines += [f"         {sentence.strip()}" for sentence in fact.sentences]
    # Control characters in a text must not reach the terminal.
    return "\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines)
