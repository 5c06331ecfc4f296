"""The binary, multiclass and pattern-dependent classifiers.

They learn from `answers`, a row for each example and a column for each relation: 1 where the relation
holds, -1 where it does not, 0 where nobody said. Each also returns the scores that it gives the examples
when they are held out, from which the selection step learns how far to trust it.
"""

from collections import defaultdict
from collections.abc import Sequence
from math import ceil

import numpy as np
from scipy.linalg.lapack import spotrf, spotri
from scipy.sparse import csr_array
from sklearn.svm import LinearSVC

from streamnem.text.bert import Floats
from streamnem.text.relations.vectors import Rows, Vectors

# The ridge penalty of the kernel classifiers, and the constant in their kernel that acts as an intercept.
PENALTY, INTERCEPT = 0.1, 0.3
# Examples solved together. More are shared among a committee, which keeps time and memory linear.
COMMITTEE_SIZE = 8000
# A construction with fewer examples gets no classifier of its own.
MIN_CONSTRUCTION = 20
SVM_COST = 0.3
FOLDS = 5


def fit_binary(vectors: Vectors, answers: Floats) -> tuple[Floats, Floats]:
    """A least-squares SVM for each relation. Returns the examples' weights, and the held-out scores."""
    weights, held_out = np.zeros_like(answers), np.zeros_like(answers)
    sharing = defaultdict(list)  # Relations that were judged on the same examples share one solution.
    for column, known in enumerate(answers.T != 0):
        sharing[known.tobytes()].append(column)
    for columns in sharing.values():
        rows = np.flatnonzero(answers[:, columns[0]])
        members = ceil(len(rows) / COMMITTEE_SIZE)
        for share in (rows[member::members] for member in range(members)):
            cells = np.ix_(share, np.array(columns))
            solution, held_out[cells] = _solve(vectors[share], answers[cells])
            weights[cells] = solution / members
    return weights, held_out


def _solve(vectors: Vectors, targets: Floats) -> tuple[Floats, Floats]:
    """Kernel ridge regression. The inverse's diagonal gives every leave-one-out score without refitting."""
    kernel = vectors.likeness(vectors)
    kernel += INTERCEPT
    kernel[np.diag_indices_from(kernel)] += PENALTY
    factor, _ = spotrf(kernel.T, overwrite_a=True)
    upper, _ = spotri(factor, overwrite_c=True)
    diagonal = upper.diagonal()[:, None]
    weights = upper @ targets + upper.T @ targets - diagonal * targets
    return weights, targets - weights / diagonal


def fit_by_construction(
    vectors: Vectors, answers: Floats, constructions: Sequence[str]
) -> tuple[Floats, Floats]:
    """Binary classifiers for each frequent construction, each from that construction's examples alone."""
    weights, held_out = np.zeros_like(answers), np.zeros_like(answers)
    labels = np.array(constructions)
    for name in sorted(set(constructions)):
        rows: Rows = np.flatnonzero(labels == name)
        if len(rows) >= MIN_CONSTRUCTION:
            weights[rows], held_out[rows] = fit_binary(vectors[rows], answers[rows])
    return weights, held_out


def fit_multiclass(features: csr_array, answers: Floats) -> tuple[Floats, Floats]:
    """One linear SVM over all relations. Returns the features' weights, and the held-out scores."""
    held_out = np.zeros_like(answers)
    folds = np.arange(len(answers)) % FOLDS
    for fold in range(FOLDS):
        others = folds != fold
        held_out[~others] = features[~others] @ _multiclass_weights(features[others], answers[others])
    return _multiclass_weights(features, answers), held_out


def _multiclass_weights(features: csr_array, answers: Floats) -> Floats:
    relations = answers.shape[1]
    labels = np.where(answers.max(axis=1) > 0, answers.argmax(axis=1), relations)  # The last is "none".
    weights = np.zeros((features.shape[1], relations + 1), np.float32)
    if len(set(labels)) > 1:
        svm = LinearSVC(
            C=SVM_COST, multi_class="crammer_singer", fit_intercept=False, tol=0.1, random_state=0
        )
        found = svm.fit(features, labels).coef_.T
        weights[:, svm.classes_] = found if len(svm.classes_) > 2 else np.hstack([-found, found]) / 2
    return weights[:, :relations]
