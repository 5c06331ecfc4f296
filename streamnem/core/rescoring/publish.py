"""From a rescoring's numbers to entities and patterns that people can read."""

from collections import defaultdict

import numpy as np

from streamnem.core.evidence import Readings
from streamnem.core.hashes import name_hashes
from streamnem.core.rescoring.extractions import Extractions, Pages, PagesOf
from streamnem.core.rescoring.judgements import Judgement
from streamnem.core.rescoring.near_misses import NearMisses
from streamnem.core.rescoring.rescorer import Outcome
from streamnem.core.rescoring.roster import Roster
from streamnem.core.rescoring.summary import summarize
from streamnem.core.results import Example, Pattern, Voucher
from streamnem.core.runs import Numbers, joined, present

VOUCHERS = 8


class Publication:
    """One class's `roster`, `summary` and `patterns`. The accepted come first, as the roster numbers them.

    `refusals` has, by pattern id, the hashes of the names that a refused pattern would have added.
    """

    def __init__(self, outcome: Outcome, place: int, pages_of: PagesOf, misses: NearMisses) -> None:
        self._outcome, self._place, self._pages_of = outcome, place, pages_of
        self._brief, self._instances = outcome.brief, outcome.instances[place]
        self._label = self._brief.labels[place]
        seeds = self._brief.guidance.seeds[self._label]
        numbers = outcome.hashes.searchsorted(name_hashes(list(seeds), self._brief.settings.aliases))
        self._seeds = dict(zip(numbers.tolist(), seeds.values(), strict=True))
        self._row_of = np.full(len(outcome.hashes), -1, np.int32)
        self._row_of[self._instances.names] = np.arange(len(self._instances.names))
        self.patterns: list[Pattern] = []
        self.refusals: dict[str, bytes] = {}

        sites = self._add_accepted([j for j in outcome.judged if j.label == place and j.accepted])
        for j in misses.by_class[place]:
            self._add_near_miss(j, misses.examples[j.case][j.place])
        unmatched = [name for seed, name in self._seeds.items() if self._row_of[seed] < 0]
        self.summary = summarize(outcome, self._label, self.roster, self.patterns, sites, unmatched)

    def _add_accepted(self, accepted: list[Judgement]) -> dict[str, int]:
        """Make the roster, and describe its patterns. Return how many names each site supplies."""
        accepted.sort(key=lambda j: (j.round, j.case.key, -j.support, j.id(self._brief)))
        supplies = [(j, *self._supply(j)) for j in accepted]
        pages = Pages(list(dict.fromkeys(j.case.key for j in accepted)), self._pages_of)
        self._found = Extractions(supplies, pages, len(self._instances.names))
        self.roster = Roster(self._outcome, self._place, self._found)
        by_site: defaultdict[str, list[Numbers]] = defaultdict(list)
        for j, readings, rows in supplies:
            by_site[j.case.evidence.site].append(rows)
            decides = self._count_distinct(rows.compress(self._instances.patterns.take(rows) == 1))
            examples = pages.examples(j.case.key, readings)
            self._describe(j, len(rows), self._count_distinct(rows), decides, examples)
        return {site: self._count_distinct(joined(rows)) for site, rows in sorted(by_site.items())}

    def _supply(self, j: Judgement) -> tuple[Readings, Numbers]:
        """Return a pattern's readings, less those of rejected names, and the instance that each is of."""
        rows = self._row_of.take(j.case.names.take(j.kept["name"]))
        return (j.kept, rows) if (rows >= 0).all() else (j.kept[rows >= 0], rows[rows >= 0])

    def _count_distinct(self, rows: Numbers) -> int:
        return int(np.count_nonzero(present(rows, len(self._instances.names))))

    def _add_near_miss(self, j: Judgement, examples: tuple[Example, ...]) -> None:
        is_missing = j.case.extracts(j.place) & (self._row_of.take(j.case.names) < 0)
        missing = j.case.evidence.names.compress(is_missing)
        self._describe(j, len(j.candidate.readings), j.size, len(missing), examples)
        self.refusals[self.patterns[-1].id] = missing.tobytes()

    def _describe(
        self, j: Judgement, pages: int, names: int, decides: int, examples: tuple[Example, ...]
    ) -> None:
        self.patterns.append(
            Pattern(
                id=j.id(self._brief),
                label=self._label,
                site=j.case.evidence.site,
                url=j.candidate.url,
                url_regex=j.candidate.url_regex,
                text=str(j.candidate.text),
                cuts=j.candidate.text,
                verdict=j.verdict,
                score=round(j.score, 4),
                inter=round(j.inter, 4),
                intra=round(j.intra, 4),
                round=j.round if j.accepted else 0,
                pages=pages,
                names=names,
                seeds=len(j.seeds),
                known=len(j.known),
                decides=decides,
                vouchers=self._vouchers(j),
                examples=examples,
            )
        )

    def _vouchers(self, j: Judgement) -> tuple[Voucher, ...]:
        """Return some of its seeds, and then some mined names as they were first extracted."""
        seeds = [Voucher(self._seeds[seed], True) for seed in j.seeds[:VOUCHERS].tolist()]
        rows = self._row_of.take(j.vouchers)
        rows = rows.compress(rows >= 0)
        if j.accepted:
            rows = rows.compress(self._instances.round.take(rows) < j.round)
        mined = self._found.spelt.take(self._found.first.take(rows[: VOUCHERS - len(seeds)]))
        return *seeds, *(Voucher(name, False) for name in mined.strings())
