"""From a rescoring's numbers to entities and patterns that people can read."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from streamnem.core.evidence import Readings, Sources
from streamnem.core.examples import example_of
from streamnem.core.hashes import among, name_hashes
from streamnem.core.rescoring.judgements import Judgement
from streamnem.core.rescoring.members import Members, Places
from streamnem.core.rescoring.rescorer import Outcome
from streamnem.core.rescoring.spellings import Spellings
from streamnem.core.results import REASONS, ClassSummary, Entity, Example, Pattern, Voucher

PATTERN_EXAMPLES, VOUCHERS = 12, 8
SITES_LISTED, BEST_LISTED, UNMATCHED_LISTED = 10, 10, 100
NEAR_MISSES_A_UNIT, NEAR_MISSES_A_CLASS = 2, 50

PagesOf = Callable[[bytes], Sources]


class Publication:
    """Builds one class at a time, to bound memory. `patterns` and `refusals` grow with each.

    `refusals` has, by pattern id, the hashes of the names that a refused pattern would have added.
    """

    def __init__(self, outcome: Outcome, pages_of: PagesOf) -> None:
        self._outcome, self._pages_of = outcome, lru_cache(1)(lambda key: _lines(pages_of(key)))
        self.settings, self.rounds, self.watch = outcome.brief.settings, outcome.rounds, outcome.watch
        self.classes = len(outcome.brief.labels)
        self.patterns: list[Pattern] = []
        self.refusals: dict[str, bytes] = {}

    def of_class(self, place: int) -> tuple[ClassSummary, list[Entity]]:
        """Return a class's summary and its entities, best first."""
        judged = [j for j in self._outcome.judged if j.label == place]
        own = _Class(self._outcome, place, self._pages_of)
        own.add_accepted([j for j in judged if j.accepted])
        self.refusals |= own.add_near_misses([j for j in judged if not j.accepted])
        self.patterns += own.patterns
        entities = own.entities()
        return own.summary(entities), entities


def _lines(sources: Sources) -> tuple[list[str], list[str]]:
    return sources.urls.split("\n"), sources.titles.split("\n")


