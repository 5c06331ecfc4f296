"""Training on examples and answering them. A model either verifies a given relation or chooses one."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec
import numpy as np

from streamnem.errors import StreamnemError
from streamnem.text.analysis import analyse
from streamnem.text.bert import Floats
from streamnem.text.relations.examples import Example, split_direction
from streamnem.text.relations.model import Model, Scorer, fit
from streamnem.text.relations.pairs import Pair, nominal
from streamnem.text.relations.vectors import Description, describe

NO_RELATION = "Other"
# Below this, a verifying model that was asked no question says that none of its relations holds.
MIN_BELIEF = 0.3
# The model holds a weight for each feature and relation.
MAX_RELATIONS = 200
# Examples answered at once, which bounds memory.
BATCH = 1000


class Prediction(msgspec.Struct, frozen=True, omit_defaults=True):
    """`confidence` is from 0 to 1."""

    id: str | int
    relation: str
    confidence: float
    label: bool | None = None


class Targets(NamedTuple):
    answers: Floats
    relations: list[str]
    verifies: bool


def train(examples: Sequence[Example], use_encoder: bool) -> Model:
    wanted = targets(examples)
    return fit(descriptions(examples, wanted.verifies, use_encoder), *wanted)


def targets(examples: Sequence[Example]) -> Targets:
    verifies = any(example.label is not None for example in examples)
    names = []
    for example in examples:
        if example.relation is None:
            raise StreamnemError(f'{example.where}: a training example needs a "relation".')
        if verifies and example.label is None:
            raise StreamnemError(
                f'{example.where}: other examples have a "label", so give this one true or false.'
            )
        names.append(split_direction(example.relation)[0] if verifies else example.relation)
    relations = sorted(set(names))
    if len(relations) > MAX_RELATIONS:
        raise StreamnemError(f"The examples have {len(relations):,} relations. The limit is {MAX_RELATIONS}.")
    answers = np.full((len(examples), len(relations)), 0 if verifies else -1, np.float32)
    for row, (example, name) in enumerate(zip(examples, names, strict=True)):
        answers[row, relations.index(name)] = -1 if example.label is False else 1
    for name, column in zip(relations, answers.T, strict=True):
        if not column.min() < 0 < column.max():
            remedy = (
                "both true and false examples"
                if verifies
                else f"examples of another, such as {NO_RELATION!r}"
            )
            raise StreamnemError(f"The relation {name!r} cannot be learnt without {remedy}. Add some.")
    return Targets(answers, relations, verifies)


def descriptions(examples: Sequence[Example], verifies: bool, use_encoder: bool) -> list[Description]:
    """A question's pair is turned so that its relation runs from the first nominal to the second."""
    pairs = _pairs(examples)
    for row, example in enumerate(examples):
        if verifies and split_direction(example.relation or "")[1]:
            pairs[row] = pairs[row].reversed()
    return describe(pairs, use_encoder)


def predict(scorer: Scorer, examples: Sequence[Example]) -> Iterator[Prediction]:
    """Labels are never read. `relation` is read only by a verifying model, as the question."""
    model = scorer.model
    for example in examples:
        if (
            model.verifies
            and example.relation
            and split_direction(example.relation)[0] not in model.relations
        ):
            raise StreamnemError(
                f"{example.where}: the model was not trained on {example.relation!r}. "
                f"It answers true or false for: {', '.join(model.relations)}."
            )
    for batch in (examples[start : start + BATCH] for start in range(0, len(examples), BATCH)):
        if not model.verifies:
            yield from _choose(scorer, batch)
            continue
        asked = _verify(scorer, [example for example in batch if example.relation])
        unasked = _choose_unasked(scorer, [example for example in batch if not example.relation])
        yield from (next(asked if example.relation else unasked) for example in batch)


def _verify(scorer: Scorer, examples: Sequence[Example]) -> Iterator[Prediction]:
    probabilities = scorer.probabilities(descriptions(examples, True, scorer.model.space.uses_encoder))
    for example, row in zip(examples, probabilities.tolist(), strict=True):
        question = example.relation or ""
        holds = row[scorer.model.relations.index(split_direction(question)[0])]
        yield Prediction(example.id, question, round(max(holds, 1 - holds), 4), holds > 0.5)


def _choose(scorer: Scorer, examples: Sequence[Example]) -> Iterator[Prediction]:
    model = scorer.model
    probabilities = scorer.probabilities(descriptions(examples, False, model.space.uses_encoder))
    for example, row in zip(examples, probabilities, strict=True):
        yield Prediction(example.id, model.relations[row.argmax()], round(float(row.max()), 4))


def _choose_unasked(scorer: Scorer, examples: Sequence[Example]) -> Iterator[Prediction]:
    """A verifying model tries every relation in both directions."""
    model, pairs = scorer.model, _pairs(examples)
    names = [name + direction for direction in ("(e1,e2)", "(e2,e1)") for name in model.relations]
    both = (pairs, [pair.reversed() for pair in pairs])
    beliefs = np.hstack([scorer.unasked(describe(turned, model.space.uses_encoder)) for turned in both])
    for example, row in zip(examples, beliefs, strict=True):
        best = float(row.max())
        name, confidence = (names[row.argmax()], best) if best > MIN_BELIEF else (NO_RELATION, 1 - best)
        yield Prediction(example.id, name, round(confidence, 4))


def _pairs(examples: Sequence[Example]) -> list[Pair]:
    texts = list(dict.fromkeys(example.text for example in examples))
    sentences = dict(zip(texts, analyse(texts, split=False, entities=True), strict=True))
    return [
        Pair(
            sentences[e.text],
            *(nominal(sentences[e.text], *given) for given in zip(e.spans, e.senses, strict=True)),
        )
        for e in examples
    ]
