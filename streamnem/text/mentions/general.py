"""The general classifier: fitted on some names, and applied to any other."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from msgspec import Struct

from streamnem.text.mentions.features import FEATURES, WORDING_FEATURES, Matrix, features, wording
from streamnem.text.mentions.form import Candidate
from streamnem.text.mentions.lexicon import DATA
from streamnem.text.model_files import ModelFormat

# What the last step of the adaptive stage weighs.
SIGNALS = (
    *("general", "adaptive", "mean_general", "share_in_lower_case", "coherence"),
    *("longer_full_name", "owns_its_domain"),
)


class Model(Struct, frozen=True):
    """Every learner's result is linear, and scaled to log odds. Little data leaves `wording` empty."""

    learner: str
    bias: float
    weights: dict[str, float]
    wording: list[float]
    adaptive_bias: float = 0.0
    adaptive_weights: dict[str, float] = {}
    credit: str = ""

    def __post_init__(self) -> None:
        if self.weights.keys() != set(FEATURES) or len(self.wording) not in (0, WORDING_FEATURES):
            raise ValueError("its weights are for other features")
        if self.adaptive_weights.keys() - SIGNALS:
            raise ValueError("its adaptive weights are for other signals")

    def log_odds(self, rows: Matrix, meanings: Matrix | None) -> Matrix:
        odds: Matrix = (rows * [self.weights[feature] for feature in FEATURES]).sum(axis=1) + self.bias
        return odds + meanings @ self.wording if self.wording and meanings is not None else odds

    def score(self, candidates: Sequence[Candidate]) -> tuple[Matrix, Matrix]:
        """Return the candidates' features and log odds."""
        rows = features(candidates)
        return rows, self.log_odds(rows, wording(candidates) if self.wording else None)


FORMAT = ModelFormat("mentions", 1, Model)


def shipped_path(organisation: bool) -> Path:
    return DATA / ("organisations.json" if organisation else "classes.json")


@cache
def shipped(organisation: bool) -> Model:
    return FORMAT.load(shipped_path(organisation))


def probability(log_odds: Matrix) -> Matrix:
    found: Matrix = (1 + np.tanh(log_odds / 2)) / 2
    return found
