"""What the rescorer works with: units of evidence, and its judgement of a candidate for a class."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from xxhash import xxh3_64_hexdigest

from streamnem.core.evidence import Candidate, Evidence, Readings
from streamnem.core.feedback import Guidance
from streamnem.core.hashes import MAX_SIZE, Hashes, among, name_sizes
from streamnem.core.rescoring.members import Members, Places
from streamnem.core.results import Verdict
from streamnem.core.settings import Settings
from streamnem.core.watch import WATCHED_NAMES_NEEDED


@dataclass(frozen=True, eq=False)
class Case:
    """The evidence of one unit. `site` numbers its site, in the order of the sites' names."""

    key: bytes
    site: int
    evidence: Evidence

    @cached_property
    def extracts(self) -> np.ndarray:
        """A table that tells whether each candidate extracts each name."""
        table = np.zeros((len(self.evidence.candidates), len(self.evidence.names)), np.bool_)
        for row, candidate in zip(table, self.evidence.candidates, strict=True):
            row[candidate.readings["name"]] = True
        return table

    @cached_property
    def sizes(self) -> list[int]:
        """How many names each candidate extracts."""
        sizes: list[int] = np.count_nonzero(self.extracts, axis=1).tolist()
        return sizes

    @cached_property
    def size_counts(self) -> list[Places]:
        """How many names of each length each candidate extracts."""
        lengths = name_sizes(self.evidence.names).astype(np.uint8)
        return [np.bincount(lengths[own], minlength=MAX_SIZE + 1) for own in self.extracts]

    def visible(self, seeds: Hashes) -> list[int]:
        """Return the candidates that would have been reported had only this round's seeds been watched."""
        watched = self.extracts[:, among(self.evidence.names, seeds)].sum(axis=1).tolist()
        candidates = enumerate(self.evidence.candidates)
        return [at for at, c in candidates if min(watched[at], watched[c.broad]) >= WATCHED_NAMES_NEEDED]


@dataclass(frozen=True)
class Brief:
    """The user's guidance, in the rescorer's terms. The names that the user rejected are `refused`."""

    guidance: Guidance
    settings: Settings
    labels: list[str]
    seeds: Members
    refused: Members

    @staticmethod
    def of(guidance: Guidance, settings: Settings) -> "Brief":
        labels = list(guidance.seeds)
        verdicts = [guidance.names.get("", {}) | guidance.names.get(label, {}) for label in labels]
        seeds = Members.from_keys([guidance.seeds[label] for label in labels], settings.aliases)
        rejected = Members.from_keys(
            [[k for k, ok in own.items() if not ok] for own in verdicts], settings.aliases
        )
        return Brief(guidance, settings, labels, seeds, rejected.take(seeds.rows_of(rejected) < 0))


@dataclass(eq=False)
class Judgement:
    """A hybrid pattern with its scores. `seeds` and `known` are places in the unit's names.

    `kept` has the readings that an accepted pattern supplies. `round` is when it was first accepted, and
    `vouchers` are the mined names that were known by then.
    """

    case: Case
    place: int
    label: int
    inter: float
    intra: float
    score: float
    seeds: Places
    known: Places
    verdict: Verdict = "accepted"
    round: int = 0
    vouchers: Places = field(default_factory=lambda: np.empty(0, np.intp))
    by_user: bool = False
    kept: Readings = field(init=False)

    def __post_init__(self) -> None:
        self.kept = self.candidate.readings

    @property
    def candidate(self) -> Candidate:
        return self.case.evidence.candidates[self.place]

    @property
    def key(self) -> tuple[Case, int, int]:
        return self.case, self.place, self.label

    @property
    def accepted(self) -> bool:
        return self.verdict == "accepted"

    @property
    def extracted(self) -> Hashes:
        return self.case.evidence.names.compress(self.case.extracts[self.place])

    @property
    def support(self) -> int:
        return len(self.seeds) + len(self.known)

    def id(self, brief: Brief) -> str:
        parts = brief.labels[self.label], self.candidate.url, repr(self.candidate.text.cuts)
        return xxh3_64_hexdigest("\n".join(parts).encode())[:12]
