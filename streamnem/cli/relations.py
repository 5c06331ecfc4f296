"""`streamnem relations`: learn and predict the kind of relation between two nominals."""

import click

from streamnem.cli.output import open_output
from streamnem.text.extra import text_extra

_EXAMPLES = click.argument(
    "paths",
    metavar="EXAMPLES...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, dir_okay=False, allow_dash=True),
)


@click.group()
def relations() -> None:
    """Say what kind of relation holds between two nominals.

    \b
    Example:
      streamnem relations train labelled.jsonl --model kinds.model
      streamnem relations predict new.jsonl --model kinds.model --output kinds.jsonl
    """


@relations.command()
@_EXAMPLES
@click.option("--model", required=True, help="Write the model to this file.")
@click.option(
    "--encoder/--no-encoder",
    "use_encoder",
    default=None,
    help="Use the pretrained encoder, which is slower and more accurate.  [default: if it is downloaded]",
)
def train(paths: tuple[str, ...], model: str, use_encoder: bool | None) -> None:
    """Learn relations from EXAMPLES. They are JSON lines, or in the SemEval-2007 or SemEval-2010 text format.

    \b
    An example names its relation, or asks about one and has a "label":
      {"sentence": "<e1>Smoke</e1> rose from the <e2>fire</e2>.", "relation": "Cause-Effect(e2,e1)"}

    \b
    Example:
      streamnem relations train labelled.jsonl --model kinds.model
    """
    with text_extra("streamnem relations"):
        from streamnem.text.relations import encoder, tasks
        from streamnem.text.relations.examples import read_examples
        from streamnem.text.relations.model import FORMAT

    examples = [example for path in paths for example in read_examples(path)]
    if use_encoder is None:
        use_encoder = encoder.is_downloaded()
        if not use_encoder:
            click.echo(
                "The encoder is not downloaded, so this model will be a few points less accurate. "
                "To use it, run `streamnem relations download` and train again.",
                err=True,
            )
    with open_output(model) as file:
        trained = tasks.train(examples, use_encoder)
        FORMAT.save(trained, file)
    needs = "used, so predicting needs it too" if use_encoder else "not used"
    click.echo(
        f"Examples: {len(examples):,}. Relations: {', '.join(trained.relations)}. Encoder: {needs}.", err=True
    )


@relations.command()
@_EXAMPLES
@click.option(
    "--model", required=True, type=click.Path(exists=True, dir_okay=False), help="A model from `train`."
)
@click.option("--output", help="Write JSON lines here, not to standard output.")
def predict(paths: tuple[str, ...], model: str, output: str | None) -> None:
    """Write each example's id, relation and confidence. Answers in EXAMPLES are not used.

    EXAMPLES are as for `train`: JSON lines need a "sentence" with <e1> and <e2> marked.
    A model that was trained with labels takes an example's "relation" as a question, and adds a "label".

    \b
    Example:
      streamnem relations predict new.jsonl --model kinds.model --output kinds.jsonl
    """
    with text_extra("streamnem relations"):
        from streamnem.text.relations import tasks
        from streamnem.text.relations.examples import read_examples
        from streamnem.text.relations.model import load_scorer
    import msgspec

    scorer = load_scorer(model)
    examples = [example for path in paths for example in read_examples(path, labels=False)]
    with open_output(output) as file:
        for prediction in tasks.predict(scorer, examples):
            file.write(msgspec.json.encode(prediction) + b"\n")


@relations.command()
def download() -> None:
    """Fetch the pretrained encoder, once. It is DistilBERT, 270 MB, from Hugging Face.

    \b
    Example:
      streamnem relations download
    """
    with text_extra("streamnem relations"):
        from streamnem.text.relations import encoder

    encoder.download()
    click.echo("The encoder is ready.", err=True)
