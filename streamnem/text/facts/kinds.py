"""Labelling facts with the kind of relation between their two concepts."""

from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from streamnem.text.facts.extraction import Finding
from streamnem.text.relations.examples import Example
from streamnem.text.relations.model import Scorer
from streamnem.text.relations.tasks import NO_RELATION, predict

BATCH_SENTENCES = 300


def with_kinds(sentences: Iterator[list[Finding]], scorer: Scorer) -> Iterator[list[Finding]]:
    """The subject is e1 and the object e2. A fact that links no two concepts gets `NO_RELATION`."""
    while batch := list(islice(sentences, BATCH_SENTENCES)):
        examples = [Example(f.fact.sentence, f.spans) for findings in batch for f in findings if f.spans]
        kinds = (prediction.relation for prediction in predict(scorer, examples))
        for findings in batch:
            yield [
                Finding(replace(f.fact, kind=next(kinds) if f.spans else NO_RELATION), f.spans)
                for f in findings
            ]
