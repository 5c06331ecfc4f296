"""A text pattern: a few cuts that narrow a title down to a name.

No regular expression is involved. Each cut is one substring search, so matching takes time in
proportion to the title, and no title or seed is ever read as a pattern.
"""

from collections.abc import Callable, Sequence
from typing import Literal

from msgspec import Struct

# `head` and `tail` strip text that must stand at that end, and `any_head` and `any_tail` one of several
# texts if one is there. The others look for the first or the last occurrence of the text, and keep what
# lies before or after it.
Kind = Literal["head", "tail", "any_head", "any_tail", "before", "before_last", "after", "after_last"]
EITHER = "\n"  # Between the texts of `any_head` and `any_tail`.
IN_BRACKETS = "\t"  # As the text of `any_tail`: anything in brackets.
Cut = tuple[Kind, str]
# The row of a title, and where in it the text that is left starts and ends.
Span = tuple[int, int, int]

_OPENING = {")": "(", "]": "[", "】": "【"}


class TextPattern(Struct, frozen=True, order=True, array_like=True):
    """With `any_digits`, each `0` of the pattern stands for any one digit."""

    cuts: tuple[Cut, ...] = ()
    any_digits: bool = True

    def __str__(self) -> str:
        """Write the pattern as a template, such as `{name} by * (####) - books`."""
        left = right = ""
        for kind, literal in self.cuts:
            text = literal.replace("0", "#") if self.any_digits else literal
            if kind.startswith("any"):
                text = "[ (*)]" if text == IN_BRACKETS else f"[{text.replace(EITHER, '|')}]"
            if kind.endswith("head"):
                left += text
            elif kind.endswith("tail"):
                right = text + right
            elif kind.startswith("after"):
                left += f"*{text}"
            else:
                right = f"{text}*{right}"
        return f"{left}{{name}}{right}"

    @property
    def size(self) -> int:
        """How much literal text a title must have."""
        return sum(len(text) for kind, text in self.cuts if not kind.startswith("any"))


def whole(titles: Sequence[str]) -> list[Span]:
    return [(row, 0, size) for row, size in enumerate(map(len, titles)) if size]


def narrow(titles: Sequence[str], spans: list[Span], cut: Cut) -> list[Span]:
    """Apply one cut, and drop the titles that it does not fit. No span becomes empty."""
    kind, text = cut
    size = len(text)
    match kind:
        case "head":
            return [(r, a + size, b) for r, a, b in spans if titles[r].startswith(text, a, b - 1)]
        case "tail":
            return [(r, a, b - size) for r, a, b in spans if titles[r].endswith(text, a + 1, b)]
        case "any_head":
            forms = tuple(text.split(EITHER))
            return [
                (r, a + _longest(forms, titles[r].startswith, a, b - 1), b)
                if titles[r].startswith(forms, a, b - 1)
                else (r, a, b)
                for r, a, b in spans
            ]
        case "any_tail" if text == IN_BRACKETS:
            return [
                (r, a, _before_brackets(titles[r], a, b) if titles[r][b - 1] in _OPENING else b)
                for r, a, b in spans
            ]
        case "any_tail":
            forms = tuple(text.split(EITHER))
            return [
                (r, a, b - _longest(forms, titles[r].endswith, a + 1, b))
                if titles[r].endswith(forms, a + 1, b)
                else (r, a, b)
                for r, a, b in spans
            ]
        case "before":
            return [(r, a, at) for r, a, b in spans if (at := titles[r].find(text, a + 1, b)) >= 0]
        case "before_last":
            return [(r, a, at) for r, a, b in spans if (at := titles[r].rfind(text, a + 1, b)) >= 0]
        case "after":
            return [(r, at + size, b) for r, a, b in spans if (at := titles[r].find(text, a, b - 1)) >= 0]
        case "after_last":
            return [(r, at + size, b) for r, a, b in spans if (at := titles[r].rfind(text, a, b - 1)) >= 0]


def _longest(forms: tuple[str, ...], fits: Callable[[str, int, int], bool], start: int, end: int) -> int:
    """Return the length of the first form that fits. They are listed longest first."""
    for form in forms:
        if fits(form, start, end):
            return len(form)
    return 0


def _before_brackets(title: str, start: int, end: int) -> int:
    at = title.rfind(_OPENING[title[end - 1]], start + 2, end)
    return end if at < 0 else at - (title[at - 1] == " ")
