"""What a site miner learns of a unit: its templates, and the hashes of the names that they extract.

A lesson is a function of the pages alone. An earlier one only saves work: a template that is learnt again
need not read the titles that it has read before.
"""

from bisect import bisect_left
from collections.abc import Sequence
from heapq import nsmallest
from itertools import compress
from operator import not_

import numpy as np
from msgspec import Struct, msgpack
from xxhash import xxh3_64_intdigest, xxh3_128_digest

from streamnem.core.hashes import distinct, name_hashes
from streamnem.core.sites.prose import PILOT, prose_pattern
from streamnem.core.sites.templates import MAX_SAMPLE, SAMPLE, SAMPLE_GROWTH, Template, learn_patterns
from streamnem.core.sites.url_patterns import Scope, Unit
from streamnem.core.text_patterns import TextPattern
from streamnem.core.titles import Titles, pieces

ROWS_TRIED = 300


class Lesson(Struct, frozen=True, array_like=True):
    """The `templates` of a unit's or a section's titles, and for each the sorted hashes of its `names`.

    `mark` identifies the titles. If they are prose, `cutoff` is the last hash in their pilot.
    """

    names: list[bytes] = []
    templates: list[Template] = []
    mark: bytes = b""
    cutoff: int = 0


def study_unit(
    unit: Unit, titles: list[str], is_new: list[bool], earlier: dict[str, Lesson], aliases: bool
) -> dict[str, Lesson]:
    """Return the lesson of each of a unit's scopes. The `earlier` ones have not seen the titles that are new."""
    return {
        url: _study(
            titles[a:b], is_new[a:b], earlier.get(url, Lesson()), unit.sections * (url == unit.url), aliases
        )
        for url, a, b in unit.scopes
    }


def _study(
    titles: list[str], is_new: list[bool], earlier: Lesson, sections: Sequence[Scope], aliases: bool
) -> Lesson:
    if (mark := _mark(titles)) == earlier.mark and not sections:
        return earlier
    has_only_grown = bool(earlier.mark) and _mark(list(compress(titles, map(not_, is_new)))) == earlier.mark
    if not has_only_grown:
        earlier, is_new = Lesson(), []
    every, new = Titles(titles), Titles(list(compress(titles, is_new)))
    templates, cutoff = earlier.templates, earlier.cutoff
    if not cutoff or any(_place(title) <= cutoff for title in new.masked):
        templates, cutoff = _learn(every.masked)
    if sections and not cutoff:
        templates = [own for own in templates if _spans_sections(own[0], sections, every)]
    known = {own[0]: names for own, names in zip(earlier.templates, earlier.names, strict=True)}
    broad = [own[0] for own in templates]
    names = _read(every, {p: b"" for p in broad if p not in known}, aliases)
    names |= _read(new, {p: known[p] for p in broad if p in known}, aliases)
    return Lesson([names[pattern] for pattern in broad], templates, mark, cutoff)


def _mark(titles: list[str]) -> bytes:
    return xxh3_128_digest(msgpack.encode(titles))


def _place(masked: str) -> int:
    """Sampling by hash keeps the sample, and so the templates, nearly the same as a site grows."""
    return xxh3_64_intdigest(masked.encode())


def _learn(masked: list[str]) -> tuple[list[Template], int]:
    different = set(masked) - {""}
    size = min(MAX_SAMPLE, SAMPLE + len(different) // SAMPLE_GROWTH)
    sample = nsmallest(size, different, key=_place)
    if len(sample) > PILOT and (pattern := prose_pattern(sample[:PILOT])):
        return [[pattern]], _place(sample[PILOT - 1])
    return learn_patterns(sample), 0


def _spans_sections(pattern: TextPattern, sections: Sequence[Scope], titles: Titles) -> bool:
    """A unit's own template is worth reading only if it is not just that of one section."""
    rows = range(0, len(titles), len(titles) // ROWS_TRIED + 1)
    matched = [row for row, _, _ in titles.read(pattern, rows)[0]]
    inside = (bisect_left(matched, stop) - bisect_left(matched, first) for _, first, stop in sections)
    return not matched or max(inside) < len(matched)


def _read(titles: Titles, names: dict[TextPattern, bytes], aliases: bool) -> dict[TextPattern, bytes]:
    """Add to each pattern's names those that it finds in these titles."""
    found = {pattern: [np.frombuffer(own, np.uint64)] for pattern, own in names.items()}
    for rows in pieces(range(len(titles))):
        for pattern, own in found.items():
            own.append(name_hashes(titles.read(pattern, rows)[1], aliases))
    return {pattern: distinct(np.concatenate(own)).tobytes() for pattern, own in found.items()}
