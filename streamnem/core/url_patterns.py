"""URL patterns: counting the parts of a site's addresses to give each page one home.

A pattern is written as an address with `*` for each slot, and `#` for a run of digits.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from os.path import commonprefix

from msgspec import Struct

from streamnem.core.pages import Page
from streamnem.core.titles import mask_digits

# A position with this many frequent values, or this share of pages outside them, is a slot. Its values
# may be genres or makers of one kind of thing, so they become sections and the rescorer decides.
MANY_VALUES, STRAY_SHARE = 6, 0.25
MAX_SECTIONS = 24
MAX_DEPTH = 12

_INDEX = re.compile(r"(?:index|default)(?:\.[a-z]+)?")
_DIGIT = re.compile(r"\d")
_ZEROS = re.compile("0+")
_SHAPES = [re.compile(shape) for shape in (r"\d+", r"[a-z]+", r"[a-z\d]+", r"[a-z\d-]+", r"[\w-]+")]

# A page, then its host and its path's segments.
Row = tuple[Page, list[str]]


class Home(Struct):
    """A URL pattern and its pages. Each section is a narrower pattern, with the range of `pages` that it has."""

    url: str
    pages: list[Page]
    sections: list[tuple[str, int, int]] = []


def home_patterns(pages: Sequence[Page], frequency: int) -> Iterator[Home]:
    """Give each page of a site to its most specific pattern that has at least `frequency` pages."""
    by_depth: defaultdict[int, list[Row]] = defaultdict(list)
    for page in pages:
        parts = page.address.partition("?")[0].split("/", MAX_DEPTH)
        # An index page is its folder, and so the parent of the folder's pattern.
        if (
            parts[-1].startswith(("index", "default"))
            and _INDEX.fullmatch(parts[-1])
            and "?" not in page.address
        ):
            parts = parts[:-1] or parts
        by_depth[len(parts)].append((page, parts))
    for _, rows in sorted(by_depth.items()):
        yield from _descend(rows, [], frequency)


def one_slot_patterns(pages: Sequence[Page], frequency: int) -> Iterator[Home]:
    """As published: one candidate for each path segment. A page goes to the most frequent of its own."""

    def candidates(page: Page) -> list[str]:
        parts = page.address.split("/", MAX_DEPTH)
        return ["/".join([*parts[:at], "*", *parts[at + 1 :]]) for at in range(1, len(parts))]

    counts = Counter(url for page in pages for url in candidates(page))
    homes: defaultdict[str, list[Page]] = defaultdict(list)
    for page in pages:
        if counts[url := max(candidates(page), key=counts.__getitem__, default="")] >= frequency:
            homes[url].append(page)
    return (Home(url, own) for url, own in sorted(homes.items()))


def whole_site(pages: Sequence[Page], frequency: int) -> Iterator[Home]:
    """For text patterns alone: only the site is looked at."""
    if len(pages) >= frequency:
        yield Home(f"{pages[0].site}/**", list(pages))


def url_regex(url: str, pages: Sequence[Page]) -> str:
    """Write a pattern as a regular expression over addresses, with each slot fitted to its fillers."""
    if url.endswith("/**"):
        return ".+"
    path, _, query = url.partition("?")
    rows = [page.address.partition("?")[0].split("/") for page in pages]
    parts = [
        _slot([row[at] for row in rows if at < len(row)]) if part == "*" else _literal(part)
        for at, part in enumerate(path.split("/"))
    ]
    wanted = "".join(rf"(?=.*[?&]{_literal(parameter)}(?:&|$))" for parameter in query.split("&") if query)
    return rf"{wanted}{'/'.join(parts)}(?:\?.*)?"


def _descend(rows: list[Row], pattern: list[str], frequency: int) -> Iterator[Home]:
    if len(rows) < frequency:
        return
    at = len(pattern)
    if at == len(rows[0][1]):
        has_slot = any("*" in part for part in pattern)
        yield from (
            [_with_sections(rows, pattern, frequency)] if has_slot else _by_query(rows, pattern, frequency)
        )
        return
    counts = Counter([parts[at] for _, parts in rows])
    words = [
        v for v, n in counts.items() if n >= frequency and "*" not in v and not (at and _DIGIT.search(v))
    ]
    slot = "*" if at else f"*.{rows[0][0].site}"
    if len(words) >= MANY_VALUES or sum(counts[word] for word in words) < (1 - STRAY_SHARE) * len(rows):
        yield from _descend(rows, [*pattern, slot], frequency)
    elif len(counts) == 1:
        yield from _descend(rows, [*pattern, *words], frequency)
    else:
        branches: dict[str, list[Row]] = {value: [] for value in [*sorted(words), slot]}
        for row in rows:
            branches.get(row[1][at], branches[slot]).append(row)
        for value, own in branches.items():
            yield from _descend(own, [*pattern, value], frequency)


def _with_sections(rows: list[Row], pattern: list[str], frequency: int) -> Home:
    """Divide a pattern by the slot whose frequent forms cover most pages."""
    pages, options = [page for page, _ in rows], []
    for at, part in enumerate(pattern):
        if "*" in part:
            forms = _forms([parts[at] for _, parts in rows])
            options.append((_frequent(forms, frequency), at, forms))
    frequent, at, forms = max(options, key=lambda option: sum(option[0].values()))
    names = {form: "/".join([*pattern[:at], form, *pattern[at + 1 :]]) for form in frequent}
    return _divided("/".join(pattern), pages, forms, names)


def _by_query(rows: list[Row], pattern: list[str], frequency: int) -> Iterator[Home]:
    """Where the path is fixed, the slot is the parameter with most values. The others make sections."""
    queries = [
        dict(p.partition("=")[::2] for p in page.address.partition("?")[2].split("&")) for page, _ in rows
    ]
    variety = Counter(name for name, _ in {item for query in queries for item in query.items()})
    groups: defaultdict[str, list[tuple[Page, str]]] = defaultdict(list)
    for (page, _), query in zip(rows, queries, strict=True):
        slot = max(query, key=variety.__getitem__)
        slot = slot if variety[slot] > 1 else ""
        groups[slot].append(
            (page, "&".join(f"{n}={v}" for n, v in query.items() if n != slot and variety[n] > 1))
        )
    for slot, group in sorted(groups.items()):
        if len(group) >= frequency:
            url, forms = "/".join(pattern) + (f"?{slot}=*" if slot else ""), [form for _, form in group]
            names = {form: f"{url}&{form}" for form in _frequent(forms, frequency) if form and slot}
            yield _divided(url, [page for page, _ in group], forms, names)


def _forms(values: list[str]) -> list[str]:
    """Write runs of digits as `#`, unless the values are so few that they are categories."""
    if len(set(values)) <= min(MAX_SECTIONS, len(values) // MAX_SECTIONS):
        return values
    return _ZEROS.sub("#", "\n".join(mask_digits(values))).split("\n")


def _frequent(forms: list[str], frequency: int) -> dict[str, int]:
    counts = [
        (-n, form) for form, n in Counter(forms).items() if frequency <= n < len(forms) and "*" not in form
    ]
    return {form: -n for n, form in sorted(counts)[:MAX_SECTIONS]}


def _divided(url: str, pages: list[Page], forms: list[str], names: dict[str, str]) -> Home:
    if not names:
        return Home(url, pages)
    rest: list[Page] = []
    sections: dict[str, list[Page]] = {form: [] for form in names}
    for page, form in zip(pages, forms, strict=True):
        sections.get(form, rest).append(page)
    home = Home(url, [])
    for form, own in sections.items():
        home.sections.append((names[form], len(home.pages), len(home.pages) + len(own)))
        home.pages += own
    home.pages += rest
    return home


def _slot(fillers: list[str]) -> str:
    ending = commonprefix([filler[::-1] for filler in fillers])[::-1]
    extension = ending[ending.rindex(".") :] if "." in ending else ""
    stems = "".join(filler.removesuffix(extension) for filler in fillers)
    return next((s.pattern for s in _SHAPES if s.fullmatch(stems)), "[^/?]+") + re.escape(extension)


def _literal(part: str) -> str:
    # Possessive, so that no address can make the expression backtrack.
    return re.escape(part).replace(r"\#", r"\d++").replace(r"\*\.", r"(?:[^/]*\.)?").replace(r"\*", "[^&]*+")
