"""The rescorer: the whole bootstrap, from the user's seeds, over the evidence alone."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count

import numpy as np
from msgspec import json
from xxhash import xxh3_64_hexdigest

from streamnem.core.evidence import Candidate, Evidence
from streamnem.core.feedback import Guidance
from streamnem.core.hashes import Hashes, distinct
from streamnem.core.mapper import Mapper
from streamnem.core.rescoring.brief import Brief
from streamnem.core.rescoring.docket import Docket
from streamnem.core.rescoring.equations import scaled
from streamnem.core.rescoring.instances import Instances, Scores, collect_instances, score_instances
from streamnem.core.rescoring.judgements import Judgement
from streamnem.core.rescoring.published_judge import PublishedJudge
from streamnem.core.rescoring.seeds import Seeds
from streamnem.core.rescoring.site_judge import SiteJudge
from streamnem.core.results import Pattern
from streamnem.core.runs import Numbers, marked
from streamnem.core.settings import Settings
from streamnem.core.watch import Watch


@dataclass(frozen=True)
class Outcome:
    """The last round's patterns, and each class's instances. `hashes` has the hash of each name's number."""

    brief: Brief
    hashes: Hashes
    judged: list[Judgement]
    instances: list[Instances]
    scores: list[Scores]
    rounds: int
    watch: Watch


def rescore(
    evidence: Iterable[tuple[bytes, Evidence]], guidance: Guidance, settings: Settings, each: Mapper = map
) -> Outcome:
    """Run rounds until no class grows by the factor η. The order of `evidence` does not matter.

    `each` runs the classes, and may use threads.
    """
    docket = Docket(evidence, Brief.of(guidance, settings))
    judge = PublishedJudge(docket) if settings.witnesses == "patterns" else SiteJudge(docket, each)
    seeds, labels = Seeds(docket), range(len(docket.seeds))
    instances = [collect_instances(docket, [], label) for label in labels]
    for number in count(1):
        judged, before = judge.judge(number, seeds, instances), _sizes(instances)
        accepted = [j for j in judged if j.accepted]
        instances = list(each(partial(collect_instances, docket, accepted), labels))
        scores = score_instances(instances, seeds.sizes(), docket)
        at_limit = number >= settings.rounds
        # What a fallen pattern had vouched for is judged again, even past the limit.
        if not judge.shaken and (at_limit or _has_stopped(before, _sizes(instances), settings)):
            break
        for c in () if at_limit else labels:
            seeds.add(c, _promoted(instances[c], scores[c], seeds.names[c], number, settings))
    watch = _watch(seeds, docket) | _watch_ahead([(j.case.evidence, j.candidate) for j in accepted], settings)
    return Outcome(
        docket.brief, docket.hashes, judged, instances, scores, min(number, settings.rounds), watch
    )


def seed_watch(guidance: Guidance, settings: Settings) -> Watch:
    """Return the watch list that the first round needs."""
    docket = Docket([], Brief.of(guidance, settings))
    return _watch(Seeds(docket), docket)


def expected_watch(
    evidence: Iterable[tuple[bytes, Evidence]], earlier: Iterable[Pattern], settings: Settings
) -> Watch:
    """Return what a rescoring is likely to watch, given the patterns of the one before."""
    accepted = {(pattern.url, pattern.cuts) for pattern in earlier if pattern.verdict == "accepted"}
    return _watch_ahead(
        [(own, c) for _, own in evidence for c in own.candidates if (c.url, c.text) in accepted], settings
    )


def basis_of(guidance: Guidance, settings: Settings) -> str:
    """Identify all that a result depends on, other than pages."""
    return xxh3_64_hexdigest(json.encode([guidance, settings], order="deterministic"))


def _sizes(instances: Sequence[Instances]) -> Numbers:
    return np.array([len(own.names) for own in instances])


def _has_stopped(before: Numbers, after: Numbers, settings: Settings) -> bool:
    if settings.witnesses == "patterns":
        return not after.sum() or bool(after.sum() < settings.growth * before.sum())
    # A large class must not end a small one's growth. What a shrinking class had vouched for is judged again.
    return bool(((after == before) | ((after > before) & (after < settings.growth * before))).all())


def _promoted(
    instances: Instances, scores: Scores, seeds: Numbers, number: int, settings: Settings
) -> Numbers:
    """Return the new seeds among the top 1/k of a class's instances in round k. Ties go by hash."""
    is_new = ~marked(instances.names, seeds)
    # With sites as witnesses a new site's names have only one, and would never outrank the old ones.
    rows = np.flatnonzero(is_new | (settings.witnesses == "patterns"))
    best = rows.take(np.argsort(~scaled(scores.score.take(rows)), kind="stable")[: len(rows) // number])
    return instances.names.take(np.sort(best.compress(is_new.take(best))))


def _watch(seeds: Seeds, docket: Docket) -> Watch:
    names = set[str]()
    if docket.brief.settings.contexts == "windows":
        names.update(*docket.brief.guidance.seeds.values())
        for case in docket.cases:
            names.update(case.evidence.spellings[at] for at in np.flatnonzero(seeds.watched.take(case.names)))
    return Watch(docket.hashes.compress(seeds.watched).tobytes(), tuple(sorted(names - {""})))


def _watch_ahead(accepted: list[tuple[Evidence, Candidate]], settings: Settings) -> Watch:
    """Watch all that these patterns extract, since any of it may be promoted next time.

    Not so with windows, where every watched name makes candidates.
    """
    if settings.contexts == "windows" or not accepted:
        return Watch()
    return Watch(
        distinct(np.concatenate([own.names.take(c.readings["name"]) for own, c in accepted])).tobytes()
    )
