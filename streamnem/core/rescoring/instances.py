"""The instances that the accepted patterns extract, and their scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from streamnem.core.rescoring import equations
from streamnem.core.rescoring.docket import Docket
from streamnem.core.rescoring.equations import Floats
from streamnem.core.rescoring.judgements import Judgement
from streamnem.core.runs import Mask, Numbers, factorize, joined, marked, present, split_like

NEVER = np.iinfo(np.int16).max  # Later than any round.

# How far one site's word is trusted, for a pattern that scores 1: this much, more as other sites confirm
# the pattern's names, and a little more for a name on several pages. Where URLs spell the names, one
# that its URL does not spell may be cut short or mistyped.
TRUST, FOR_AGREEMENT, FOR_PAGES, UNSPELT = 0.5, 0.2, 0.05, 0.15


@dataclass(frozen=True)
class Instances:
    """Arrays over the sorted `names` of one class. A row is a place in them.

    A name was first extracted in `round`, on `site`, and in `round_elsewhere` on any other site.
    `patterns` counts the patterns that extract it, and `seeded` tells whether it is one of the user's seeds.
    """

    names: Numbers
    seeded: Mask
    patterns: Numbers
    site: Numbers
    round: Numbers
    round_elsewhere: Numbers
    intra: Floats

    def known_since(self, rows: Numbers, site: int) -> Numbers:
        """Return when each name became known without the help of `site`: a name cannot vouch for its own."""
        return np.where(self.site.take(rows) == site, self.round_elsewhere.take(rows), self.round.take(rows))


@dataclass(frozen=True)
class Scores:
    """Arrays over the instances of one class."""

    inter: Floats
    score: Floats


@dataclass
class _Supply:
    """The names that a pattern supplies, each on so many `pages`, and whether a URL spells it."""

    pattern: Judgement
    names: Numbers
    pages: Numbers
    in_url: Mask

    @staticmethod
    def of(j: Judgement, refused: Numbers) -> "_Supply":
        names, places = j.case.names, j.kept["name"].astype(np.intp)
        pages = np.bincount(places, minlength=len(names))
        in_url = present(places.compress(j.kept["in_url"]), len(names))
        supplied = np.flatnonzero((pages > 0) & ~marked(names, refused))
        return _Supply(j, names.take(supplied), pages.take(supplied), in_url.take(supplied))

    def trust(self, confirmed: Mask) -> Floats:
        """Return how far this pattern's word for each name goes."""
        agreement, spelt = (np.count_nonzero(own) / max(len(own), 1) for own in (confirmed, self.in_url))
        trust: Floats = TRUST + FOR_AGREEMENT * agreement + FOR_PAGES * (1 - 1 / self.pages)
        trust -= UNSPELT * spelt * ~self.in_url
        return trust * self.pattern.score


def collect_instances(docket: Docket, of_all_classes: Sequence[Judgement], label: int) -> Instances:
    """Gather the names that a class's accepted patterns supply, and score them by (4)."""
    accepted = [j for j in of_all_classes if j.label == label]
    supplies = [_Supply.of(j, docket.refused[label]) for j in accepted]
    supplied = joined([supply.names for supply in supplies])
    first, every_row = factorize(supplied)
    rows = split_like(every_row.astype(np.intp), [supply.names for supply in supplies])
    names, patterns = supplied.take(first), np.bincount(every_row)
    site, number, elsewhere = _dates(list(zip(accepted, rows, strict=True)), len(names))
    seeded = marked(names, docket.seeds[label])
    if docket.brief.settings.witnesses == "patterns":
        intra = equations.instance_intra(patterns.astype(float), len(accepted))
    else:
        doubt = _doubt(list(zip(supplies, rows, strict=True)), seeded | (elsewhere != NEVER))
        intra = np.where(seeded, 1.0, 1 - doubt)
    return Instances(names, seeded, patterns, site, number, elsewhere, intra)


def score_instances(classes: list[Instances], seeds: Numbers, docket: Docket) -> list[Scores]:
    """Score the instances of all classes by (2) and (6). `seeds` has how many each class has."""
    settings = docket.brief.settings
    if settings.witnesses == "patterns":
        priors = (seeds / seeds.sum()).tolist()
        claims = [
            (p, own.patterns.astype(float), float(own.patterns.sum()))
            for p, own in zip(priors, classes, strict=True)
        ]
    else:
        claims = [(1.0, own.intra, 1.0) for own in classes]
    inters = equations.instance_inter(claims, [own.names for own in classes])
    return [
        Scores(inter, equations.combined(inter, own.intra, settings.balance).round(4))
        for inter, own in zip(inters, classes, strict=True)
    ]


def _dates(patterns: list[tuple[Judgement, Numbers]], size: int) -> tuple[Numbers, Numbers, Numbers]:
    """Return each name's first site, its round, and the first round of any other site."""
    site, number, elsewhere = (
        np.empty(size, np.int32),
        np.empty(size, np.int16),
        np.full(size, NEVER, np.int16),
    )
    latest_first = sorted(patterns, key=lambda pattern: (-pattern[0].round, -pattern[0].case.site))
    for j, rows in latest_first:
        site[rows], number[rows] = j.case.site, j.round
    for j, rows in latest_first:
        elsewhere[rows.compress(site.take(rows) != j.case.site)] = j.round
    return site, number, elsewhere


def _doubt(supplies: list[tuple[_Supply, Numbers]], confirmed: Mask) -> Floats:
    """In place of (4): the chance that every witness is wrong. A site is one witness, with its best word."""

    def site_of(supply: tuple[_Supply, Numbers]) -> int:
        return supply[0].pattern.case.site

    logs, best = np.zeros(len(confirmed)), np.zeros(len(confirmed))
    for _, group in groupby(sorted(supplies, key=site_of), site_of):
        on_site = list(group)
        for supply, rows in on_site:
            np.maximum.at(best, rows, supply.trust(confirmed.take(rows)))
        for _, rows in on_site:
            np.add.at(logs, rows, np.log1p(-best.take(rows)))
            best[rows] = 0
    doubt: Floats = np.exp(logs)
    return doubt
