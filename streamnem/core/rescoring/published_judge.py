"""Judging patterns as published: every pattern is a witness, and every seed counts alike."""

from collections.abc import Iterator, Sequence

import numpy as np

from streamnem.core.rescoring import equations
from streamnem.core.rescoring.instances import Instances
from streamnem.core.rescoring.judgements import Brief, Case, Judgement
from streamnem.core.rescoring.members import Members
from streamnem.core.rescoring.verdicts import apply_verdicts


class PublishedJudge:
    shaken = False  # Seeds only grow here, so no pattern's fall calls for another round.

    def __init__(self, cases: Sequence[Case], brief: Brief) -> None:
        self._cases, self._brief = cases, brief
        self._rounds: dict[tuple[Case, int, int], int] = {}

    def judge(self, number: int, seeds: Members, _: Instances) -> list[Judgement]:
        """Score, by (1), (3) and (5), each pattern that enough of a class's seeds generate in this round."""
        settings = self._brief.settings
        judged = [judgement for case in self._cases for judgement in self._generated(case, seeds)]
        for label in range(len(self._brief.labels)):
            own = [judgement for judgement in judged if judgement.label == label]
            extracted = [j.extracted for j in own]
            names, frequencies = np.unique(np.concatenate([seeds.hashes[:0], *extracted]), return_counts=True)
            for j, instances in zip(own, extracted, strict=True):
                j.intra = equations.pattern_intra(
                    frequencies[names.searchsorted(instances)], settings.agreement
                )
                j.score = equations.combined(j.inter, j.intra, settings.balance)
                if j.score < settings.pattern_score:
                    j.verdict = "mixed" if j.inter < j.intra else "weak"
        apply_verdicts(judged, self._brief)
        for j in judged:
            if j.accepted:
                j.round, j.vouchers = self._rounds.setdefault(j.key, number), j.known
        return judged

    def _generated(self, case: Case, seeds: Members) -> Iterator[Judgement]:
        sizes = seeds.sizes(len(self._brief.labels))
        places, rows = seeds.find(case.evidence.names)
        classes, users = seeds.classes[rows], self._brief.seeds.rows_of(seeds.take(rows)) >= 0
        by_window, candidates = self._brief.settings.contexts == "windows", case.evidence.candidates
        for place in range(len(candidates)) if by_window else case.visible(seeds.hashes):
            generators = np.zeros(len(case.evidence.names), np.bool_) if by_window else case.extracts[place]
            generators[candidates[place].generated_by] = True
            generates = generators[places]
            counts = np.bincount(classes[generates], minlength=len(sizes))
            inter = equations.pattern_inter(sizes / sizes.sum(), counts / sizes).tolist()
            for label in np.flatnonzero(counts >= self._brief.settings.min_seeds).tolist():
                own = generates & (classes == label)
                if case.sizes[place]:
                    yield Judgement(
                        case, place, label, inter[label], 0, 0, places[own & users], places[own & ~users]
                    )
