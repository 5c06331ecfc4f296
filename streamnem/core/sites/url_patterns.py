"""URL patterns: counting the parts of a site's addresses to give each page one home.

A pattern is written as an address with `*` for each slot, and `#` for a run of digits.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import TypeVar

from msgspec import Struct

from streamnem.core.pages import Page

# A position with this many frequent words, or this share of pages outside them, is a slot. The words may
# be genres or makers of one kind of thing, so they only make sections, and the rescorer decides.
MANY_WORDS, STRAY_SHARE = 6, 0.25
MAX_SECTIONS = 64
FEW_VALUES = 12  # A query parameter with more values than this makes no sections.
SLUGS_TRIED = 100
ALL_BUT_STRAYS = 0.98  # A section with this share of the pages is the pattern itself.
MAX_DEPTH = 12

_INDEX_NAMES = "index", "default", "all"
_INDEX = re.compile(rf"(?:{'|'.join(_INDEX_NAMES)})(?:\.[a-z]+)?")
_NUMBERED_SLUG = re.compile(r"[^\W\d][-_][^\W\d].*#|#.*[^\W\d][-_][^\W\d]")
_DIGITS = re.compile("[0-9]+")

T = TypeVar("T")

# A page, then its host and its path's segments.
Row = tuple[Page, list[str]]
Section = tuple[str, list[Page]]


class Unit(Struct):
    """A URL pattern and its pages. Each section is a narrower pattern, with the range of `pages` that it has."""

    url: str
    pages: list[Page]
    sections: list[tuple[str, int, int]] = []


def home_patterns(pages: Sequence[Page], frequency: int) -> Iterator[Unit]:
    """Give each page of a site to its most specific pattern that has at least `frequency` pages."""
    by_depth: defaultdict[int, list[Row]] = defaultdict(list)
    for page in pages:
        parts = page.address.partition("?")[0].split("/", MAX_DEPTH)
        # An index page is its folder, and so the parent of the folder's pattern.
        if parts[-1].startswith(_INDEX_NAMES) and _INDEX.fullmatch(parts[-1]) and "?" not in page.address:
            parts = parts[:-1] or parts
        if page.address != page.site:  # The home page is the parent of all.
            by_depth[len(parts)].append((page, parts))
    for _, rows in sorted(by_depth.items()):
        yield from _homes(rows, [], frequency)


def one_slot_patterns(pages: Sequence[Page], frequency: int) -> Iterator[Unit]:
    """As published: one candidate for each path segment. A page goes to the most frequent of its own."""

    def candidates(page: Page) -> list[str]:
        parts = page.address.split("/", MAX_DEPTH)
        return ["/".join([*parts[:at], "*", *parts[at + 1 :]]) for at in range(1, len(parts))]

    counts = Counter(url for page in pages for url in candidates(page))
    homes: defaultdict[str, list[Page]] = defaultdict(list)
    for page in pages:
        if counts[url := max(candidates(page), key=counts.__getitem__, default="")] >= frequency:
            homes[url].append(page)
    return (Unit(url, own) for url, own in sorted(homes.items()))


def whole_site(pages: Sequence[Page], frequency: int) -> Iterator[Unit]:
    """For text patterns alone: only the site is looked at."""
    if len(pages) >= frequency:
        yield Unit(f"{pages[0].site}/**", list(pages))


def _homes(rows: list[Row], pattern: list[str], frequency: int) -> Iterator[Unit]:
    if len(rows) < frequency:
        return
    at = len(pattern)
    if at < len(rows[0][1]):
        values = [parts[at] for _, parts in rows]
        words = {v: n for v, n in _frequent(values, frequency).items() if not (at and _DIGITS.search(v))}
        if len(words) >= MANY_WORDS or sum(words.values()) < (1 - STRAY_SHARE) * len(rows):
            words = {}
        for value, own in _branches(rows, values, words, "*" if at else f"*.{rows[0][0].site}"):
            yield from _homes(own, [*pattern, value], frequency)
    elif any("*" in part for part in pattern):
        yield _divided("/".join(pattern), rows, list(_sections(rows, pattern, 0, frequency)))
    else:
        yield from _by_query(rows, "/".join(pattern), frequency)


def _sections(rows: list[Row], pattern: list[str], at: int, frequency: int) -> Iterator[Section]:
    """Fill a pattern's slots, from `at` on, with their frequent values and forms."""
    if len(rows) < frequency:
        return
    if at == len(pattern):
        yield "/".join(pattern), [page for page, _ in rows]
    elif "*" not in pattern[at]:
        yield from _sections(rows, pattern, at + 1, frequency)
    else:
        forms, frequent = _forms([parts[at] for _, parts in rows], at > 0, frequency)
        for value, own in _branches(rows, forms, frequent, pattern[at]):
            yield from _sections(own, [*pattern[:at], value, *pattern[at + 1 :]], at + 1, frequency)


