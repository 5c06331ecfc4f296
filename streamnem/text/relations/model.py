"""A relation model: four classifiers, and the selection step that weighs their scores."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from streamnem.errors import StreamnemError
from streamnem.text.analysis import analyse
from streamnem.text.bert import Floats
from streamnem.text.model_files import ModelFormat
from streamnem.text.relations.classifiers import INTERCEPT, fit_binary, fit_by_construction, fit_multiclass
from streamnem.text.relations.pairs import Pair, nominal
from streamnem.text.relations.specialisation import Classes, Specialisation
from streamnem.text.relations.vectors import Description, Space, StoredVectors, describe

CLASSIFIERS = ("binary", "multiclass", "pattern-dependent", "specialisation")
# Held-out scores of fewer examples are noise, so the binary classifiers then decide alone.
MIN_SELECTION = 100
_BINARY_ALONE = (3.0, 0.0, 0.0, 0.0)


class Model(msgspec.Struct, frozen=True):
    verifies: bool  # Whether it learnt from true-or-false questions, and not from one relation an example.
    relations: list[str]
    space: Space
    examples: StoredVectors
    answers: np.ndarray
    constructions: list[str]
    classes: list[Classes]
    binary: np.ndarray
    by_construction: np.ndarray
    multiclass: np.ndarray
    unasked: np.ndarray  # A verifying model's weights for pairs that come with no question.
    selection: np.ndarray  # A weight for each of CLASSIFIERS.
    bias: float


FORMAT = ModelFormat("relations", 1, Model)


def fit(descriptions: Sequence[Description], answers: Floats, relations: list[str], verifies: bool) -> Model:
    space = Space.of(descriptions)
    vectors = space.vectors(descriptions)
    constructions = [description.construction for description in descriptions]
    classes = [description.classes for description in descriptions]
    binary, binary_scores = fit_binary(vectors, answers)
    multiclass, multiclass_scores = fit_multiclass(vectors.sparse, answers)
    by_construction, construction_scores = fit_by_construction(vectors, answers, constructions)
    class_scores = np.stack(list(map(Specialisation(classes, answers).scores, classes, answers)))
    held_out = np.stack([binary_scores, multiclass_scores, construction_scores, class_scores], axis=-1)
    # A question's false examples are near misses. Telling relations apart takes the others' examples.
    unasked = fit_binary(vectors, np.where(answers > 0, answers, -1))[0] if verifies else answers[:0]
    return Model(
        verifies,
        relations,
        space,
        StoredVectors.of(vectors),
        answers.astype(np.int8),
        constructions,
        classes,
        binary,
        by_construction,
        multiclass.astype(np.float16),
        unasked,
        *_fit_selection(held_out, answers),
    )


def _fit_selection(held_out: Floats, answers: Floats) -> tuple[Floats, float]:
    if len(answers) < MIN_SELECTION:
        return np.array(_BINARY_ALONE, np.float32), 0.0
    known = answers != 0
    regression = LogisticRegression().fit(held_out[known], answers[known])
    return regression.coef_[0].astype(np.float32), float(regression.intercept_[0])


class Scorer:
    """A model, unpacked for use."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._examples = model.examples.restore(model.space)
        self._constructions = np.array(model.constructions)
        self._multiclass = model.multiclass.astype(np.float32)
        self._specialisation = Specialisation(model.classes, model.answers.astype(np.float32))

    def scores(self, descriptions: Sequence[Description]) -> Floats:
        """Indexed by pair, relation and classifier."""
        vectors = self.model.space.vectors(descriptions)
        kernel = vectors.likeness(self._examples) + INTERCEPT
        alike = (
            np.array([description.construction for description in descriptions])[:, None]
            == self._constructions
        )
        scores = [
            kernel @ self.model.binary,
            vectors.sparse @ self._multiclass,
            (kernel * alike) @ self.model.by_construction,
            np.stack([self._specialisation.scores(description.classes) for description in descriptions]),
        ]
        return np.stack(scores, axis=-1)

    def probabilities(self, descriptions: Sequence[Description]) -> Floats:
        """That each relation holds, indexed by pair and relation."""
        probabilities: Floats = expit(self.scores(descriptions) @ self.model.selection + self.model.bias)
        return probabilities

    def unasked(self, descriptions: Sequence[Description]) -> Floats:
        """A verifying model's belief in each of its relations, from 0 to 1, where none was asked about."""
        kernel = self.model.space.vectors(descriptions).likeness(self._examples) + INTERCEPT
        beliefs: Floats = np.clip((kernel @ self.model.unasked + 1) / 2, 0, 1)
        return beliefs


def load_scorer(path: str | Path) -> Scorer:
    """Load a model and try it, so that a damaged file or a missing resource shows before any long work."""
    model = FORMAT.load(path)
    [sentence] = analyse(["fire smoke"], split=False)
    trial = describe(
        [Pair(sentence, nominal(sentence, (0, 4)), nominal(sentence, (5, 10)))], model.space.uses_encoder
    )
    try:
        scorer = Scorer(model)
        scorer.probabilities(trial).reshape(len(model.relations))
    except (ValueError, IndexError, TypeError) as error:
        raise StreamnemError(
            f"{path} is damaged ({error}). Make one with `streamnem relations train`."
        ) from error
    return scorer
