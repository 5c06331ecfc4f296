"""`streamnem mentions`: find mined names in text, and tell which mentions mean them."""

from itertools import islice
from typing import TYPE_CHECKING

import click

from streamnem.cli.output import open_output
from streamnem.text.extra import text_extra

if TYPE_CHECKING:
    from streamnem.text.mentions.general import Model

BATCH = 500
FEATURE = "streamnem mentions"

entities_option = click.option(
    "--entities",
    metavar="FILE",
    required=True,
    help="JSON lines of name, and class, full_name, homepage or profile.",
)
model_option = click.option(
    "--model", metavar="FILE", help="A model from `mentions train`, for the shipped one."
)
output_option = click.option("--output", metavar="FILE", help="Write here, not to standard output.")


@click.group()
def mentions() -> None:
    """Find mined names in text, and tell which mentions mean them.

    \b
    Example:
      echo 'We watched Up at the cinema.' | streamnem mentions find - --state crawl.state
    """


@mentions.command()
@click.argument("texts")
@click.option("--state", metavar="DIR", required=True, help="The state folder of `streamnem mine`.")
@click.option(
    "--min-probability", type=click.FloatRange(0, 1), default=0.5, help="Leave out less likely mentions."
)
@click.option(
    "--profiles", metavar="FILE", help="JSON lines of name, class and profile: your own profile text."
)
@click.option(
    "--adaptive", is_flag=True, help="Also learn from each name's other texts. Reads all texts first."
)
@click.option("--pages/--no-pages", default=True, help="Search the stored pages for more profile text.")
@model_option
@output_option
def find(
    texts: str,
    state: str,
    min_probability: float,
    profiles: str | None,
    adaptive: bool,
    pages: bool,
    model: str | None,
    output: str | None,
) -> None:
    """Give each mention of a mined name its span, class and probability.

    TEXTS is a file or -, with one text a line, or JSON lines of `text` and `id`.

    \b
    Example:
      streamnem mentions find posts.txt --state crawl.state --output mentions.jsonl
    """
    _one_from_stdin(texts, profiles)
    from msgspec import json

    from streamnem.drivers.mentions import build_finder
    from streamnem.tables.state import open_state

    with text_extra(FEATURE):
        from streamnem.text.mentions.records import read_entities, read_texts

        added, general = read_entities(profiles) if profiles else [], _load(model)
        with open_state(state) as opened:
            finder = build_finder(opened, stored_pages=pages, added=added, model=general)
        for entity in added:
            if not finder.knows(entity):
                click.echo(
                    f"{profiles}: {entity.name!r} is not a mined entity, so its profile is unused.", err=True
                )
        records = read_texts(texts)
        with open_output(output) as out:
            while batch := list(islice(records, None if adaptive else BATCH)):
                found = finder.find([record.text for record in batch], min_probability, adaptive=adaptive)
                lines = [{"id": record.id, "mentions": own} for record, own in zip(batch, found, strict=True)]
                out.write(json.Encoder().encode_lines(lines))


@mentions.command()
@click.argument("texts")
@entities_option
@model_option
@click.option("--adaptive/--no-adaptive", default=True, help="Also learn from each name's other texts.")
@output_option
def judge(texts: str, entities: str, model: str | None, adaptive: bool, output: str | None) -> None:
    """Say whether each text means the entity that it names. Needs no state.

    TEXTS has JSON lines of `id`, `text`, and `name` or `organisation`.

    \b
    Example:
      streamnem mentions judge posts.jsonl --entities companies.jsonl --output answers.jsonl
    """
    _one_from_stdin(texts, entities)
    from msgspec import json

    with text_extra(FEATURE):
        from streamnem.text.mentions.judge import judge
        from streamnem.text.mentions.records import Question, read_entities, read_questions

    with open_output(output) as out:
        general, described = _load(model), read_entities(entities)
        questions = read_questions(texts, Question)
        answers = judge(questions, described, general, adaptive=adaptive).round(4).tolist()
        for question, answer in zip(questions, answers, strict=True):
            out.write(
                json.encode({"id": question.id, "related": answer >= 0.5, "probability": answer}) + b"\n"
            )


@mentions.command()
@click.argument("texts")
@entities_option
@click.option("--model", metavar="FILE", required=True, help="Where to write the model.")
@click.option(
    "--learner", type=click.Choice(["maxent", "bayes", "svm"]), default="maxent", help="The classifier."
)
def train(texts: str, entities: str, model: str, learner: str) -> None:
    """Fit the general classifier. Each text needs `related`: true or false.

    TEXTS is otherwise as for `judge`: JSON lines of `text`, and `name` or `organisation`.

    \b
    Example:
      streamnem mentions train labelled.jsonl --entities companies.jsonl --model mentions.json
    """
    _one_from_stdin(texts, entities)
    with text_extra(FEATURE):
        from streamnem.text.mentions import training
        from streamnem.text.mentions.general import FORMAT
        from streamnem.text.mentions.judge import examples
        from streamnem.text.mentions.records import Answered, read_entities, read_questions

    with open_output(model) as out:
        answers = read_questions(texts, Answered)
        names = examples(answers, read_entities(entities))
        FORMAT.save(training.train(names, learner), out)
    click.echo(f"Fitted on {len(answers):,} texts of {len(names):,} entities.", err=True)


def _one_from_stdin(*paths: str | None) -> None:
    if paths.count("-") > 1:
        raise click.UsageError("Only one input can be - (standard input). Put the other in a file.")


def _load(path: str | None) -> "Model | None":
    from streamnem.text.mentions.general import FORMAT

    return FORMAT.load(path) if path else None
