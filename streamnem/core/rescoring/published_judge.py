"""Judging patterns as published: every pattern is a witness, and every seed counts alike."""

import numpy as np

from streamnem.core.rescoring import equations
from streamnem.core.rescoring.docket import Docket, Index, Tally
from streamnem.core.rescoring.instances import Instances
from streamnem.core.rescoring.judgements import Judgement, Key
from streamnem.core.rescoring.seeds import Seeds
from streamnem.core.rescoring.verdicts import apply_verdicts
from streamnem.core.runs import Numbers, factorize, joined, marked, split_like


class PublishedJudge:
    shaken = False  # Seeds only grow here, so no pattern's fall calls for another round.

    def __init__(self, docket: Docket) -> None:
        self._docket, self._settings = docket, docket.brief.settings
        self._rounds: dict[Key, int] = {}
        self._by_window, self._generators = self._settings.contexts == "windows", docket.extractors
        if self._by_window:
            cut = [case.names[case.evidence.candidates[at].generated_by] for case, at in docket.candidates]
            self._generators = Index(cut, len(docket.hashes))

    def judge(self, number: int, seeds: Seeds, _: list[Instances]) -> list[Judgement]:
        """Score, by (1), (3) and (5), each pattern that enough of a class's seeds generate in this round."""
        sizes, judged = seeds.sizes(), list[Judgement]()
        tallies = [Tally(*self._generators.find(own), len(self._docket.candidates)) for own in seeds.names]
        counts = np.array([tally.counts for tally in tallies]).T
        in_sight = (self._docket.sizes > 0) & (self._by_window | seeds.visible())
        for label, (tally, names) in enumerate(zip(tallies, seeds.names, strict=True)):
            chosen, own = np.flatnonzero(in_sight & (tally.counts >= self._settings.min_seeds)), []
            for candidate, span in zip(chosen.tolist(), tally.spans(chosen), strict=True):
                inter = equations.pattern_inter(sizes / sizes.sum(), counts[candidate] / sizes)[label]
                own.append(self._judgement(candidate, label, names.take(tally.rows[span]), float(inter)))
            self._score(own)
            judged += own
        apply_verdicts(judged, self._docket.brief)
        for j in judged:
            if j.accepted:
                j.round, j.vouchers = self._rounds.setdefault(j.key, number), j.known
                j.kept = j.candidate.readings
        return judged

    def _judgement(self, candidate: int, label: int, generators: Numbers, inter: float) -> Judgement:
        users, size = marked(generators, self._docket.seeds[label]), int(self._docket.sizes[candidate])
        case, place = self._docket.candidates[candidate]
        return Judgement(case, place, label, size, generators[users], generators[~users], inter)

    def _score(self, of_class: list[Judgement]) -> None:
        settings, extracted = self._settings, [j.extracted for j in of_class]
        instances = factorize(joined(extracted))[1]
        frequencies = split_like(np.bincount(instances).take(instances), extracted)
        for j, own in zip(of_class, frequencies, strict=True):
            j.intra = equations.pattern_intra(own, settings.agreement)
            j.score = equations.combined(j.inter, j.intra, settings.balance)
            if j.score < settings.pattern_score:
                j.verdict = "mixed" if j.inter < j.intra else "weak"
