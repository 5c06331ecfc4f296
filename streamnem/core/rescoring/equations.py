"""The six equations of multiclass collaborative learning (Zhang, Zhao and Wang, IJCNLP 2013).

Each works on numbers or on arrays of them. Where an array has an entry for each class, c_i is entry i.
"""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from streamnem.core.results import SCORE_SCALE
from streamnem.core.runs import Numbers, joined

Floats = NDArray[np.float64]
# Of one class: P(c_i), Freq_i(s) for each of its instances, and their sum.
Claim = tuple[float, Floats, float]
N = TypeVar("N", float, Floats)


def pattern_inter(priors: Floats, generating_shares: Floats) -> Floats:
    """(1) P(c_i | p), from P(c_j) and P(p | c_j), the share of c_j's seeds that generate p."""
    joint = priors * generating_shares
    return joint / (joint.sum() or 1.0)


def instance_inter(claims: Sequence[Claim], instances: Sequence[Numbers]) -> list[Floats]:
    """(2) P(c_i | s), with P(s | c_i) = Freq_i(s) / Σ Freq_i(s'). `instances` numbers each class's s."""
    joints = [prior * frequencies / total for prior, frequencies, total in claims]
    sums = np.bincount(joined(instances), joined(joints))
    return [joint / sums.take(own) for joint, own in zip(joints, instances, strict=True)]


def pattern_intra(frequencies: Numbers, agreement: int) -> float:
    """(3) The share of p's instances that at least T of the class's patterns extract."""
    return float(np.mean(frequencies >= agreement))


def instance_intra(frequencies: Floats, patterns: int) -> Floats:
    """(4) The share of the class's patterns that extract s."""
    return frequencies / patterns


def combined(inter: N, intra: N, balance: float) -> N:
    """(5) and (6): λ P1 + (1 − λ) P2, for a pattern or for an instance."""
    return balance * inter + (1 - balance) * intra


def scaled(scores: Floats) -> NDArray[np.uint16]:
    """Return scores as whole numbers, to their last decimal."""
    return np.rint(scores * SCORE_SCALE).astype(np.uint16)
