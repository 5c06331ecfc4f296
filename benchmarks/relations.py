"""Relation kinds: SemEval-2007 and SemEval-2010, for each classifier and for their selection.

python -m benchmarks.relations [2007-folds] [2007-test] [2010-folds] [--no-encoder]
"""

import json
import runpy
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np

from streamnem.text.bert import Floats
from streamnem.text.relations.examples import Example, read_examples, split_direction
from streamnem.text.relations.model import CLASSIFIERS, Model, Scorer, fit
from streamnem.text.relations.tasks import descriptions, targets, train
from streamnem.text.relations.vectors import Description

DATA = Path(__file__).resolve().parents[2] / "shared" / "relations"
USE_ENCODER = "--no-encoder" not in sys.argv


def all_scores(model: Model, described: list[Description]) -> Floats:
    """Each classifier's scores, and last the selection's."""
    scores = Scorer(model).scores(described)
    return np.dstack([scores, scores @ model.selection + model.bias])


def report(title: str, gold: Path, examples: list[Example], relations: list[str], scores: Floats) -> None:
    score = runpy.run_path(str(DATA / "score.py"))["score"]
    print(title)
    for column, name in enumerate((*CLASSIFIERS, "selection")):
        rows = [
            answer(example, relations, row)
            for example, row in zip(examples, scores[..., column], strict=True)
        ]
        with TemporaryDirectory() as folder:
            path = Path(folder, "predictions.jsonl")
            path.write_text("\n".join(map(json.dumps, rows)))
            figures = score(path, gold)["mean"]
        print(
            f"  {name:18}",
            "  ".join(f"{key} {100 * value:.1f}" for key, value in figures.items()),
            flush=True,
        )


def answer(example: Example, relations: list[str], scores: Floats) -> dict[str, object]:
    if example.label is None:
        return {"id": example.id, "relation": relations[scores.argmax()]}
    asked = relations.index(split_direction(example.relation or "")[0])
    return {"id": example.id, "label": bool(scores[asked] > 0)}


def cross_validate(year: int, count: int) -> None:
    gold = DATA / f"semeval{year}-train.jsonl"
    examples = read_examples(gold)
    answers, relations, verifies = targets(examples)
    start = process_time()
    described = descriptions(examples, verifies, USE_ENCODER)
    middle = process_time()
    scores = np.zeros((*answers.shape, len(CLASSIFIERS) + 1), np.float32)
    folds = np.random.default_rng(0).permutation(len(examples)) % count
    for fold in range(count):
        held_out, others = np.flatnonzero(folds == fold), np.flatnonzero(folds != fold)
        model = fit([described[row] for row in others], answers[others], relations, verifies)
        scores[held_out] = all_scores(model, [described[row] for row in held_out])
    times = f"{middle - start:.0f} s to analyse, {(process_time() - middle) / count:.1f} s a fold"
    report(f"SemEval-{year}, {count} folds of the training set ({times})", gold, examples, relations, scores)


def held_out_2007() -> None:
    model = train(read_examples(DATA / "semeval2007-train.jsonl"), USE_ENCODER)
    gold = DATA / "semeval2007-test.jsonl"
    examples = read_examples(gold)
    scores = all_scores(model, descriptions(examples, True, USE_ENCODER))
    report(
        f"SemEval-2007, test set (weights {model.selection.round(2)})",
        gold,
        examples,
        model.relations,
        scores,
    )


if __name__ == "__main__":
    parts = {
        "2007-folds": lambda: cross_validate(2007, 10),
        "2007-test": held_out_2007,
        "2010-folds": lambda: cross_validate(2010, 5),
    }
    for part in [name for name in parts if name in sys.argv] or parts:
        parts[part]()
