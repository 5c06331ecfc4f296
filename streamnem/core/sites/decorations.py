"""Text that stands beside some names and not others: a year, an edition, "Review" or "Specs"."""

from math import inf

from streamnem.core.sites.affixes import TELLING, affixes
from streamnem.core.text_patterns import EITHER, IN_BRACKETS, Cut, Kind

LEAST_VALUES, LEAST_SHARE = 3, 0.04  # What a decoration needs.
SOME, MANY = 0.08, 0.25  # The shares that make a phrase suspect, and a mere word.
COVERED = 0.85  # Some affixes are a field of their own when this share of the values has one of them.
MAX_FORMS = 12


def decorations(values: list[str]) -> list[tuple[Cut, ...]]:
    """Return ways to strip decorations. They may be part of the names, so each only makes a rival reading."""
    least = max(LEAST_VALUES, round(LEAST_SHARE * len(values)))
    tails, heads = _forms(values, "tail", least), _forms(values, "head", least)
    cuts: list[Cut] = [("any_tail", tails), ("any_head", heads)]
    ways = [(cut,) for cut in cuts if cut[1]] + [tuple(cuts)] * bool(tails and heads)
    if sum(value.endswith((")", "]", "】")) for value in values) >= least:
        ways.append((("any_tail", IN_BRACKETS),))
    return ways


def _forms(values: list[str], end: Kind, least: int) -> str:
    shared = affixes(values, end, least)
    forms = _covering("", len(values), shared, end)
    if not forms:
        # A few names ending in one word prove nothing, but a phrase or punctuation is suspect.
        forms = [
            text for text in _next_after("", shared, end) if shared[text] >= _suspect(text) * len(values)
        ]
    return EITHER.join(sorted(forms, key=lambda text: (-len(text), text))) if len(forms) <= MAX_FORMS else ""


def _suspect(text: str) -> float:
    return SOME if TELLING.search(text) else MANY if any(map(str.isalnum, text)) else inf


def _covering(stem: str, count: int, shared: dict[str, int], end: Kind) -> list[str]:
    """Return the longest affixes past `stem` that nearly all its `count` values have one of, if there are any."""
    longer = _next_after(stem, shared, end)
    if sum(shared[text] for text in longer) < COVERED * count or len(longer) > MAX_FORMS:
        return []
    return [form for text in longer for form in _covering(text, shared[text], shared, end) or [text]]


def _next_after(stem: str, shared: dict[str, int], end: Kind) -> list[str]:
    holds = str.endswith if end == "tail" else str.startswith
    longer = [text for text in shared if text != stem and holds(text, stem)]
    return [text for text in longer if not any(other != text and holds(text, other) for other in longer)]
