"""The instances that the accepted patterns extract, and their scores."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from streamnem.core.hashes import Hashes
from streamnem.core.rescoring import equations
from streamnem.core.rescoring.equations import Floats
from streamnem.core.rescoring.judgements import Brief, Judgement
from streamnem.core.rescoring.members import Mask, Members, Places, starts_of_runs

NEVER = 127  # Later than any round.

# How far one site's word is trusted, for a pattern that scores 1: this much, more as other sites confirm
# the pattern's names, and a little more for a name on several pages. Where URLs spell the names, one
# that its URL does not spell may be cut short or mistyped.
TRUST, FOR_AGREEMENT, FOR_PAGES, UNSPELT = 0.5, 0.2, 0.05, 0.15


@dataclass(frozen=True)
class Instances:
    """Arrays over `members`.

    A name was first extracted in `round`, on `site`, and in `round_elsewhere` on any other site.
    `patterns` counts the patterns that extract it.
    """

    members: Members
    patterns: Places
    site: Places
    round: Places
    round_elsewhere: Places
    inter: Floats
    intra: Floats
    score: Floats

    def known_since(self, rows: Places, site: int) -> Places:
        """Return when each name became known without the help of `site`: a name cannot vouch for its own."""
        return np.where(self.site[rows] == site, self.round_elsewhere[rows], self.round[rows])


def collect_instances(accepted: Sequence[Judgement], seeds: Members, brief: Brief) -> Instances:
    """Score, by (2), (4) and (6), each name that an accepted pattern supplies."""
    patterns = sorted(accepted, key=lambda j: (j.label, j.round, j.case.site))
    hashes, pattern, pages, in_url = _extractions(patterns, brief)
    label, number, site = (
        np.array(column, np.intp)[pattern]
        for column in (
            [j.label for j in patterns],
            [j.round for j in patterns],
            [j.case.site for j in patterns],
        )
    )
    starts = starts_of_runs(hashes, label)
    member, first = starts.cumsum() - 1, np.flatnonzero(starts)
    members = Members(hashes[first], label[first])

    elsewhere = np.full(len(first), NEVER, np.intp)
    others = np.flatnonzero(site != site[first][member])
    earliest = others[starts_of_runs(member[others])]
    elsewhere[member[earliest]] = number[earliest]

    frequency, name = np.bincount(member), starts_of_runs(members.hashes).cumsum() - 1
    if brief.settings.witnesses == "patterns":
        inter, intra = _by_patterns(
            patterns, members, frequency.astype(float), name, seeds.sizes(len(brief.labels))
        )
    else:
        seeded = brief.seeds.rows_of(members) >= 0
        confirmed = (seeded | (elsewhere != NEVER))[member]
        sizes = np.bincount(pattern, minlength=len(patterns)).clip(1)
        agreement, spelt = (np.bincount(pattern, own, len(sizes)) / sizes for own in (confirmed, in_url))
        trust = TRUST + FOR_AGREEMENT * agreement[pattern] + FOR_PAGES * (1 - 1 / pages)
        trust -= UNSPELT * spelt[pattern] * ~in_url
        intra = _by_sites(member, site, trust * np.array([j.score for j in patterns])[pattern], seeded)
        inter = equations.instance_inter(np.ones(1), intra, np.ones(1), name)
    score = equations.combined(inter, intra, brief.settings.balance).round(4)
    return Instances(members, frequency, site[first], number[first], elsewhere, inter, intra, score)


def _extractions(patterns: Sequence[Judgement], brief: Brief) -> tuple[Hashes, Places, Places, Mask]:
    """Return each name that each pattern supplies, sorted: the pattern, its pages, and whether a URL spells it."""
    hashes, pages, in_url = [np.empty(0, np.uint64)], [np.empty(0, np.intp)], [np.empty(0, np.bool_)]
    for j in patterns:
        names = j.case.evidence.names
        counts, spelt = np.bincount(j.kept["name"], minlength=len(names)), np.zeros(len(names), np.bool_)
        spelt[j.kept["name"][j.kept["in_url"]]] = True
        if len(brief.refused):
            places, classes = brief.refused.classes_of(names)
            counts[places[classes == j.label]] = 0
        supplied = np.flatnonzero(counts)
        hashes.append(names[supplied])
        pages.append(counts[supplied])
        in_url.append(spelt[supplied])
    pattern = np.repeat(np.arange(len(patterns)), [len(own) for own in hashes[1:]])
    joined = np.concatenate(hashes)
    order = joined.argsort(kind="stable")
    return joined[order], pattern[order], np.concatenate(pages)[order], np.concatenate(in_url)[order]


def _by_patterns(
    patterns: Sequence[Judgement], members: Members, frequency: Floats, name: Places, seeds: Places
) -> tuple[Floats, Floats]:
    classes = members.classes
    inter = equations.instance_inter(
        (seeds / seeds.sum())[classes],
        frequency,
        np.bincount(classes, frequency).astype(float)[classes],
        name,
    )
    counts = np.bincount(np.array([j.label for j in patterns], np.intp))
    return inter, equations.instance_intra(frequency, counts[classes].astype(float))


def _by_sites(member: Places, site: Places, trust: Floats, seeded: Mask) -> Floats:
    """In place of (4): the chance that some witness is right. A site is one witness, and the user another."""
    order = np.argsort(member * (site.max(initial=0) + 1) + site, kind="stable")
    first = np.flatnonzero(starts_of_runs(member[order], site[order]))
    best = np.maximum.reduceat(trust[order], first) if len(first) else trust
    doubt = np.exp(np.bincount(member[order][first], np.log1p(-best), len(seeded)))
    intra: Floats = np.where(seeded, 1.0, 1 - doubt)
    return intra
