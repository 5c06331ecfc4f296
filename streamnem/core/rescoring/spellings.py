"""The names of one class as pages and the user spell them, and the keys that tell them apart."""

from collections.abc import Iterable, Mapping

import numpy as np

from streamnem.core.names import name_key
from streamnem.core.runs import Mask, Numbers, factorize, stable_order, starts_of_runs
from streamnem.core.texts import Texts, to_lines


class Spellings:
    """Numbers the name keys in sorted order. `key_of` has the key of each text in `spelt`.

    `given` maps keys to the user's spellings. Each key has its commonest spelling in `names`. Ties go to
    the first met, and the user's comes last.
    """

    def __init__(self, spelt: Texts, given: Mapping[str, str]) -> None:
        first, spelling = factorize(spelt.hashes())
        mined = spelt.take(first).lines()
        keys = _name_keys(Texts.of_lines(mined), to_lines(given))
        first_of_key, key = keys.factorize()
        self.keys, self.key_of = keys.take(first_of_key), key.take(spelling)
        self._given = dict(zip(given, key[len(first) :].tolist(), strict=True))

        counts = np.bincount(spelling, minlength=len(key))
        order = stable_order(key, len(spelling) - counts, np.pad(first, (0, len(given))))
        commonest = order.compress(starts_of_runs(key.take(order)))
        self.names = Texts.of_lines(mined, to_lines(given.values())).take(commonest)

    def mark(self, given: Iterable[str]) -> Mask:
        """Mark these of the user's keys."""
        marks = np.zeros(len(self.keys), np.bool_)
        marks[[self._given[key] for key in given]] = True
        return marks


def _name_keys(names: Texts, given: bytes) -> Texts:
    """Return the keys of all lines of a buffer, and then the `given` ones. Clean ASCII needs only lowering."""
    wide = np.flatnonzero(np.maximum.reduceat(names.data, names.starts) > 0x7F)
    folded = to_lines(map(name_key, names.take(wide).strings()))
    keys = Texts.of_lines(names.data.tobytes().rstrip(b"\0").lower(), given, folded)
    rows: Numbers = np.arange(len(keys) - len(wide))
    rows[wide] = np.arange(len(rows), len(keys))
    return keys.take(rows)
