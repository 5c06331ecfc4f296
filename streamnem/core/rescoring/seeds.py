"""The seeds of a round: the user's, and the names that earlier rounds promoted."""

import numpy as np

from streamnem.core.rescoring.docket import Docket
from streamnem.core.runs import Mask, Numbers
from streamnem.core.watch import WATCHED_NAMES_NEEDED


class Seeds:
    """`names` has each class's, sorted."""

    def __init__(self, docket: Docket) -> None:
        self._docket = docket
        self.names = [own[:0] for own in docket.seeds]
        self.watched = np.zeros(len(docket.hashes), np.bool_)
        self._hits = np.zeros(len(docket.candidates), np.intp)
        for label, own in enumerate(docket.seeds):
            self.add(label, own)

    def add(self, label: int, names: Numbers) -> None:
        """Add sorted names that are not seeds of this class yet."""
        self.names[label] = np.sort(np.concatenate([self.names[label], names]))
        self._hits += self._docket.extractors.count(names.compress(~self.watched.take(names)))
        self.watched[names] = True

    def sizes(self) -> Numbers:
        return np.array([len(own) for own in self.names], np.intp)

    def visible(self) -> Mask:
        """Mark the candidates that would have been reported had only these seeds been watched."""
        return np.minimum(self._hits, self._hits[self._docket.broad]) >= WATCHED_NAMES_NEEDED
