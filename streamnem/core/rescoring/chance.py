"""How likely it is that two lists of names overlap as they do by chance."""

from functools import cache
from math import exp, lgamma

import numpy as np

from streamnem.core.hashes import MAX_SIZE
from streamnem.core.rescoring.equations import Floats
from streamnem.core.runs import Numbers

# Unrelated classes share some names, and how many is itself uncertain: most share none, while a tenth of
# TV plays are also films. So the rate has a beta distribution, as firm as this many observations.
FIRMNESS = 60
MAX_TRIALS = 200  # Beyond this, the uncertainty of the rate is all that matters.
# A long name is rarely anything else's name too, so it outweighs "Up". One of this many UTF-8 bytes is a
# full witness, and the shortest count this much.
FULL_SIZE, LEAST_WEIGHT = 7, 0.4
# Roughly how many common names there are of each size, and so how soon a list of that size has any given one.
_NAMES_IN_USE = np.array([1, 30, 300, 800, 1500, 2500, 4000, 8000, 15_000, *[np.inf] * 7])
MAX_CROWDING = 0.5
WEIGHTS = (np.arange(MAX_SIZE + 1) / FULL_SIZE).clip(LEAST_WEIGHT, 1.0)


def crowding(shorter: Floats, longer: Numbers) -> Floats:
    """Return the homonym rate that a list's length alone makes: thousands of short names include most words.

    Both lists are given by the size of their names: the shorter as shares, and the longer as counts.
    Either may be a table, with a list in each row.
    """
    rates: Floats = (shorter * np.minimum(longer / _NAMES_IN_USE, 1)).sum(axis=-1)
    return np.minimum(rates, MAX_CROWDING).round(2)


def homonym_chance(overlap: float, trials: int, homonym_rate: float) -> float:
    """Return the probability that at least `overlap` of `trials` names are mere homonyms."""
    if trials > MAX_TRIALS:
        overlap, trials = overlap * MAX_TRIALS / trials, MAX_TRIALS
    tail = _tail(trials, homonym_rate)
    below = min(int(overlap), trials)
    part = min(overlap, trials) - below
    return float(tail[below] ** (1 - part) * tail[min(below + 1, trials)] ** part)


def shortfall_chance(found: int, total: int, share: float) -> float:
    """Return the probability that a part with this `share` of the names holds at most `found` of `total` known ones."""
    if share >= 1 or found >= total * share:
        return 1.0
    counts = range(max(0, found - 100), found + 1)  # Terms below these add nothing.
    logs = (_log_choose(total, k) + k * np.log(share) + (total - k) * np.log1p(-share) for k in counts)
    return sum(map(exp, logs))


@cache
def _tail(trials: int, rate: float) -> list[float]:
    """P(X ≥ k) for each k, where X is beta-binomial."""
    a, b = rate * FIRMNESS, (1 - rate) * FIRMNESS
    scale = _log_beta(a, b)
    masses = [
        exp(ways + _log_beta(k + a, trials - k + b) - scale) for k, ways in enumerate(_log_ways(trials))
    ]
    tail: list[float] = np.cumsum(masses[::-1])[::-1].tolist()
    return tail


@cache
def _log_ways(trials: int) -> list[float]:
    return [_log_choose(trials, k) for k in range(trials + 1)]


def _log_choose(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)


def _log_beta(a: float, b: float) -> float:
    return lgamma(a) + lgamma(b) - lgamma(a + b)
