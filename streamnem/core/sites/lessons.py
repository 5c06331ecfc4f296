"""What a site miner learns of a unit: its templates, and the hashes of the names that they extract.

Those are a function of the pages alone. An earlier lesson only saves work: while titles are merely added,
the ones that it has sampled and read are not looked at again.
"""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import chain, compress
from operator import not_

import numpy as np
from msgspec import Struct, msgpack
from xxhash import xxh3_128_digest

from streamnem.core.hashes import distinct, name_hashes
from streamnem.core.runs import split_like
from streamnem.core.sites.prose import prose_templates
from streamnem.core.sites.samples import Sample, grown_sample, sample_of
from streamnem.core.sites.templates import MAX_SAMPLE, SAMPLE, SAMPLE_GROWTH, Template, learn_patterns
from streamnem.core.sites.url_patterns import Scope, Unit
from streamnem.core.text_patterns import TextPattern
from streamnem.core.titles import Titles, pieces

ROWS_TRIED = 300
SPARE = 1.1  # A sample is kept this much larger than it need be, so that it can grow with the titles.


class Lesson(Struct, frozen=True, array_like=True):
    """The `templates` of a unit's or a section's titles, and for each the sorted hashes of its `names`.

    `mark` identifies the titles, and `sampled` has the rows of their sample.
    """

    names: list[bytes] = []
    templates: list[Template] = []
    mark: bytes = b""
    sampled: list[int] = []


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
    if (mark := _mark(titles, sections)) == earlier.mark and not sections:
        return earlier
    if earlier.mark and earlier.mark != _mark(list(compress(titles, map(not_, is_new))), sections):
        earlier = Lesson()
    every = cache(partial(Titles.of, titles))
    templates, sampled, is_prose = _learn(titles, is_new, earlier, every)
    if sections and not is_prose:
        templates = _spanning(templates, sections, titles)
    broad = [template[0] for template in templates]
    names = {template[0]: own for template, own in zip(earlier.templates, earlier.names, strict=True)}
    if known := {pattern: names[pattern] for pattern in broad if pattern in names}:
        names = _read(Titles.of(list(compress(titles, is_new))), known, aliases)
    if unread := {pattern: b"" for pattern in broad if pattern not in known}:
        names |= _read(every(), unread, aliases)
    return Lesson([names[pattern] for pattern in broad], templates, mark, sampled)


def _mark(titles: list[str], sections: Sequence[Scope]) -> bytes:
    """The same titles have other templates once they have no sections."""
    return xxh3_128_digest(msgpack.encode(titles), seed=bool(sections))


def _learn(
    titles: list[str], is_new: list[bool], earlier: Lesson, every: Callable[[], Titles]
) -> tuple[list[Template], list[int], bool]:
    """Return the templates, the rows of the sample, and whether the titles are prose."""
    size = min(MAX_SAMPLE, SAMPLE + len(titles) // SAMPLE_GROWTH)
    if len(sample := grown_sample(titles, is_new, earlier.sampled)) < size:
        sample = sample_of(every().masked, range(len(titles)), int(SPARE * size))
    chosen = list(sample)[:size]
    prose = prose_templates(chosen)
    return prose or learn_patterns(chosen), _rows(sample, size), bool(prose)


def _rows(sample: Sample, size: int) -> list[int]:
    """A sample that is short of its size has every title, and any new one would belong in it."""
    return list(sample.values())[: int(SPARE * size)] if len(sample) >= size else []


def _spanning(templates: list[Template], sections: Sequence[Scope], titles: list[str]) -> list[Template]:
    """A unit's own template is worth reading only if it is not just that of one section."""
    step = len(titles) // ROWS_TRIED + 1
    tried = Titles.of(titles[::step])

    def spans(pattern: TextPattern) -> bool:
        rows = [step * place for place, _, _ in tried.read(pattern)[0]]
        inside = (bisect_left(rows, stop) - bisect_left(rows, first) for _, first, stop in sections)
        return not rows or max(inside) < len(rows)

    return [template for template in templates if spans(template[0])]


def _read(titles: Titles, names: dict[TextPattern, bytes], aliases: bool) -> dict[TextPattern, bytes]:
    """Add to each pattern's names those that it finds in these titles."""
    found = {pattern: [np.frombuffer(own, np.uint64)] for pattern, own in names.items()}
    for piece in map(Titles, pieces(titles.folded), pieces(titles.masked)):
        read = [piece.read(pattern)[1] for pattern in found]
        hashes = name_hashes(list(chain.from_iterable(read)), aliases)
        for own, part in zip(found.values(), split_like(hashes, read), strict=True):
            own.append(part)
    return {pattern: distinct(np.concatenate(own)).tobytes() for pattern, own in found.items()}
