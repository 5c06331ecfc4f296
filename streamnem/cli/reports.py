"""Patterns, explanations and the status, as lines of text."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from streamnem.cli.readable import counted, example_lines, table
from streamnem.core.results import Pattern
from streamnem.queries.explanations import Explanation, Membership
from streamnem.queries.overview import BadRecords, Status
from streamnem.queries.patterns import Judged

EXTRACTIONS_SHOWN = 5
VOUCHERS_SHOWN = 3


def pattern_table(listed: list[Judged], with_verdicts: bool) -> list[str]:
    def row(p: Pattern) -> list[object]:
        verdict = [p.verdict, p.decides] if with_verdicts else [p.round]
        return [p.id, p.label, p.score, p.names, *verdict, f"{p.url}  {p.text}"]

    middle = ["verdict", "decides"] if with_verdicts else ["round"]
    return table(
        ["id", "class", "score", "names", *middle, "URL and title"], (row(one.pattern) for one in listed)
    )


def pattern_lines(judged: Judged) -> Iterator[str]:
    p = judged.pattern
    outcome = f"accepted in round {p.round}" if p.verdict == "accepted" else "refused"
    yield f"Pattern {p.id} for {p.label}, {outcome}: {judged.reason}."
    yield f"  URL       {p.url}"
    yield f"  Title     {p.text}"
    yield f"  Score     {_scores(p.score, p.inter, p.intra)}"
    yield f"  Extracts  {counted(p.names, 'name')} from {counted(p.pages, 'page')}"
    yield f"  Of those  {counted(p.seeds, 'seed')}, and {p.known:,} mined on other sites"
    yield f"  Decides   {counted(p.decides, 'name')}"
    yield f"  Vouchers  {', '.join(v.name + ' (seed)' * v.seed for v in p.vouchers) or 'none'}"
    yield "  Examples"
    for example in p.examples:
        yield from example_lines(example, 4)


def explanation_lines(explanation: Explanation) -> Iterator[str]:
    for place, membership in enumerate(explanation.memberships):
        yield from [""] * bool(place)
        yield from _membership_lines(membership)
    if not explanation.memberships:
        yield f"{explanation.name} was not mined."
    for cause in explanation.missing:
        yield f"  {cause.text}"
        if cause.pattern:
            yield f"    {_brief(cause.pattern)}"
        for example in cause.examples:
            yield from example_lines(example, 4)
        yield from (f"    {name}" for name in cause.names)


def status_lines(status: Status) -> Iterator[str]:
    sites, url_patterns = counted(status.sites, "site"), counted(status.url_patterns, "URL pattern")
    yield f"Pages     {status.pages:,} on {sites}, with {url_patterns}"
    if status.rejected:
        yield f"Skipped   {_by_reason(status.rejected)} (list them with --rejected)"
    if status.rescored_at:
        how = f"{counted(status.rounds, 'round')}, {status.settings.method} method"
        yield f"Rescored  {moment(status.rescored_at)}: generation {status.generation}, {how}"
    else:
        yield "Rescored  not yet"
    yield f"Lag       {status.lag:,}"
    yield f"Settled   {'yes' if status.settled else 'no'}"
    if status.workers > 1:
        yield f"Workers   {status.workers}"
    if status.problem:
        yield f"Problem   {status.problem}"
    yield ""
    if not status.classes:
        yield "There are no classes yet. Add seeds with: streamnem seeds add"
        return
    rows = [(c.label, c.names, c.patterns, c.site_count, c.seeds, c.unmatched_count) for c in status.classes]
    yield from table(["class", "names", "patterns", "sites", "seeds", "unmatched seeds"], rows)
    yield from (f"{c.label}: {c.advice}" for c in status.classes if c.advice)


def bad_record_lines(bad: BadRecords) -> Iterator[str]:
    yield from (f"{r.source}:{r.line}: {r.reason}: {r.text}" for r in bad.records)
    yield f"Skipped in all: {_by_reason(bad.counts) or 'none'}"


def moment(seconds: float) -> str:
    return datetime.fromtimestamp(seconds).astimezone().strftime("%Y-%m-%d %H:%M:%S %Z")


def _membership_lines(membership: Membership) -> Iterator[str]:
    entity = membership.entity
    marks = ["seed"] * entity.seed + ["provisional"] * entity.provisional
    marks += [f"{membership.feedback} by the user"] if membership.feedback else []
    yield f"{entity.name}: {', '.join([entity.label, *marks])}"
    yield (
        f"  Score {_scores(entity.score, entity.inter, entity.intra)}"
        + f", from round {entity.round}" * bool(entity.round)
    )
    if entity.aliases:
        yield f"  Also spelt {' | '.join(entity.aliases)}"
    if entity.supports:
        yield f"  Extracted by {counted(len(entity.supports), 'pattern')}:"
    for extraction in membership.extractions[:EXTRACTIONS_SHOWN]:
        pattern = extraction.pattern
        yield f"    {_brief(pattern)}  (score {pattern.score:.3f}, {counted(extraction.pages, 'page')})"
        yield from example_lines(extraction.example, 6) if extraction.example else ()
    if len(entity.supports) > EXTRACTIONS_SHOWN:
        yield f"    and {len(entity.supports) - EXTRACTIONS_SHOWN:,} more"
    yield from _chain_lines(membership)


def _chain_lines(membership: Membership) -> Iterator[str]:
    if not membership.chain:
        return
    yield "  Chain back to the seeds:"
    for place, link in enumerate(membership.chain):
        pattern = link.pattern
        yield f"    {link.name} came from {pattern.site} in round {pattern.round}, by pattern {pattern.id},"
        if seeds := [voucher.name for voucher in pattern.vouchers if voucher.seed]:
            yield f"      which also extracts your seeds {_some(seeds)}"
        elif following := membership.chain[place + 1 :]:
            yield f"      which also extracts {following[0].name}"
        else:
            yield "      which the user accepted"


def _some(names: Iterable[str]) -> str:
    return "; ".join(list(names)[:VOUCHERS_SHOWN])


def _brief(pattern: Pattern) -> str:
    return f"{pattern.id}  {pattern.url}  {pattern.text}"


def _scores(score: float, inter: float, intra: float) -> str:
    return f"{score:.3f} (inter-class {inter:.3f}, intra-class {intra:.3f})"


def _by_reason(counts: dict[str, int]) -> str:
    return ", ".join(f"{number:,} {reason}" for reason, number in sorted(counts.items(), key=lambda c: -c[1]))