class _Class:
    def __init__(
        self, outcome: Outcome, place: int, pages_of: Callable[[bytes], tuple[list[str], list[str]]]
    ) -> None:
        self._outcome, self._place, self._pages_of = outcome, place, pages_of
        self._brief, self._instances = outcome.brief, outcome.instances
        self._label = self._brief.labels[place]
        self._seeds = self._brief.guidance.seeds[self._label]
        hashes = name_hashes(list(self._seeds), self._brief.settings.aliases)
        self._seeds_by_hash = dict(zip(hashes.tolist(), self._seeds.values(), strict=True))
        self._spellings = Spellings()
        self._supplied: defaultdict[str, list[Places]] = defaultdict(list)
        self.patterns: list[Pattern] = []

    def add_accepted(self, accepted: list[Judgement]) -> None:
        for j in sorted(accepted, key=lambda j: (j.round, j.case.key, -j.support, j.id(self._brief))):
            rows = self._rows(j)
            readings = j.kept[rows[j.kept["name"]] >= 0]
            own = rows[readings["name"]]
            self._spellings.add(j.id(self._brief), j.round, self._examples(j, readings), own.tolist())
            self._supplied[j.case.evidence.site].append(own)
            self._describe(j, readings, rows, len(np.unique(own[self._instances.patterns[own] == 1])))

    def add_near_misses(self, refused: list[Judgement]) -> dict[str, bytes]:
        """Describe the refused patterns that came closest, for people to review. Return what each would add."""
        shown, refusals = Counter[bytes](), dict[str, bytes]()
        for j in sorted(refused, key=lambda j: (-j.score, -j.support, -len(j.kept), j.id(self._brief))):
            has_room = shown[j.case.key] < NEAR_MISSES_A_UNIT and len(refusals) < NEAR_MISSES_A_CLASS
            if j.by_user or (has_room and j.verdict != "outdone"):
                shown[j.case.key] += 1
                rows = self._rows(j)
                missing = j.case.evidence.names[j.case.extracts[j.place] & (rows < 0)]
                self._describe(j, j.candidate.readings, rows, len(missing))
                refusals[self.patterns[-1].id] = missing.tobytes()
        return refusals

    def entities(self) -> list[Entity]:
        found, instances = self._spellings, self._instances
        rows = np.fromiter(found.rows.values(), np.intp, len(found.rows))
        scores = (
            column[rows].round(4).tolist() for column in (instances.score, instances.inter, instances.intra)
        )
        names, aliases = found.commonest(), found.aliases()
        entities = {
            key: Entity(
                self._label,
                names[key],
                score,
                inter,
                intra,
                found.rounds[supports[0].pattern],
                tuple(supports),
                tuple(names[alias] for alias in aliases[key]) if key in aliases else (),
                key in self._seeds,
            )
            for (key, supports), score, inter, intra in zip(found.supports.items(), *scores, strict=True)
        }
        for key, is_accepted in self._brief.guidance.names.get(self._label, {}).items():
            if is_accepted:
                entities.setdefault(key, Entity(self._label, self._seeds[key], 1.0, 1.0, 1.0, seed=True))
            else:
                entities.pop(key, None)
        return sorted(map(entities.__getitem__, sorted(entities)), key=lambda entity: -entity.score)

    def summary(self, entities: list[Entity]) -> ClassSummary:
        members, seeds = self._instances.members, self._seeds_by_hash
        matched = among(np.fromiter(seeds, np.uint64), members.hashes[members.classes == self._place])
        unmatched = [name for name, is_matched in zip(seeds.values(), matched, strict=True) if not is_matched]
        sites = Counter(
            {site: len(np.unique(np.concatenate(rows))) for site, rows in sorted(self._supplied.items())}
        )
        by_round = np.bincount(
            np.array([e.round for e in entities], np.intp), minlength=self._outcome.rounds + 1
        )
        best = [entity.name for entity in entities[: BEST_LISTED + len(self._seeds)] if not entity.seed]
        return ClassSummary(
            label=self._label,
            names=len(entities),
            seeds=len(self._seeds),
            patterns=sum(pattern.verdict == "accepted" for pattern in self.patterns),
            site_count=len(sites),
            sites=dict(sites.most_common(SITES_LISTED)),
            best=tuple(best[:BEST_LISTED]),
            unmatched_count=len(unmatched),
            unmatched=tuple(unmatched[:UNMATCHED_LISTED]),
            names_by_round=tuple(by_round.cumsum()[1:].tolist()),
            advice="" if sites else self._advice(),
        )

    def _rows(self, j: Judgement) -> Places:
        """Return the instance of this class for each of a unit's names, or -1."""
        names = j.case.evidence.names
        return self._instances.members.rows_of(Members(names, np.full(len(names), self._place)))

    def _examples(self, j: Judgement, readings: Readings) -> list[Example]:
        urls, titles = self._pages_of(j.case.key)
        return [example_of(urls[row], titles[row], start, end) for row, _, start, end, _ in readings.tolist()]

    def _describe(self, j: Judgement, readings: Readings, rows: Places, decides: int) -> None:
        _, first = np.unique(readings["name"], return_index=True)  # By hash, so the first are a fair sample.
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
                pages=len(readings),
                names=len(first),
                seeds=len(j.seeds),
                known=len(j.known),
                decides=decides,
                vouchers=self._vouchers(j, rows),
                examples=tuple(self._examples(j, readings[first[:PATTERN_EXAMPLES]])),
            )
        )

    def _vouchers(self, j: Judgement, rows: Places) -> tuple[Voucher, ...]:
        seeds = j.case.evidence.names[np.sort(j.seeds)[:VOUCHERS]].tolist()
        vouchers = [Voucher(self._seeds_by_hash[seed], True) for seed in seeds]
        for row in rows[np.sort(j.vouchers)].tolist():
            if len(vouchers) == VOUCHERS:
                break
            name, number = self._spellings.first.get(row, ("", 0))
            if name and (number < j.round or not j.accepted):
                vouchers.append(Voucher(name, False))
        return tuple(vouchers)

    def _advice(self) -> str:
        settings = self._brief.settings
        if not self.patterns:
            return (
                f"No URL pattern with {settings.url_frequency} or more pages has {settings.min_seeds} of its "
                "seeds in one place of its titles. Add seeds that one crawled site has pages for, spelt as "
                "in its titles, or crawl more of that site."
            )
        best = self.patterns[0]
        return (
            f"The nearest pattern, {best.url} with the title {best.text}, was refused: "
            f"{REASONS[best.verdict]}. Add more seeds or, if it is right, accept the pattern {best.id}."
        )
