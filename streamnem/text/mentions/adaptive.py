"""The adaptive stage: a classifier for one name, trained on the general classifier's view of its texts."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from scipy import sparse
from scipy.special import entr
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from streamnem.text.mentions.features import FEATURES, Matrix, meaning
from streamnem.text.mentions.form import Candidate
from streamnem.text.mentions.general import SIGNALS, Model, probability
from streamnem.text.mentions.reading import Reading

MIN_TEXTS = 30  # With fewer texts of a name, the general classifier's answer stands.
MIN_COUNT = 6  # As published: seen more than five times,
MAX_TERMS = 2000  # and the best 2,000 by information gain.
GRAM = 4
STRENGTH = 1.0  # The inverse of the penalty on the name's weights.
GENERAL_SCALE = 0.1  # Keeps the classifier from merely copying the features that labelled its texts.
COHERENCE_RANGE = (0.35, 0.55)  # What tweets show. Other kinds of text must not get extreme answers from it.
UNTRAINED = {"general": 0.5, "adaptive": 0.5}


class Sample(Struct, frozen=True):
    """One name's texts: their general features, their frequent terms, and how alike they are."""

    rows: Matrix
    terms: sparse.csr_array
    coherence: float

    @classmethod
    def of(cls, candidates: Sequence[Candidate], rows: Matrix) -> "Sample":
        return cls(rows, _term_matrix([each.text for each in candidates]), _coherence(candidates))

    def signals(self, log_odds: Matrix) -> Matrix:
        """Return the columns named in `SIGNALS`."""
        column = dict(zip(FEATURES, self.rows.T, strict=True))
        found = (
            log_odds,
            _own_classifier(self.terms, self.rows, probability(log_odds)),
            log_odds.mean(),
            np.log(column["lower_case"].mean() + 0.02),
            self.coherence,
            column["longer_full_name"],
            column["owns_its_domain"],
        )
        return np.column_stack(np.broadcast_arrays(*found))


def adapt(model: Model, candidates: Sequence[Candidate], rows: Matrix, log_odds: Matrix) -> Matrix:
    """Revise the log odds of one name's texts. `rows` holds their general features."""
    if len({each.text.folded for each in candidates}) < MIN_TEXTS:
        return log_odds
    return combine(model, Sample.of(candidates, rows).signals(log_odds))


def combine(model: Model, found: Matrix) -> Matrix:
    weights = model.adaptive_weights or UNTRAINED
    log_odds: Matrix = found @ np.array([weights.get(signal, 0) for signal in SIGNALS])
    return log_odds + model.adaptive_bias


def _term_matrix(texts: Sequence[Reading]) -> sparse.csr_array:
    """Say which texts hold which of the frequent words and character 4-grams."""
    terms = list(map(_terms, texts))
    counts = Counter(term for found in terms for term in found)
    frequent = sorted(term for term, count in counts.items() if count >= MIN_COUNT)
    return sparse.csr_array(CountVectorizer(analyzer=list, vocabulary=frequent or [""]).transform(terms))


def _coherence(candidates: Sequence[Candidate]) -> float:
    """The root of the texts' mean cosine. Texts of a name with one main meaning are alike."""
    vectors = np.array(list(map(meaning, candidates)))
    pairs = max(len(vectors) * (len(vectors) - 1), 1)
    cosine = (np.square(vectors.sum(axis=0)).sum() - np.square(vectors).sum()) / pairs
    return float(np.clip(np.sqrt(max(cosine, 0)), *COHERENCE_RANGE))


def information_gain(terms: sparse.csr_array, labels: Matrix) -> Matrix:
    """H(label) - H(label | term) for each term, where a label is the probability of being related."""
    total, related = len(labels), labels.sum()
    holding, related_holding = terms.sum(axis=0), terms.T @ labels
    after = _entropy(related_holding, holding) + _entropy(related - related_holding, total - holding)
    return (_entropy(np.array(related), np.array(total)) - after) / total


def _entropy(related: Matrix, texts: Matrix) -> Matrix:
    share = np.clip(related / np.maximum(texts, 1), 0, 1)
    entropy: Matrix = texts * (entr(share) + entr(1 - share))
    return entropy


def _own_classifier(terms: sparse.csr_array, rows: Matrix, labels: Matrix) -> Matrix:
    """Each text counts for both sides by its probability, so a name with one likely side still trains."""
    labels = labels.clip(1e-4, 1 - 1e-4)
    best = np.argsort(-information_gain(terms, labels), kind="stable")[:MAX_TERMS]
    inputs = sparse.hstack([normalize(terms[:, best]), rows * GENERAL_SCALE], format="csr")
    classifier = LogisticRegression(C=STRENGTH, solver="newton-cg")
    sides = np.repeat([True, False], len(labels))
    classifier.fit(sparse.vstack([inputs, inputs]), sides, np.concatenate([labels, 1 - labels]))
    log_odds: Matrix = classifier.decision_function(inputs)
    return log_odds


def _terms(text: Reading) -> set[str]:
    joined = " ".join(text.content.spellings)
    grams = {joined[at : at + GRAM] for at in range(len(joined) - GRAM + 1)}
    return grams | {f"={spelling}" for spelling in text.content.spellings}
