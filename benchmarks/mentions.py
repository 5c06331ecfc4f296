"""Measure `streamnem mentions`: `python -m benchmarks.mentions [speed] [sentences] [accuracy]`."""

import random
import sys
import time
from itertools import chain

from sklearn.metrics import accuracy_score, f1_score
from threadpoolctl import threadpool_limits

from benchmarks.mentions_weights import TWEETS, blocks, organisations, written
from streamnem.cli.mentions import BATCH
from streamnem.core.results import Entity, Example, Support
from streamnem.text.mentions.adaptive import combine
from streamnem.text.mentions.finder import Finder
from streamnem.text.mentions.lexicon import lexicon
from streamnem.text.mentions.records import read_texts
from streamnem.text.mentions.training import train

NAMES = 100_000
TEXTS = 50_000
FOLDS = 10
CLASSES = ("movie", "novel", "album", "company", "band")


def accuracy() -> None:
    """Leave out one organisation at a time. Each figure is a mean over organisations, as in WePS-3."""
    names = organisations()
    for learner in ("maxent", "svm", "bayes"):
        stages: dict[str, list] = {"general": [], "adaptive": []}
        for held in names:
            model = train([name for name in names if name is not held], learner)
            stages["general"].append((held.labels, model.log_odds(held.rows, held.meanings) >= 0))
            stages["adaptive"].append((held.labels, combine(model, held.signals(model)) >= 0))
        for stage, pairs in stages.items():
            right = _mean([accuracy_score(*pair) for pair in pairs])
            plus, minus = (
                _mean([f1_score(*pair, pos_label=side) for pair in pairs if side in pair[0]])
                for side in (True, False)
            )
            print(f"{learner:7}{stage:9} accuracy {right:.3f}  F+ {plus:.3f}  F- {minus:.3f}", flush=True)


def sentences() -> None:
    """Cross-validate `find` by name. A sentence is right if it gets its class, or rightly no mention."""
    names, right = blocks(), []
    examples = list(written(names))
    for fold in range(FOLDS):
        model = train([own for number, own in enumerate(examples) if number % FOLDS != fold])
        finder = Finder(chain.from_iterable(block.entities for block in names), model=model)
        for block in names[fold::FOLDS]:
            for meant, text in block.sentences:
                found = [m.label for m in finder.find([text])[0] if m.name == block.entities[0].name]
                right.append([*found, "-"][0] == meant)
    print(f"find: accuracy {_mean(right):.3f} on {len(right)} sentences of {len(names)} names")


def speed() -> None:
    """Put one of the names into each tweet. Some names are common words, which the tweets hold anyway."""
    chance = random.Random(1)
    vocabulary = [word for word in lexicon().rows if word.isascii() and word]
    names: set[str] = set()
    while len(names) < NAMES:
        length = chance.choices((1, 2, 3, 4), (2, 50, 33, 15))[0]
        names.add(" ".join(chance.choices(vocabulary, k=length)).title())
    entities = [_entity(name, chance.choice(CLASSES), chance.choice(vocabulary)) for name in sorted(names)]
    tweets = [record.text.partition(" ") for record in read_texts(str(TWEETS / "tweets.jsonl.gz"))]
    texts = [
        f"{first} {chance.choice(entities).name} {rest}" for first, _, rest in chance.choices(tweets, k=TEXTS)
    ]
    started = time.process_time()
    finder = Finder(entities)
    print(f"find: {NAMES:,} names ready in {time.process_time() - started:.1f} CPU s")
    for run in ("first pass, which builds the profiles", "second pass"):
        started = time.process_time()
        found = sum(len(own) for at in range(0, TEXTS, BATCH) for own in finder.find(texts[at : at + BATCH]))
        print(
            f"find: {TEXTS / (time.process_time() - started):,.0f} texts a CPU s, {found:,} mentions ({run})"
        )


def _entity(name: str, label: str, maker: str) -> Entity:
    page = Example(
        f"https://{label}s.example/{len(name)}", f"{name} by {maker} - {label} reviews", 0, len(name)
    )
    return Entity(label, name, 1.0, supports=(Support("", 1, page),))


def _mean(values: list) -> float:
    return float(sum(values) / len(values))


if __name__ == "__main__":
    with threadpool_limits(1):
        for part in (speed, sentences, accuracy):
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                part()
