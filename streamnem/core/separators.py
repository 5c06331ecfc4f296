"""Text that many values have inside them, and that so divides two fields."""

import re
from collections import Counter
from itertools import chain

from streamnem.core.affixes import HAN, MARK, affixes

# Shares of the values. Punctuation separates if a fair share has it, and a word only if most do.
FAIR_SHARE, MOST, NEARLY_ALL = 0.4, 0.6, 0.9
LEAST_VALUES = 3

# A mark with the spaces around it, but not the point of 3.5; or one Chinese character.
_CANDIDATES = re.compile(rf" ?(?!(?<=0)[.,]0){MARK.pattern} ?|[{HAN}]")


def separator_in(values: list[str]) -> str:
    """Return the best separator, with the text that nearly always follows it, or "" if there is none."""
    marks = Counter(
        chain.from_iterable([dict.fromkeys(_CANDIDATES.findall(v, 1, len(v) - 1)) for v in values])
    )
    words = Counter(chain.from_iterable([dict.fromkeys(value.split(" ")[1:-1]) for value in values]))
    fair, most = max(LEAST_VALUES, FAIR_SHARE * len(values)), max(LEAST_VALUES + 1, MOST * len(values))
    found = {mark: n for mark, n in marks.items() if n >= fair and (n >= most or MARK.search(mark))}
    found |= {f" {word} ": n for word, n in words.items() if n >= most}
    if not found:
        return ""
    # Of those that are about as frequent as any: punctuation before words, and then the leftmost.
    rivals = [text for text, n in found.items() if n >= NEARLY_ALL * max(found.values())]
    chosen = min(rivals, key=lambda text: (not MARK.search(text), sum(v.find(text) % len(v) for v in values)))
    # In "Up (2009) - Cast", " (0000) - " says more than " (", which a name may hold too.
    rest = [piece for value in values for piece in value.split(chosen)[1:2]]
    following = affixes(rest, "head", max(LEAST_VALUES, round(NEARLY_ALL * len(rest))))
    return chosen + next((text for text in following if MARK.search(text)), "").rstrip()
