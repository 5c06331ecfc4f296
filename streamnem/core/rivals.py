"""Choosing among the patterns of one unit that passed: one reading for each page and field."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from streamnem.core.affixes import MARK
from streamnem.core.chance import shortfall_chance
from streamnem.core.judgements import Judgement

Mask = NDArray[np.bool_]

# A broad pattern is diluted when the names that only it finds are much less often known than the others.
# Each pair is a ratio of those two rates, and how seldom chance must give one so low.
DILUTED = (0.0, 0.2), (0.15, 0.002)
# Less proof is needed where one section, with a template of its own, has all the known names.
DILUTED_BY_SECTION = ((0.0, 0.5),)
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
        -j.candidate.text.size,
        j.candidate.url,
        j.candidate.text,
        j.label,
    )


def _diluted(broad: Judgement, narrower: list[Judgement]) -> bool:
    case, size = broad.case, broad.case.sizes[broad.place]
    parts = [case.extracts[j.place] for j in narrower if case.sizes[j.place] < size]
    if not parts:
        return False
    own, known = case.extracts[broad.place], _known(broad)

    def poorer(inside: Mask, tests: tuple[tuple[float, float], ...]) -> bool:
        extra = own & ~inside
        found, share = int(np.count_nonzero(extra & known)), np.count_nonzero(extra) / size
        return 0 < share < 1 and any(
            found * (1 - share) <= ratio * (broad.support - found) * share
            and found <= ratio * broad.support
            and shortfall_chance(found, broad.support, share) < chance
            for ratio, chance in tests
        )

    sections = [j for j in narrower if j.candidate.pages < broad.candidate.pages]
    if any(j.candidate.text == broad.candidate.text for j in sections):
        sections = []
    return poorer(np.logical_or.reduce(parts), DILUTED) or any(
        poorer(case.extracts[j.place], DILUTED_BY_SECTION) for j in sections
    )


def _contest(earlier: Judgement, later: Judgement) -> None:
    """Take from one of two patterns the readings on which they clash."""
    at = earlier.kept["row"].searchsorted(later.kept["row"]).clip(max=len(earlier.kept) - 1)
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
