"""The rescorer's judgement of a candidate for a class."""

import numpy as np
from msgspec import Struct
from xxhash import xxh3_64_hexdigest

from streamnem.core.evidence import READING, Candidate, Readings
from streamnem.core.hashes import Hashes
from streamnem.core.rescoring.brief import Brief
from streamnem.core.rescoring.docket import Case
from streamnem.core.results import Verdict
from streamnem.core.runs import Numbers

Key = tuple[Case, int, int]

_NO_NAMES, _NO_READINGS = np.empty(0, np.int32), np.empty(0, READING)


class Judgement(Struct, eq=False, gc=False):
    """A hybrid pattern with its scores. It extracts `size` names, and among them `seeds` and `known`, sorted.

    `kept` has the readings that an accepted pattern supplies. `round` is when it was first accepted, and
    `vouchers` are the mined names that were known by then.
    """

    case: Case
    place: int
    label: int
    size: int
    seeds: Numbers
    known: Numbers
    inter: float
    intra: float = 0.0
    score: float = 0.0
    verdict: Verdict = "accepted"
    round: int = 0
    vouchers: Numbers = _NO_NAMES
    by_user: bool = False
    kept: Readings = _NO_READINGS

    @property
    def candidate(self) -> Candidate:
        return self.case.evidence.candidates[self.place]

    @property
    def key(self) -> Key:
        return self.case, self.place, self.label

    @property
    def accepted(self) -> bool:
        return self.verdict == "accepted"

    @property
    def extracted(self) -> Numbers:
        return self.case.names.compress(self.case.extracts(self.place))

    @property
    def hashes(self) -> Hashes:
        return self.case.evidence.names.compress(self.case.extracts(self.place))

    @property
    def support(self) -> int:
        return len(self.seeds) + len(self.known)

    def id(self, brief: Brief) -> str:
        parts = brief.labels[self.label], self.candidate.url, repr(self.candidate.text.cuts)
        return xxh3_64_hexdigest("\n".join(parts).encode())[:12]
