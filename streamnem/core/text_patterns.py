"""A text pattern: a few cuts that narrow a title down to a name.

No regular expression is involved. Each cut is one substring search, so matching takes time in
proportion to the title, and no title or seed is ever read as a pattern.
"""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

# `head` and `tail` strip text that must stand at that end. The others look for the first or the last
# occurrence of the text, and keep what lies before or after it.
Kind = Literal["head", "tail", "before", "before_last", "after", "after_last"]
Cut = tuple[Kind, str]
# The row of a title, and where in it the text that is left starts and ends.
Span = tuple[int, int, int]


class TextPattern(Struct, frozen=True, order=True, array_like=True):
    """With `any_digits`, each `0` of the pattern stands for any one digit."""

    cuts: tuple[Cut, ...] = ()
    any_digits: bool = True

    def __str__(self) -> str:
        """Write the pattern as a template, such as `{name} by * (####) - books`."""
        left = right = ""
        for kind, literal in self.cuts:
            text = literal.replace("0", "#") if self.any_digits else literal
            if kind == "head":
                left += text
            elif kind == "tail":
                right = text + right
            elif kind.startswith("after"):
                left += f"*{text}"
            else:
                right = f"{text}*{right}"
        return f"{left}{{name}}{right}"

    @property
    def size(self) -> int:
        """How much literal text a title must have."""
        return sum(len(text) for _, text in self.cuts)

    def spans(self, titles: Sequence[str], rows: range) -> list[Span]:
        """Find the name in each title that matches. Titles are folded and, for `any_digits`, masked."""
        spans = whole(titles, rows)
        for cut in self.cuts:
            spans = narrow(titles, spans, cut)
        return spans


def whole(titles: Sequence[str], rows: range) -> list[Span]:
    return [(row, 0, size) for row in rows if (size := len(titles[row]))]


def narrow(titles: Sequence[str], spans: list[Span], cut: Cut) -> list[Span]:
    """Apply one cut, and drop the titles that it does not fit. No span becomes empty."""
    kind, text = cut
    size = len(text)
    match kind:
        case "head":
            return [(r, a + size, b) for r, a, b in spans if titles[r].startswith(text, a, b - 1)]
        case "tail":
            return [(r, a, b - size) for r, a, b in spans if titles[r].endswith(text, a + 1, b)]
        case "before":
            return [(r, a, at) for r, a, b in spans if (at := titles[r].find(text, a + 1, b)) >= 0]
        case "before_last":
            return [(r, a, at) for r, a, b in spans if (at := titles[r].rfind(text, a + 1, b)) >= 0]
        case "after":
            return [(r, at + size, b) for r, a, b in spans if (at := titles[r].find(text, a, b - 1)) >= 0]
        case "after_last":
            return [(r, at + size, b) for r, a, b in spans if (at := titles[r].rfind(text, a, b - 1)) >= 0]
