"""URL patterns: counting the parts of a site's addresses to give each page one home.

A pattern is written as an address with `*` for each slot, and `#` for a run of digits.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import filterfalse

from msgspec import Struct

from streamnem.core.sites.listing import Rows, take
from streamnem.core.sites.url_parts import MAX_DEPTH, branches, by_depth, forms_of, frequent, paths_of

# A position with this many frequent words, or this share of pages outside them, is a slot. The words may
# be genres or makers of one kind of thing, so they only make sections, and the rescorer decides.
MANY_WORDS, STRAY_SHARE = 6, 0.25
MAX_SECTIONS = 64
FEW_VALUES = 12  # A query parameter with more values than this makes no sections.
SLUGS_TRIED = 100
ALL_BUT_STRAYS = 0.98  # A section with this share of the pages is the pattern itself.

_INDEX = re.compile(r"/(?:index|default|all)(?:\.[a-z]+)?$", re.MULTILINE)
_NUMBERED_SLUG = re.compile(r"[^\W\d][-_][^\W\d].*#|#.*[^\W\d][-_][^\W\d]")
_DIGIT = re.compile("[0-9]")

Section = tuple[str, Rows]
# A URL pattern, and where its pages start and stop among those of a unit.
Scope = tuple[str, int, int]


class Unit(Struct, frozen=True):
    """A URL pattern and its pages' rows. Its `sections` are narrower patterns."""

    url: str
    rows: Rows
    sections: list[Scope] = []

    @property
    def scopes(self) -> list[Scope]:
        return [(self.url, 0, len(self.rows)), *self.sections]

    def within(self, rows: Rows) -> "Unit":
        """Renumber a unit that was found among these rows alone."""
        return self if isinstance(rows, range) else Unit(self.url, take(rows, self.rows), self.sections)


def home_patterns(site: str, addresses: list[str], frequency: int) -> Iterator[Unit]:
    """Give each page of a site to its most specific pattern that has at least `frequency` pages."""
    paths = paths_of(addresses)
    if _INDEX.search("\n".join(paths)):  # An index page is its folder, and so the parent of its pattern.
        paths = [
            _INDEX.sub("", own) if own == whole else own for own, whole in zip(paths, addresses, strict=True)
        ]
    for rows, columns in by_depth(paths):
        level = _Level(site, take(addresses, rows), columns, frequency)
        for unit in level.units():
            yield unit.within(rows)


def one_slot_patterns(site: str, addresses: list[str], frequency: int) -> Iterator[Unit]:
    """As published: one candidate for each path segment. A page goes to the most frequent of its own."""

    def candidates(address: str) -> list[str]:
        parts = address.split("/", MAX_DEPTH)
        return ["/".join([*parts[:at], "*", *parts[at + 1 :]]) for at in range(1, len(parts))]

    counts = Counter(url for address in addresses for url in candidates(address))
    homes: defaultdict[str, list[int]] = defaultdict(list)
    for row, address in enumerate(addresses):
        if counts[url := max(candidates(address), key=counts.__getitem__, default="")] >= frequency:
            homes[url].append(row)
    return (Unit(url, own) for url, own in sorted(homes.items()))


def whole_site(site: str, addresses: list[str], frequency: int) -> Iterator[Unit]:
    """For text patterns alone: only the site is looked at."""
    if len(addresses) >= frequency:
        yield Unit(f"{site}/**", range(len(addresses)))


URL_PATTERNS = {"home": home_patterns, "one-slot": one_slot_patterns, "none": whole_site}


