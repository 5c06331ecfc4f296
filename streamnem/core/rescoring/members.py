"""Names in classes, as sorted arrays. A class is known by its place among the sorted labels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from streamnem.core.hashes import Hashes, name_hashes

Places = NDArray[np.intp]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Members:
    """Distinct pairs of a name and a class, sorted by name and then by class."""

    hashes: Hashes
    classes: Places

    @staticmethod
    def of(hashes: Hashes, classes: Places) -> "Members":
        order = np.lexsort((classes, hashes))
        keep = order[starts_of_runs(hashes[order], classes[order])]
        return Members(hashes[keep], classes[keep])

    @staticmethod
    def from_keys(keys_by_class: Sequence[Iterable[str]], aliases: bool) -> "Members":
        pairs = [(key, place) for place, keys in enumerate(keys_by_class) for key in keys]
        return Members.of(
            name_hashes([key for key, _ in pairs], aliases), np.array([c for _, c in pairs], np.intp)
        )

    def __len__(self) -> int:
        return len(self.hashes)

    def __or__(self, other: "Members") -> "Members":
        return Members.of(
            np.concatenate([self.hashes, other.hashes]), np.concatenate([self.classes, other.classes])
        )

    def take(self, rows: Places | Mask) -> "Members":
        return Members(self.hashes[rows], self.classes[rows])

    def find(self, names: Hashes) -> tuple[Places, Places]:
        """Return, for each membership of one of `names`, that name's place and the membership's row."""
        places = np.arange(len(names) if len(self) else 0)
        rows = self.hashes.searchsorted(names[: len(places)])
        found: list[tuple[Places, Places]] = [(places[:0], rows[:0])]
        while len(places):  # Once for each class that a name is in.
            same = (rows < len(self)) & (self.hashes.take(rows, mode="clip") == names[places])
            places, rows = places[same], rows[same]
            found.append((places, rows))
            rows = rows + 1
        return np.concatenate([p for p, _ in found]), np.concatenate([r for _, r in found])

    def classes_of(self, names: Hashes) -> tuple[Places, Places]:
        """Return, for each membership of one of `names`, that name's place and the class."""
        places, rows = self.find(names)
        return places, self.classes[rows]

    def rows_of(self, other: "Members") -> Places:
        """Return the row here of each of the other's memberships, or -1."""
        places, rows = self.find(other.hashes)
        same = self.classes[rows] == other.classes[places]
        found = np.full(len(other), -1, np.intp)
        found[places[same]] = rows[same]
        return found

    def sizes(self, classes: int) -> Places:
        return np.bincount(self.classes, minlength=classes)


def starts_of_runs(*columns: np.ndarray) -> Mask:
    """Mark each row that differs from the one before it."""
    starts = np.zeros(len(columns[0]), np.bool_)
    starts[:1] = True
    for column in columns:
        starts[1:] |= column[1:] != column[:-1]
    return starts
