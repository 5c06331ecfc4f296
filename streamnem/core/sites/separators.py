"""Text that many values have inside them, and that so divides two fields."""

import re
from collections import Counter
from itertools import chain

from streamnem.core.names import HAN, MARK
from streamnem.core.sites.affixes import affixes

# Shares of the values. Punctuation separates if a fair share has it, and a word only if most do: half of
# a site's names may well have "of" in them.
FAIR_SHARE, MOST, NEARLY_ALL, ALWAYS = 0.3, 0.6, 0.9, 0.96
LEAST_VALUES, FEW = 3, 6

# A mark with the spaces around it, but not the point of 3.5.
_MARKS = re.compile(rf" ?{MARK.pattern}(?<!0[.,](?=0)) ?")
_HAN = re.compile(f"[{HAN}]")


def separator_in(values: list[str]) -> str:
    """Return the best separator, or "" if there is none."""
    # What many values have, one of a few has. Chinese characters and words are many, so they need two.
    few = values[:: max(1, len(values) // FEW)][:FEW]
    marks = set(_MARKS.findall("\n".join(value[1:-1] for value in few)))
    words = Counter(chain.from_iterable({*_HAN.findall(v, 1, len(v) - 1), *v.split(" ")[1:-1]} for v in few))
    del words["the"]  # Most sentences have it, and a template's phrase has another word to be known by.
    shares = {word if _HAN.fullmatch(word) else f" {word} ": MOST for word, n in words.items() if n > 1}
    found, inner = {}, [value[1:-1] for value in values]
    for text, share in sorted((shares | dict.fromkeys(marks, FAIR_SHARE)).items()):
        count = sum([text in value for value in inner])
        if count >= max(LEAST_VALUES + (text not in marks), share * len(values)):
            found[text] = count
    if not found:
        return ""
    # Of those that are about as frequent as any: punctuation before words, and then the leftmost.
    rivals = [text for text, n in found.items() if n >= NEARLY_ALL * max(found.values())]
    return min(rivals, key=lambda t: (not MARK.search(t), sum(v.find(t) % len(v) for v in values), -len(t)))


def extended(chosen: str, values: list[str]) -> str:
    """Add the text that always follows a separator. " (0000)" says more than " (", which a name may hold too."""
    rest = [piece for value in values for piece in value.split(chosen)[1:2]]
    following = affixes(rest, "head", max(LEAST_VALUES, round(ALWAYS * len(rest))))
    if not MARK.search(chosen):
        return chosen + next(iter(following), "")
    return chosen + next((text for text in following if MARK.search(text)), "").rstrip()