def _forms(values: list[str], in_path: bool, frequency: int) -> tuple[list[str], dict[str, int]]:
    """Return the form of each value of a slot, and the forms that make sections."""
    forms = _DIGITS.sub("#", "\n".join(values)).split("\n") if in_path else values
    # A slug such as `the-bank-#` repeats its title's words. Its pages would seem to share a template.
    frequent = {form: n for form, n in _frequent(forms, frequency).items() if not _NUMBERED_SLUG.search(form)}
    if in_path and not frequent:
        # In /movie-up and /actor-ed-asner, a slug's first word stands for a folder.
        tried = values[:: len(values) // SLUGS_TRIED + 1]
        words = Counter([value.partition("-")[0] for value in tried if "-" in value])
        if sum(n for _, n in words.most_common(MANY_WORDS)) >= (1 - STRAY_SHARE) * len(tried):
            forms = [value.partition("-")[0] + "-*" for value in values]
            frequent = {
                form: n for form, n in Counter(forms).items() if n >= frequency and form.count("*") == 1
            }
    if len(values) in frequent.values():
        return forms, {}
    return forms, dict(sorted(frequent.items(), key=lambda item: (-item[1], item[0]))[:MAX_SECTIONS])


def _by_query(rows: list[Row], path: str, frequency: int) -> Iterator[Unit]:
    """Where the path is fixed, the slot is the parameter with most values. The others make sections."""
    queries = [
        dict(p.partition("=")[::2] for p in page.address.partition("?")[2].split("&")) for page, _ in rows
    ]
    variety = Counter(name for name, _ in {item for query in queries for item in query.items()})
    slots = [max(query, key=variety.__getitem__) for query in queries]
    names = {name: n for name, n in _frequent(slots, frequency).items() if variety[name] > 1}
    for slot, own in _branches(list(zip(rows, queries, strict=True)), slots, names, ""):
        if len(own) >= frequency:
            url = f"{path}?{slot}=*" if slot else path
            forms = [
                "&".join(f"{n}={v}" for n, v in q.items() if n != slot and variety[n] <= FEW_VALUES)
                for _, q in own
            ]
            parts = _branches([row[0] for row, _ in own], forms, _frequent(forms, frequency), "")
            sections = [(f"{url}&{form}", pages) for form, pages in parts if form and slot]
            yield _divided(url, [row for row, _ in own], sections)


def _frequent(values: list[str], frequency: int) -> dict[str, int]:
    return {value: n for value, n in Counter(values).items() if n >= frequency and value and "*" not in value}


def _branches(
    rows: list[T], values: list[str], frequent: dict[str, int], other: str
) -> list[tuple[str, list[T]]]:
    """Group rows by their value. Those whose value is not frequent go under `other`."""
    if not frequent or len(rows) in frequent.values():
        return [(next(iter(frequent), other), rows)]
    branches: dict[str, list[T]] = {value: [] for value in [*sorted(frequent), other]}
    rest = branches[other]
    for row, value in zip(rows, values, strict=True):
        branches.get(value, rest).append(row)
    return list(branches.items())


def _divided(url: str, rows: list[Row], sections: list[Section]) -> Unit:
    """Order a pattern's pages so that each of its largest sections is a range."""
    unit = Unit(url, [])
    narrower = [
        section for section in sections if section[0] != url and len(section[1]) < ALL_BUT_STRAYS * len(rows)
    ]
    for name, pages in sorted(narrower, key=lambda section: -len(section[1]))[:MAX_SECTIONS]:
        unit.sections.append((name, len(unit.pages), len(unit.pages) + len(pages)))
        unit.pages += pages
    placed = {page.address for page in unit.pages}
    unit.pages += [page for page, _ in rows if page.address not in placed]
    return unit
