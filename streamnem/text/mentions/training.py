"""Fits the general classifier, and the weights with which the adaptive stage revises it."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct, structs
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import LinearSVC

from streamnem.errors import StreamnemError
from streamnem.text.mentions import adaptive
from streamnem.text.mentions.features import FEATURES, NAME_FEATURES, Matrix, features, wording
from streamnem.text.mentions.form import Candidate
from streamnem.text.mentions.general import SIGNALS, Model

MIN_WORDING_TEXTS = 2000  # Fewer cannot fit a weight for each dimension of the word vectors.
MIN_ADAPTIVE_NAMES = 10
STRENGTH = 150.0  # The inverse of the penalty on weights, for the mean loss of a text.
CALIBRATION_STRENGTH = 100.0
WORDING_SPREAD = 0.25
MIN_SPREAD = 0.1  # Keeps a feature that is hardly ever seen from getting a huge weight.
NAME_SCALE = 10.0  # Leaves each name's own bias nearly free of the penalty.

# Training data seldom has text for every source. A source that it lacks takes a share of another's weight.
BORROWED = {
    "encyclopedia": ("own", 1.0),
    "other_meanings": ("own", -1.0),
    "related": ("own", 0.5),
    "linking": ("own", 0.5),
    "full_name": ("own", 1.0),
    "own_host": ("own", 1.0),
    "other_topic": ("topic", -1.0),
    "other_topic_nearby": ("topic_nearby", -1.0),
}

Labels = NDArray[np.bool_]


class Examples(Struct, frozen=True):
    """One name's labelled texts."""

    rows: Matrix
    meanings: Matrix
    sample: adaptive.Sample
    labels: Labels

    @classmethod
    def of(cls, candidates: Sequence[Candidate], labels: Sequence[bool]) -> "Examples":
        rows = features(candidates)
        return cls(rows, wording(candidates), adaptive.Sample.of(candidates, rows), np.array(labels))

    def signals(self, model: Model) -> Matrix:
        return self.sample.signals(model.log_odds(self.rows, self.meanings))


def train(names: Sequence[Examples], learner: str = "maxent") -> Model:
    if len({label for name in names for label in name.labels.tolist()}) < 2:
        raise StreamnemError(
            'Training needs both texts with "related": true and texts with "related": false.'
        )
    model = _general(names, learner)
    large = [name for name in names if len(name.labels) >= adaptive.MIN_TEXTS]
    if len(large) < MIN_ADAPTIVE_NAMES or len(set(labels := np.concatenate([n.labels for n in large]))) < 2:
        return model
    weights, bias = _logistic(np.vstack([name.signals(model) for name in large]), labels)
    return structs.replace(model, adaptive_bias=bias, adaptive_weights=_named(SIGNALS, weights))


def _general(names: Sequence[Examples], learner: str) -> Model:
    """Learn what tells one name's texts apart, and only then how names differ.

    Most names are nearly always or nearly never meant. Fitted in one step, the weights would learn to
    recognise those names.
    """
    rows, labels = np.vstack([name.rows for name in names]), np.concatenate([name.labels for name in names])
    of_name, of_text = np.hsplit(rows, [len(NAME_FEATURES)])
    spread = _spread(of_text)
    if len(labels) >= MIN_WORDING_TEXTS:
        of_text = np.hstack([of_text, np.vstack([name.meanings for name in names])])
        spread = np.pad(spread, (0, of_text.shape[1] - len(spread)), constant_values=WORDING_SPREAD)
    which = sparse.block_diag([np.full((len(name.labels), 1), NAME_SCALE) for name in names])
    direction = _direction(learner, (of_text - of_text.mean(axis=0)) / spread, which, labels) / spread
    second, bias = _logistic(np.column_stack([of_name, of_text @ direction]), labels)
    plain, meanings = np.split(np.concatenate([second[:-1], second[-1] * direction]), [len(FEATURES)])
    weights = _named(FEATURES, plain)
    for feature, (lender, share) in BORROWED.items():
        if not rows[:, FEATURES.index(feature)].any():
            weights[feature] = share * weights[lender]
    return Model(learner, bias, weights, meanings.round(4).tolist())


def _direction(learner: str, inputs: Matrix, which_name: sparse.coo_array, labels: Labels) -> Matrix:
    weights: Matrix
    if learner == "bayes":  # With one variance for both sides, Gaussian naive Bayes is linear.
        bayes = GaussianNB().fit(inputs, labels)
        weights = (bayes.theta_[1] - bayes.theta_[0]) / (bayes.class_prior_ @ bayes.var_ + 0.01)
        return weights
    strength = STRENGTH / len(labels)
    classifier = (
        LinearSVC(C=strength / 4, dual=False)
        if learner == "svm"
        else LogisticRegression(C=strength, solver="newton-cg")
    )
    weights = classifier.fit(sparse.hstack([inputs, which_name], format="csr"), labels).coef_[0]
    return weights[: inputs.shape[1]]


def _logistic(inputs: Matrix, labels: Labels) -> tuple[Matrix, float]:
    spread = _spread(inputs)
    classifier = LogisticRegression(C=CALIBRATION_STRENGTH / len(labels), solver="newton-cg")
    classifier.fit((inputs - inputs.mean(axis=0)) / spread, labels)
    weights = classifier.coef_[0] / spread
    return weights, round(float(classifier.intercept_[0] - inputs.mean(axis=0) @ weights), 4)


def _spread(inputs: Matrix) -> Matrix:
    spread: Matrix = np.maximum(inputs.std(axis=0), MIN_SPREAD)
    return spread


def _named(names: Sequence[str], weights: Matrix) -> dict[str, float]:
    return dict(zip(names, weights.round(4).tolist(), strict=True))
