"""From a rescoring's numbers to entities and patterns that people can read."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np

from streamnem.core.evidence import Readings
from streamnem.core.hashes import among, name_hashes
from streamnem.core.judgements import Judgement
from streamnem.core.members import Members, Places
from streamnem.core.names import name_key
from streamnem.core.pages import Page
from streamnem.core.rescorer import Outcome
from streamnem.core.results import REASONS, ClassSummary, Entity, Example, Pattern, Support, Voucher
from streamnem.core.titles import example_of

ENTITY_EXAMPLES, PATTERN_EXAMPLES, VOUCHERS = 3, 12, 8
SITES_LISTED, BEST_LISTED, UNMATCHED_LISTED = 10, 10, 100
NEAR_MISSES_A_UNIT, NEAR_MISSES_A_CLASS = 2, 50


class Publication:
    """Builds one class at a time, to bound memory. `patterns` and `refusals` are whole once `classes` has ended.

    `refusals` has, by pattern id, the hashes of the names that a refused pattern would have added.
    """

    def __init__(self, outcome: Outcome, pages_of: Callable[[bytes], list[Page]]) -> None:
        self._outcome, self._brief, self._instances = outcome, outcome.brief, outcome.instances
        self._pages_of = lru_cache(1)(pages_of)
        self.settings, self.rounds, self.watch = outcome.brief.settings, len(outcome.sizes), outcome.watch
        self.patterns: list[Pattern] = []
        self.refusals: dict[str, bytes] = {}

    def classes(self) -> Iterator[tuple[ClassSummary, list[Entity]]]:
        """Yield each class's summary, and its entities, best first."""
        judged: defaultdict[int, list[Judgement]] = defaultdict(list)
        for j in self._outcome.judged:
            judged[j.label].append(j)
        for place in range(len(self._brief.labels)):
            yield self._class(place, judged[place])

    def _class(self, place: int, judged: list[Judgement]) -> tuple[ClassSummary, list[Entity]]:
        label, names = self._brief.labels[place], _Names()
        accepted = sorted(
            (j for j in judged if j.accepted),
            key=lambda j: (j.round, j.case.key, -j.support, j.id(self._brief)),
        )
        sites: defaultdict[str, list[Places]] = defaultdict(list)
        patterns = []
        for j in accepted:
            rows = self._rows(j)
            supplied = j.kept[rows[j.kept["name"]] >= 0]
            names.add(
                j.id(self._brief), j.round, self._examples(j, supplied), rows[supplied["name"]].tolist()
            )
            sites[j.case.evidence.site].append(own := np.unique(rows[supplied["name"]]))
            patterns.append(
                self._pattern(j, supplied, int((self._instances.patterns[own] == 1).sum()), names)
            )
        patterns += self._near_misses(judged, names)
        self.patterns += patterns
        entities = self._entities(place, names)
        supply = Counter({site: len(np.unique(np.concatenate(rows))) for site, rows in sorted(sites.items())})
        unmatched = self._unmatched(place)
        return ClassSummary(
            label=label,
            names=len(entities),
            seeds=len(self._brief.guidance.seeds[label]),
            patterns=len(accepted),
            site_count=len(supply),
            sites=dict(supply.most_common(SITES_LISTED)),
            best=tuple(
                e.name for e in entities[: BEST_LISTED + len(self._brief.guidance.seeds[label])] if not e.seed
            )[:BEST_LISTED],
            unmatched_count=len(unmatched),
            unmatched=tuple(unmatched[:UNMATCHED_LISTED]),
            names_by_round=tuple(sizes[place] for sizes in self._outcome.sizes),
            advice="" if accepted else self._advice(patterns),
        ), entities

    def _rows(self, j: Judgement) -> Places:
        """Return the instance of the pattern's class for each of its unit's names, or -1."""
        names = j.case.evidence.names
        return self._instances.members.rows_of(Members(names, np.full(len(names), j.label)))

    def _examples(self, j: Judgement, readings: Readings) -> list[Example]:
        pages = self._pages_of(j.case.key)
        return [example_of(pages[row], start, end) for row, _, start, end, _ in readings.tolist()]

    def _entities(self, place: int, names: "_Names") -> list[Entity]:
        label, guidance = self._brief.labels[place], self._brief.guidance
        seeds, rows = guidance.seeds[label], np.array(list(names.rows.values()), np.intp)
        scores = (
            column[rows].round(4).tolist()
            for column in (self._instances.score, self._instances.inter, self._instances.intra)
        )
        spellings, aliases = names.spellings(), names.aliases()
        entities = {
            key: Entity(
                label,
                spellings[key],
                score,
                inter,
                intra,
                names.rounds[supports[0].pattern],
                tuple(supports),
                tuple(spellings[alias] for alias in aliases.get(key, ())),
                key in seeds,
            )
            for (key, supports), score, inter, intra in zip(names.supports.items(), *scores, strict=True)
        }
        for key, is_accepted in guidance.names.get(label, {}).items():
            if is_accepted:
                entities.setdefault(key, Entity(label, seeds[key], 1.0, 1.0, 1.0, seed=True))
            else:
                entities.pop(key, None)
        return sorted(map(entities.__getitem__, sorted(entities)), key=lambda entity: -entity.score)

    def _near_misses(self, judged: list[Judgement], names: "_Names") -> list[Pattern]:
        """Return the refused patterns that came closest, for people to review."""
        shown: Counter[bytes] = Counter()
        patterns: list[Pattern] = []
        for j in sorted(
            judged, key=lambda j: (not j.by_user, -j.score, -j.support, -len(j.kept), j.id(self._brief))
        ):
            if j.accepted or (
                not j.by_user and (shown[j.case.key] >= NEAR_MISSES_A_UNIT or j.verdict == "outdone")
            ):
                continue
            shown[j.case.key] += 1
            missing = j.case.evidence.names[j.case.extracts[j.place] & (self._rows(j) < 0)]
            patterns.append(self._pattern(j, j.candidate.readings, len(missing), names))
            self.refusals[patterns[-1].id] = missing.tobytes()
            if len(patterns) >= NEAR_MISSES_A_CLASS and not j.by_user:
                break
        return patterns

    def _pattern(self, j: Judgement, readings: Readings, decides: int, names: "_Names") -> Pattern:
        candidate = j.candidate
        _, first = np.unique(
            readings["name"], return_index=True
        )  # In the order of their hashes: a fair sample.
        return Pattern(
            id=j.id(self._brief),
            label=self._brief.labels[j.label],
            site=j.case.evidence.site,
            url=candidate.url,
            url_regex=candidate.url_regex,
            text=str(candidate.text),
            cuts=candidate.text,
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
            vouchers=self._vouchers(j, names),
            examples=tuple(self._examples(j, readings[first[:PATTERN_EXAMPLES]])),
        )

    def _vouchers(self, j: Judgement, names: "_Names") -> tuple[Voucher, ...]:
        seeds = self._seed_spellings(j.label)
        vouchers = [
            Voucher(seeds[name], True) for name in np.sort(j.case.evidence.names[j.seeds])[:VOUCHERS].tolist()
        ]
        # Patterns are published by round, so only names of earlier rounds are here to be cited.
        rows = self._rows(j)[np.sort(j.vouchers)[: 8 * VOUCHERS]].tolist()
        limit = j.round if j.accepted else self.rounds + 1
        vouchers += [
            Voucher(found[0], False) for row in rows if (found := names.first.get(row)) and found[1] < limit
        ]
        return tuple(vouchers[:VOUCHERS])

    @lru_cache(1)
    def _seed_spellings(self, place: int) -> dict[int, str]:
        seeds = self._brief.guidance.seeds[self._brief.labels[place]]
        return dict(
            zip(name_hashes(list(seeds), self.settings.aliases).tolist(), seeds.values(), strict=True)
        )

    def _unmatched(self, place: int) -> list[str]:
        members, seeds = self._instances.members, self._seed_spellings(place)
        found = among(np.fromiter(seeds, np.uint64), members.hashes[members.classes == place])
        return [name for name, matched in zip(seeds.values(), found, strict=True) if not matched]

    def _advice(self, refused: list[Pattern]) -> str:
        if not refused:
            return (
                f"No URL pattern with {self.settings.url_frequency} or more pages has {self.settings.min_seeds} of its "
                "seeds in one place of its titles. Add seeds that one crawled site has pages for, spelt as in "
                "its titles, or crawl more of that site."
            )
        best = refused[0]
        return (
            f"The nearest pattern, {best.url} with the title {best.text}, was refused: {REASONS[best.verdict]}. "
            f"Add more seeds or, if it is right, run: streamnem accept pattern {best.id}"
        )