class _Level:
    """A site's addresses of one depth. The first column has their hosts, and the others their segments."""

    def __init__(self, site: str, addresses: list[str], columns: list[list[str]], frequency: int) -> None:
        self._site, self._addresses, self._columns, self._frequency = site, addresses, columns, frequency

    def units(self) -> Iterator[Unit]:
        rows: Rows = range(len(self._addresses))
        if len(self._columns) == 1:  # The home page is the parent of all.
            rows = [row for row in rows if self._addresses[row] != self._site]
        return self._homes(rows, [])

    def _homes(self, rows: Rows, pattern: list[str]) -> Iterator[Unit]:
        if len(rows) < self._frequency:
            return
        if (at := len(pattern)) < len(self._columns):
            values = take(self._columns[at], rows)
            words = {
                v: n for v, n in frequent(values, self._frequency).items() if not (at and _DIGIT.search(v))
            }
            if len(words) >= MANY_WORDS or sum(words.values()) < (1 - STRAY_SHARE) * len(rows):
                words = {}
            for value, own in branches(rows, values, words, "*" if at else f"*.{self._site}"):
                yield from self._homes(own, [*pattern, value])
        elif any("*" in part for part in pattern):
            yield _divided("/".join(pattern), rows, list(self._sections(rows, pattern, 0)))
        else:
            yield from self._by_query(rows, "/".join(pattern))

    def _sections(self, rows: Rows, pattern: list[str], at: int) -> Iterator[Section]:
        """Fill a pattern's slots, from `at` on, with their frequent values and forms."""
        if len(rows) < self._frequency:
            return
        if at == len(pattern):
            yield "/".join(pattern), rows
        elif "*" not in pattern[at]:
            yield from self._sections(rows, pattern, at + 1)
        else:
            forms, named = _forms(take(self._columns[at], rows), at > 0, self._frequency)
            for value, own in branches(rows, forms, named, pattern[at]):
                yield from self._sections(own, [*pattern[:at], value, *pattern[at + 1 :]], at + 1)

    def _by_query(self, rows: Rows, path: str) -> Iterator[Unit]:
        """Where the path is fixed, the slot is the parameter with most values. The others make sections."""
        shapes, variety = _shapes([address.partition("?")[2] for address in take(self._addresses, rows)])
        slot_of, form_of = {}, {}
        for shape in set(shapes):
            query = dict(parameter.partition("=")[::2] for parameter in shape.split("&"))
            slot_of[shape] = slot = max(query, key=variety.__getitem__)
            form_of[shape] = "&".join(
                f"{name}={value}"
                for name, value in query.items()
                if name != slot and variety[name] <= FEW_VALUES
            )
        slots = list(map(slot_of.__getitem__, shapes))
        names = [name for name in frequent(slots, self._frequency) if variety[name] > 1]
        for slot, places in branches(range(len(rows)), slots, names, ""):
            if len(places) >= self._frequency:
                url, own = f"{path}?{slot}=*" if slot else path, take(rows, places)
                forms = list(map(form_of.__getitem__, take(shapes, places)))
                parts = branches(own, forms, frequent(forms, self._frequency), "")
                yield _divided(url, own, [(f"{url}&{form}", part) for form, part in parts if form and slot])


def _forms(values: list[str], in_path: bool, frequency: int) -> tuple[list[str], list[str]]:
    """Return the form of each value of a slot, and the forms that make sections."""
    forms = forms_of(values) if in_path else values
    # A slug such as `the-bank-#` repeats its title's words. Its pages would seem to share a template.
    counts = {form: n for form, n in frequent(forms, frequency).items() if not _NUMBERED_SLUG.search(form)}
    if in_path and not counts:
        # In /movie-up and /actor-ed-asner, a slug's first word stands for a folder.
        tried = values[:: len(values) // SLUGS_TRIED + 1]
        words = Counter([value.partition("-")[0] for value in tried if "-" in value])
        if sum(n for _, n in words.most_common(MANY_WORDS)) >= (1 - STRAY_SHARE) * len(tried):
            forms = [value.partition("-")[0] + "-*" for value in values]
            counts = {
                form: n for form, n in Counter(forms).items() if n >= frequency and form.count("*") == 1
            }
    if len(values) in counts.values():
        return forms, []
    return forms, sorted(counts, key=lambda form: (-counts[form], form))[:MAX_SECTIONS]


def _shapes(queries: list[str]) -> tuple[list[str], Counter[str]]:
    """Return the queries without the values of their most varied parameters, and each parameter's variety."""
    parameters = "&\n&".join(queries).split("&")
    different = list({*parameters} - {"\n"})
    names = [parameter.partition("=")[0] for parameter in different]
    variety = Counter(names)
    plain = {whole: name for whole, name in zip(different, names, strict=True) if variety[name] > FEW_VALUES}
    return "&".join(map(plain.get, parameters, parameters)).split("&\n&"), variety


def _divided(url: str, rows: Rows, sections: list[Section]) -> Unit:
    """Order a pattern's pages so that each of its largest sections is a range."""
    ordered, ranges = list[int](), []
    narrower = [
        (name, own) for name, own in sections if name != url and len(own) < ALL_BUT_STRAYS * len(rows)
    ]
    for name, own in sorted(narrower, key=lambda section: -len(section[1]))[:MAX_SECTIONS]:
        ranges.append((name, len(ordered), len(ordered) + len(own)))
        ordered += own
    return Unit(url, [*ordered, *filterfalse(set(ordered).__contains__, rows)] if ranges else rows, ranges)
