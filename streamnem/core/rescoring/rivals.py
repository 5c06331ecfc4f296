"""Choosing among the patterns of one unit that passed: one reading for each page and field."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from streamnem.core.names import MARK
from streamnem.core.rescoring.chance import shortfall_chance
from streamnem.core.rescoring.judgements import Judgement
from streamnem.core.runs import Mask, Numbers, count_shared, present

# A broad pattern is diluted when the names that only it finds are known at under this share of the rate
# of the others, and chance would seldom make them so.
DILUTED = 0.15, 0.002
POOLED = 0.3, 0.05  # The same for one that pools several templates, which may well be for several kinds.
# If none of them is known, this chance will do. A handful of known names can prove little, so it gets more room.
UNKNOWN_CHANCE, HANDFUL, HANDFUL_CHANCE = 0.05, 5, 0.3
# No proof is needed if one section has them all, and a template with this many times as much literal text.
OWN_TEMPLATE = 1.25
# A narrower reading overrides a better-supported one if it finds this many times as many known names.
OVERRIDE = 3
# To strip a decoration that way, this share of the names that have it must be known without it.
UNDECORATED = 0.25
# A second field of the same class, as in "A vs B", needs this share of the first one's support.
SECOND_FIELD = 0.8
# Punctuation at one end of this share of the names belongs to the template.
FRAMING = 0.96


def settle_rivals(judged: Sequence[Judgement]) -> None:
    """Refuse the diluted and the outdone, and leave each accepted pattern the readings that it wins."""
    for j in judged:
        j.kept = j.candidate.readings
    passed = sorted((j for j in judged if j.accepted), key=lambda j: (len(j.kept), j.place))
    for at, broad in enumerate(passed):
        if not broad.by_user and _diluted(
            broad, [j for j in passed[:at] if j.accepted and j.label == broad.label]
        ):
            broad.verdict = "diluted"

    # A pattern that the user rejected claims its readings too, or a sibling would bring them back.
    claimants = sorted((j for j in judged if j.accepted or j.by_user), key=_precedence)
    for at, later in enumerate(claimants):
        for earlier in claimants[:at] if later.accepted else ():
            if len(earlier.kept) and len(later.kept) and (earlier.accepted or earlier.label == later.label):
                _contest(earlier, later)
    for j in claimants:
        if j.accepted and not len(j.kept):
            j.verdict = "outdone"


def _precedence(j: Judgement) -> tuple[object, ...]:
    return (
        not j.by_user,
        not j.accepted,
        -len(j.seeds),
        _doubtful_cuts(j),
        -len(j.known),
        -len(j.kept),
        j.candidate.pages,
        -j.candidate.text.size,
        j.candidate.url,
        j.candidate.text,
        j.label,
    )


def _doubtful_cuts(j: Judgement) -> int:
    """If no seed tells, a decoration stays in the name, unless it is a mere number such as "(2009)"."""
    texts = [text for kind, text in j.candidate.text.cuts if kind.startswith("any")]
    return sum(-1 if "0" in text and not any(map(str.isalpha, text)) else 1 for text in texts)


def _diluted(broad: Judgement, narrower: list[Judgement]) -> bool:
    case, size = broad.case, broad.size
    parts = _parts_of(broad, [j for j in narrower if j.size < size])
    if not parts:
        return False
    if any(j.support >= broad.support and _has_own_template(j, broad) for j in parts):
        return True
    extra = case.extracts(broad.place)
    for j in parts:
        extra[j.kept["name"]] = False
    found, share = _count_known(broad, np.flatnonzero(extra)), np.count_nonzero(extra) / size
    rate, limit = POOLED if _doubtful_cuts(broad) > 0 else DILUTED
    if not 0 < share < 1 or found > rate * min(broad.support * share / (1 - share), broad.support):
        return False
    if not found:
        limit = UNKNOWN_CHANCE if broad.support > HANDFUL else HANDFUL_CHANCE
    return shortfall_chance(found, broad.support, share) < limit


def _parts_of(broad: Judgement, narrower: list[Judgement]) -> list[Judgement]:
    """The sub-pages and sequels of famous names repeat them, but on pages that the broad one reads otherwise."""
    first, last = broad.kept["row"][[0, -1]]
    nearby = [j for j in narrower if j.kept["row"][0] <= last and j.kept["row"][-1] >= first]
    if not nearby:
        return []
    name_on = np.full(last + 2, -1, np.int32)  # The last stands for all later pages.
    name_on[broad.kept["row"]] = broad.kept["name"]
    same = (np.count_nonzero(name_on.take(j.kept["row"], mode="clip") == j.kept["name"]) for j in nearby)
    return [j for j, count in zip(nearby, same, strict=True) if 2 * count > len(j.kept)]


def _on_same_pages(one: Judgement, other: Judgement) -> Numbers:
    """For each reading of one pattern, return the place of the other's on that page, if it has one."""
    rows, theirs = one.kept["row"], other.kept["row"]
    start, stop = (
        bisect_left(theirs, rows[0]),
        bisect_left(theirs, rows[-1]),
    )  # A section has few of the pages.
    return np.minimum(start + theirs[start:stop].searchsorted(rows), len(theirs) - 1)


