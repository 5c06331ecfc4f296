"""Refit the weights that `streamnem mentions` ships: `python -m benchmarks.mentions_weights`."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct, structs

from streamnem.core.results import Entity, Example, Support
from streamnem.text.mentions.crawl import Gazetteer
from streamnem.text.mentions.form import Candidate
from streamnem.text.mentions.general import FORMAT, shipped_path
from streamnem.text.mentions.judge import examples
from streamnem.text.mentions.reading import Reading, folded
from streamnem.text.mentions.records import Answered, read_entities, read_questions
from streamnem.text.mentions.training import Examples, train

TWEETS = Path(__file__).resolve().parents[2] / "shared" / "mentions"
SENTENCES = Path(__file__).with_name("mentions_sentences.txt")
WEPS = (
    "Fitted on the training tweets of WePS-3 task 2, labelled by its annotators: Enrique Amigó, "
    "Javier Artiles, Julio Gonzalo, Damiano Spina, Bing Liu and Adolfo Corujo, CLEF 2010. "
    "https://github.com/javier-artiles/weps"
)
WRITTEN = f"Fitted on benchmarks/{SENTENCES.name}, which is model-written and model-labelled."


class Block(Struct, frozen=True):
    """A name's entities, and its sentences with the class that each means."""

    entities: list[Entity]
    sentences: list[tuple[str, str]]


def organisations() -> list[Examples]:
    answers = read_questions(str(TWEETS / "tweets.jsonl.gz"), Answered)
    return examples(answers, read_entities(str(TWEETS / "organisations.jsonl")))


def blocks() -> list[Block]:
    templates: dict[str, str] = {}
    found: list[Block] = []
    for line in SENTENCES.read_text("utf-8").splitlines():
        mark, _, rest = line.partition(" ")
        if mark == "@":
            label, _, templates[label] = rest.partition(" | ")
        elif mark == "=":
            name, *bearers = rest.split(" | ")
            found.append(Block([_entity(name, bearer, templates) for bearer in bearers], []))
        elif mark != "#":
            found[-1].sentences.append((mark, rest))
    return found


def _entity(name: str, bearer: str, templates: dict[str, str]) -> Entity:
    label, _, details = bearer.partition(": ")
    title = templates[label].format(f"{name} {details}")
    page = Example(f"https://{title.split()[-1].lower()}.example/1", title, 0, len(name))
    return Entity(label, name, 1.0, supports=(Support("", 1, page),))


def written(names: list[Block]) -> Iterator[Examples]:
    """Yield each name's sentences, paired with each of its entities."""
    gazetteer = Gazetteer([entity for block in names for entity in block.entities], (), ())
    for block in names:
        name = folded(block.entities[0].name)
        pairs = [
            (p, meant, Reading(text)) for p in gazetteer.profiles(name) for meant, text in block.sentences
        ]
        candidates = [Candidate.around(text, text.locate(name), profile) for profile, _, text in pairs]
        yield Examples.of(candidates, [profile.kind == meant for profile, meant, _ in pairs])


def main() -> None:
    for organisation, names, credit in (
        (True, organisations(), WEPS),
        (False, list(written(blocks())), WRITTEN),
    ):
        model = structs.replace(train(names), credit=credit)
        with shipped_path(organisation).open("wb") as file:
            FORMAT.save(model, file)


if __name__ == "__main__":
    main()
