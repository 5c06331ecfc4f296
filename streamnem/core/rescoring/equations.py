"""The six equations of multiclass collaborative learning (Zhang, Zhao and Wang, IJCNLP 2013).

Each works on numbers or on arrays of them. Where an array has an entry for each class, c_i is entry i.
"""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
N = TypeVar("N", float, Floats)


def pattern_inter(priors: Floats, generating_shares: Floats) -> Floats:
    """(1) P(c_i | p), from P(c_j) and P(p | c_j), the share of c_j's seeds that generate p."""
    joint = priors * generating_shares
    return joint / (joint.sum() or 1.0)


def instance_inter(
    priors: Floats, frequencies: Floats, class_totals: Floats, instances: NDArray[np.intp]
) -> Floats:
    """(2) P(c_i | s), with P(s | c_i) = Freq_i(s) / Σ Freq_i(s'). Entries of one instance s share a number."""
    joint = priors * frequencies / class_totals
    return joint / np.bincount(instances, joint)[instances]


def pattern_intra(frequencies: NDArray[np.intp], agreement: int) -> float:
    """(3) The share of p's instances that at least T of the class's patterns extract."""
    return float(np.mean(frequencies >= agreement))


def instance_intra(frequencies: Floats, patterns: Floats) -> Floats:
    """(4) The share of the class's patterns that extract s."""
    return frequencies / patterns


def combined(inter: N, intra: N, balance: float) -> N:
    """(5) and (6): λ P1 + (1 − λ) P2, for a pattern or for an instance."""
    return balance * inter + (1 - balance) * intra
