"""How good a result is: against a reference list, from a labelled sample, or beside another result.

Names are compared by `name_key`. A class's seeds were given, not mined, so they count toward no figure.
A share of nothing is `None`, not zero.
"""

from collections.abc import Iterable, Mapping, Sequence
from heapq import nsmallest
from math import sqrt
from statistics import NormalDist

from msgspec import Struct
from xxhash import xxh3_64_intdigest

from streamnem.core.names import name_key

Names = Mapping[str, Iterable[str]]
"""Class -> names. Mined names come best first."""

Scores = Mapping[str, Mapping[str, float]]
"""Class -> name -> score."""


class Measures(Struct, frozen=True):
    """The measures of Zhang, Zhao and Wang (2013) for one class.

    With fewer than 500 or 5,000 names, the precision of the top is that of all. `volume` counts the
    mined names, `right` those in the reference list, and `to_find` the reference list.
    """

    precision_500: float | None
    precision_5000: float | None
    precision: float | None
    coverage: float | None
    volume: int
    right: int
    to_find: int


class Estimate(Struct, frozen=True):
    """Precision in a labelled sample, and the confidence interval for all names."""

    precision: float | None
    low: float
    high: float
    labelled: int


class Change(Struct, frozen=True):
    """One name's score in two results; `None` where a result lacks the name."""

    name: str
    before: float | None
    after: float | None


class Difference(Struct, frozen=True):
    """What changed in one class. Each list has the best score, or the largest change, first."""

    added: list[Change]
    removed: list[Change]
    changed: list[Change]


def evaluate(mined: Names, reference: Names, seeds: Names) -> dict[str, Measures]:
    """Measure each class of the reference list. A name that the list lacks is wrong."""
    return {
        label: measure(mined.get(label, ()), reference[label], seeds.get(label, ()))
        for label in sorted(reference)
    }


def measure(ranked: Iterable[str], reference: Iterable[str], seeds: Iterable[str] = ()) -> Measures:
    """Measure one class's names, given best first."""
    given = set(map(name_key, seeds))
    wanted = _by_key(reference, given)
    hits = [key in wanted for key in _by_key(ranked, given)]
    return Measures(
        precision_500=_precision(hits[:500]),
        precision_5000=_precision(hits[:5000]),
        precision=_precision(hits),
        coverage=sum(hits) / len(wanted) if wanted else None,
        volume=len(hits),
        right=sum(hits),
        to_find=len(wanted),
    )


def draw_sample(mined: Names, seeds: Names, size: int, random_seed: int = 0) -> dict[str, list[str]]:
    """Draw up to `size` names of each class, uniformly and in random order.

    The draw is by each name's hash. So it ignores the ranking, a larger sample begins with the smaller
    one, and most labels still serve after the result has changed a little.
    """
    sample = {}
    for label in sorted(mined):
        names = _by_key(mined[label], set(map(name_key, seeds.get(label, ()))))
        lots = ((xxh3_64_intdigest(f"{random_seed}\t{label}\t{key}".encode()), key) for key in names)
        sample[label] = [names[key] for _, key in nsmallest(size, lots)]
    return sample


def estimate_precision(labels: Iterable[bool], confidence: float = 0.95) -> Estimate:
    """Return the share of right names in a uniform sample, with Wilson's score interval."""
    if not 0 < confidence < 1:
        raise ValueError(f"The confidence must lie between 0 and 1, not {confidence}.")
    hits = list(labels)
    if (share := _precision(hits)) is None:
        return Estimate(None, 0.0, 1.0, 0)
    spread = NormalDist().inv_cdf((1 + confidence) / 2) ** 2 / len(hits)
    centre = (share + spread / 2) / (1 + spread)
    margin = sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    # At a share of 0 or 1, rounding could leave a bound a hair on the wrong side.
    low = centre - margin if any(hits) else 0.0
    high = 1.0 if all(hits) else centre + margin
    return Estimate(share, low, high, len(hits))


def compare(before: Scores, after: Scores, tolerance: float = 0.0) -> dict[str, Difference]:
    """Return what changed in each class of either result, ignoring moves of `tolerance` or less."""
    return {
        label: _difference(before.get(label, {}), after.get(label, {}), tolerance)
        for label in sorted(before.keys() | after.keys())
    }


def _difference(before: Mapping[str, float], after: Mapping[str, float], tolerance: float) -> Difference:
    old, new = _best_by_key(before), _best_by_key(after)
    moves = {key: abs(after[name] - before[old[key]]) for key, name in new.items() if key in old}
    moved = sorted((key for key in moves if moves[key] > tolerance), key=lambda key: (-moves[key], key))
    return Difference(
        added=[Change(name, None, after[name]) for key, name in new.items() if key not in old],
        removed=[Change(name, before[name], None) for key, name in old.items() if key not in new],
        changed=[Change(new[key], before[old[key]], after[new[key]]) for key in moved],
    )


def _best_by_key(scores: Mapping[str, float]) -> dict[str, str]:
    return _by_key(sorted(scores, key=lambda name: (-scores[name], name)), set())


def _by_key(names: Iterable[str], left_out: set[str]) -> dict[str, str]:
    """Map each key to its first spelling, keeping the order."""
    spellings: dict[str, str] = {}
    for name in names:
        if (key := name_key(name)) not in left_out:
            spellings.setdefault(key, name)
    return spellings


def _precision(hits: Sequence[bool]) -> float | None:
    return sum(hits) / len(hits) if hits else None
