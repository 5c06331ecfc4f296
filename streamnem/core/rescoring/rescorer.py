"""The rescorer: the whole bootstrap, from the user's seeds, over the evidence alone."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from msgspec import json
from xxhash import xxh3_64_hexdigest

from streamnem.core.evidence import Evidence
from streamnem.core.feedback import Guidance
from streamnem.core.hashes import among, distinct
from streamnem.core.rescoring.instances import Instances, collect_instances
from streamnem.core.rescoring.judgements import Brief, Case, Judgement
from streamnem.core.rescoring.members import Members
from streamnem.core.rescoring.published_judge import PublishedJudge
from streamnem.core.rescoring.site_judge import SiteJudge
from streamnem.core.settings import Settings
from streamnem.core.watch import Watch


@dataclass(frozen=True)
class Outcome:
    """The last round's patterns and instances."""

    brief: Brief
    judged: list[Judgement]
    instances: Instances
    rounds: int
    watch: Watch


def rescore(evidence: Iterable[tuple[bytes, Evidence]], guidance: Guidance, settings: Settings) -> Outcome:
    """Run rounds until no class grows by the factor η. The order of `evidence` does not matter."""
    brief = Brief.of(guidance, settings)
    cases = _cases(evidence, guidance)
    judge = (PublishedJudge if settings.witnesses == "patterns" else SiteJudge)(cases, brief)
    seeds, instances = brief.seeds, collect_instances([], brief.seeds, brief)
    for number in range(1, settings.rounds + 1):
        judged, before = judge.judge(number, seeds, instances), instances.members.sizes(len(brief.labels))
        instances = collect_instances([j for j in judged if j.accepted], seeds, brief)
        stopped = _has_stopped(before, instances.members.sizes(len(before)), settings) and not judge.shaken
        if stopped or number == settings.rounds:
            break
        seeds |= _promoted(instances, seeds, number, settings)
    return Outcome(brief, judged, instances, number, _watch(seeds, brief, cases))


def seed_watch(guidance: Guidance, settings: Settings) -> Watch:
    """Return the watch list that the first round needs."""
    brief = Brief.of(guidance, settings)
    return _watch(brief.seeds, brief, [])


def basis_of(guidance: Guidance, settings: Settings) -> str:
    """Identify all that a result depends on, other than pages."""
    return xxh3_64_hexdigest(json.encode([guidance, settings], order="deterministic"))


def _cases(evidence: Iterable[tuple[bytes, Evidence]], guidance: Guidance) -> list[Case]:
    units = sorted(
        (unit for unit in evidence if unit[1].site not in guidance.forgotten), key=lambda unit: unit[0]
    )
    sites = {site: place for place, site in enumerate(sorted({own.site for _, own in units}))}
    return [Case(key, sites[own.site], own) for key, own in units]


def _has_stopped(before: np.ndarray, after: np.ndarray, settings: Settings) -> bool:
    if settings.witnesses == "patterns":
        return not after.sum() or bool(after.sum() < settings.growth * before.sum())
    # A large class must not end a small one's growth. What a shrinking class had vouched for is judged again.
    return bool(((after == before) | ((after > before) & (after < settings.growth * before))).all())


def _promoted(instances: Instances, seeds: Members, number: int, settings: Settings) -> Members:
    """Return the top 1/k of each class's instances in round k. Ties go by hash."""
    members, chosen = instances.members, [np.empty(0, np.intp)]
    # With sites as witnesses a new site's names have only one, and would never outrank the old ones.
    eligible = (
        seeds.rows_of(members) < 0 if settings.witnesses == "sites" else np.ones(len(members), np.bool_)
    )
    for label in np.flatnonzero(np.bincount(members.classes)):
        rows = np.flatnonzero(eligible & (members.classes == label))
        chosen.append(rows[np.argsort(-instances.score[rows], kind="stable")[: len(rows) // number]])
    return members.take(np.sort(np.concatenate(chosen)))


def _watch(seeds: Members, brief: Brief, cases: list[Case]) -> Watch:
    hashes, names = distinct(seeds.hashes), set[str]()
    if brief.settings.contexts == "windows":
        names.update(*brief.guidance.seeds.values())
        for case in cases:
            names.update(
                case.evidence.spellings[at] for at in np.flatnonzero(among(case.evidence.names, hashes))
            )
    return Watch(hashes.tobytes(), tuple(sorted(names - {""})))
