"""Choosing among the patterns of one unit that passed: one reading for each page and field."""

from collections.abc import Sequence

import numpy as np

from streamnem.core.names import MARK
from streamnem.core.rescoring.chance import shortfall_chance
from streamnem.core.rescoring.judgements import Judgement
from streamnem.core.rescoring.members import Mask, Places

# A broad pattern is diluted when the names that only it finds are known at under this share of the rate
# of the others, and chance would seldom make them so.
DILUTED_RATE, DILUTED_CHANCE = 0.15, 0.002
# If none of them is known, the chance may be this over the number of known names. Few seeds can prove little.
UNKNOWN_CHANCE, FEW = 1.5, 5
# No proof is needed if one section has them all, and a template with this many times as much literal text.
OWN_TEMPLATE = 1.25
# A narrower reading overrides a better-supported one if it finds this many times as many known names.
OVERRIDE = 3
# A second field of the same class, as in "A vs B", needs this share of the first one's support.
SECOND_FIELD = 0.5


def settle_rivals(judged: Sequence[Judgement]) -> None:
    """Refuse the diluted and the outdone, and leave each accepted pattern the readings that it wins."""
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
            j.verdict, j.kept = "outdone", j.candidate.readings


def _precedence(j: Judgement) -> tuple[object, ...]:
    return (
        not j.by_user,
        not j.accepted,
        -j.support,
        -len(j.kept),
        j.candidate.pages,
        -j.candidate.text.size,
        j.candidate.url,
        j.candidate.text,
        j.label,
    )


def _diluted(broad: Judgement, narrower: list[Judgement]) -> bool:
    case, size = broad.case, broad.case.sizes[broad.place]
    parts = [j for j in narrower if case.sizes[j.place] < size and _is_part_of(j, broad)]
    if not parts:
        return False
    if any(j.support >= broad.support and _has_own_template(j, broad) for j in parts):
        return True
    extra = case.extracts[broad.place] & ~case.extracts[[j.place for j in parts]].any(axis=0)
    found, share = int(np.count_nonzero(extra & _known(broad))), np.count_nonzero(extra) / size
    if not 0 < share < 1 or found > DILUTED_RATE * min(broad.support * share / (1 - share), broad.support):
        return False
    limit = DILUTED_CHANCE if found else max(DILUTED_CHANCE, UNKNOWN_CHANCE / max(broad.support, FEW))
    return shortfall_chance(found, broad.support, share) < limit


def _is_part_of(narrow: Judgement, broad: Judgement) -> bool:
    """The sub-pages and sequels of famous names repeat them, but on pages that the broad one reads otherwise."""
    mine, theirs = narrow.kept, broad.kept[_on_same_pages(narrow, broad)]
    same = (mine["row"] == theirs["row"]) & (mine["name"] == theirs["name"])
    return 2 * int(same.sum()) > len(mine)


def _on_same_pages(one: Judgement, other: Judgement) -> Places:
    """For each reading of one pattern, return the place of the other's on that page, if it has one."""
    return other.kept["row"].searchsorted(one.kept["row"]).clip(max=len(other.kept) - 1)


def _has_own_template(section: Judgement, broad: Judgement) -> bool:
    own, other = section.candidate, broad.candidate
    return own.pages < other.pages and own.text.size > OWN_TEMPLATE * other.text.size


def _contest(earlier: Judgement, later: Judgement) -> None:
    """Take from one of two patterns the readings on which they clash."""
    at = _on_same_pages(later, earlier)
    mine, theirs = later.kept, earlier.kept[at]
    same_page, same_name = mine["row"] == theirs["row"], mine["name"] == theirs["name"]
    overlap = same_page & (mine["start"] < theirs["end"]) & (theirs["start"] < mine["end"])
    if earlier.label != later.label:
        clash = overlap & ~(same_name & later.by_user)
    elif earlier.accepted and later.support < SECOND_FIELD * earlier.support:
        clash = same_page
    else:
        clash = overlap | (same_page & same_name)

    # Two readings that differ only in punctuation give one name, and the tighter has it right.
    won = overlap & same_name & (mine["end"] - mine["start"] < theirs["end"] - theirs["start"])
    won &= 2 * np.count_nonzero(won) > len(earlier.kept)  # A few names that end in "?" keep it.
    disputed = overlap & ~same_name
    if disputed.any() and _overrides(earlier, later, theirs["name"][disputed], mine["name"][disputed]):
        won |= disputed
    if won.any() and not earlier.by_user:
        earlier.kept = np.delete(earlier.kept, at[won])
        clash &= ~won
    later.kept = mine[~clash]


def _overrides(earlier: Judgement, later: Judgement, their_names: np.ndarray, my_names: np.ndarray) -> bool:
    """Tell whether the later reading is the right one, as "Up" is for "Up - Cast". "Up 2" is another name."""
    theirs, mine = (
        len(set(names[_known(j)[names]].tolist())) for j, names in ((earlier, their_names), (later, my_names))
    )
    marks = (len(MARK.findall(str(j.candidate.text).replace("#", ""))) for j in (earlier, later))
    return mine >= max(2, OVERRIDE * theirs) and (
        len(set(marks)) > 1 or later.candidate.pages < earlier.candidate.pages
    )


def _known(j: Judgement) -> Mask:
    known = np.zeros(len(j.case.evidence.names), np.bool_)
    known[j.seeds] = known[j.known] = True
    return known