class _Names:
    """The spellings and supports of one class's names, by name key, gathered pattern by pattern."""

    def __init__(self) -> None:
        self.supports: dict[str, list[Support]] = {}
        self.rows: dict[str, int] = {}
        self.first: dict[int, tuple[str, int]] = {}
        self.rounds: dict[str, int] = {}
        self._spelt: Counter[str] = Counter()
        self._keys: dict[str, str] = {}

    def add(self, pattern: str, number: int, examples: list[Example], rows: list[int]) -> None:
        self.rounds[pattern] = number
        spelt = [example.title[example.start : example.end] for example in examples]
        self._spelt.update(spelt)
        known = self._keys
        keys = [known.get(name) or known.setdefault(name, name_key(name)) for name in spelt]
        pages = Counter(keys)
        for key, name, example, row in zip(keys, spelt, examples, rows, strict=True):
            if count := pages.pop(key, 0):
                if supports := self.supports.get(key):
                    supports.append(
                        Support(pattern, count, example if len(supports) < ENTITY_EXAMPLES else None)
                    )
                else:
                    self.supports[key], self.rows[key] = [Support(pattern, count, example)], row
                    self.first.setdefault(row, (name, number))

    def spellings(self) -> dict[str, str]:
        """Return the commonest spelling of each key."""
        return {self._keys[name]: name for name, _ in reversed(self._spelt.most_common())}

    def aliases(self) -> dict[str, list[str]]:
        shared = {row for row, count in Counter(self.rows.values()).items() if count > 1}
        groups: defaultdict[int, list[str]] = defaultdict(list)
        for key, row in self.rows.items():
            if row in shared:
                groups[row].append(key)
        return {key: sorted(set(keys) - {key}) for keys in groups.values() for key in keys}