def _has_own_template(section: Judgement, broad: Judgement) -> bool:
    own, other = section.candidate, broad.candidate
    return own.pages < other.pages and own.text.size > OWN_TEMPLATE * other.text.size


def _contest(earlier: Judgement, later: Judgement) -> None:
    """Take from one of two patterns the readings on which they clash."""
    at = _on_same_pages(later, earlier)
    mine, theirs = later.kept, earlier.kept.take(at)
    same_page, same_name = mine["row"] == theirs["row"], mine["name"] == theirs["name"]
    overlap = same_page & (mine["start"] < theirs["end"]) & (theirs["start"] < mine["end"])
    if earlier.label != later.label:
        clash = overlap & ~(same_name & later.by_user)
    elif earlier.accepted and not _is_second_field(earlier, later, same_name[same_page]):
        clash = same_page
    else:
        clash = overlap | (same_page & same_name)

    # Two readings that differ only in punctuation give one name, and the tighter has it right.
    won = overlap & same_name & (mine["end"] - mine["start"] < theirs["end"] - theirs["start"])
    if np.count_nonzero(won) < FRAMING * len(earlier.kept):
        # Some names do end in "?" or "Inc.", but none is enclosed in brackets or quotes.
        won &= (mine["start"] > theirs["start"]) & (mine["end"] < theirs["end"])
    disputed = overlap & ~same_name
    if disputed.any() and _overrides(earlier, later, theirs["name"][disputed], mine["name"][disputed]):
        won |= disputed
    if won.any() and not earlier.by_user:
        earlier.kept = np.delete(earlier.kept, at[won])
        clash &= ~won
    later.kept = mine.compress(~clash)


def _is_second_field(earlier: Judgement, later: Judgement, agreements: Mask) -> bool:
    """Tell "A vs B" from a title that only says its name twice."""
    return later.support >= SECOND_FIELD * earlier.support and 2 * int(agreements.sum()) <= len(agreements)


def _overrides(earlier: Judgement, later: Judgement, their_names: Numbers, my_names: Numbers) -> bool:
    """Tell whether the later reading is the right one, as "Up" is for "Up - Cast". "Up 2" is another name."""
    theirs, mine = _count_known(earlier, their_names), _count_known(later, my_names)
    marks = (len(MARK.findall(str(j.candidate.text).replace("#", ""))) for j in (earlier, later))
    least = len(my_names) * UNDECORATED if _doubtful_cuts(later) > 0 else 0
    return mine >= max(2, OVERRIDE * theirs, least) and (
        len(set(marks)) > 1 or later.candidate.pages < earlier.candidate.pages
    )


def _count_known(j: Judgement, places: Numbers) -> int:
    """Count the seeds and known names at these places of the unit's names."""
    names = j.case.names.compress(present(places, len(j.case.names)))
    return count_shared(names, j.seeds) + count_shared(names, j.known)
