"""Answers for entities that the user describes, with no crawl."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from streamnem.errors import StreamnemError
from streamnem.text.mentions.adaptive import adapt
from streamnem.text.mentions.features import Matrix
from streamnem.text.mentions.form import Candidate
from streamnem.text.mentions.general import Model, probability, shipped
from streamnem.text.mentions.profiles import Description, describe, with_namesakes
from streamnem.text.mentions.reading import Reading, folded
from streamnem.text.mentions.records import Answered, Question
from streamnem.text.mentions.training import Examples


def judge(
    questions: Sequence[Question],
    entities: Sequence[Description],
    model: Model | None,
    *,
    adaptive: bool = True,
) -> Matrix:
    """Return the probability that each text means its entity. Without a model, the shipped ones answer."""
    log_odds = np.zeros(len(questions))
    for entity, places, candidates in _by_entity(questions, entities):
        general = model or shipped(entity.is_organisation)
        rows, odds = general.score(candidates)
        log_odds[places] = adapt(general, candidates, rows, odds) if adaptive else odds
    return probability(log_odds)


def examples(answers: Sequence[Answered], entities: Sequence[Description]) -> list[Examples]:
    return [
        Examples.of(candidates, [answers[place].related for place in places])
        for _, places, candidates in _by_entity(answers, entities)
    ]


def _by_entity(
    questions: Sequence[Question], entities: Sequence[Description]
) -> Iterator[tuple[Description, list[int], list[Candidate]]]:
    """Yield each entity with its texts' places among the questions, and the texts."""
    namesakes: dict[str, list[Description]] = defaultdict(list)
    for entity in entities:
        namesakes[folded(entity.name)].append(entity)
    groups: dict[tuple[str, int], list[int]] = defaultdict(list)
    for place, question in enumerate(questions):
        name = folded(question.spelling)
        groups[name, _which(question, namesakes[name])].append(place)
    for (name, which), places in groups.items():
        profile = with_namesakes(list(map(describe, namesakes[name])))[which]
        texts = (Reading(questions[place].text) for place in places)
        candidates = [Candidate.around(text, text.locate(name), profile) for text in texts]
        yield namesakes[name][which], places, candidates


def _which(question: Question, namesakes: list[Description]) -> int:
    fitting = [
        n for n, e in enumerate(namesakes) if not (question.kind and e.kind) or e.kind == question.kind
    ]
    if len(fitting) == 1:
        return fitting[0]
    asked = f"Text {question.id} asks about {question.spelling!r}"
    if fitting:
        kinds = ", ".join(repr(namesakes[n].kind) for n in fitting)
        raise StreamnemError(f"{asked}, which has the classes {kinds}. Give the text a `class`.")
    of_class = f" of class {question.kind!r}" if question.kind else ""
    raise StreamnemError(f"{asked}{of_class}, which the entities file lacks. Add it there.")
