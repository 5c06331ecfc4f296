"""Text files as passages for the parser: a line each, or a paragraph each where lines are wrapped."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, dropwhile, groupby, islice, pairwise
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from streamnem.errors import StreamnemError
from streamnem.feeds.streams import source_name
from streamnem.text.english import foreign_language
from streamnem.text.lines import Line, read_lines

Layout = Literal["auto", "lines", "paragraphs"]

MAX_SENTENCE = 2000
# Lines that decide a file's layout, and the share of their breaks that must fall inside a sentence.
SAMPLE_LINES, WRAPPED_SHARE = 200, 0.25
# A file is refused when most of this many first passages, or of all its passages, are not English.
SAMPLE_PASSAGES = 200
_ENDS_SENTENCE = re.compile(r"[.!?:…][\"'”’)\]\s]*$")
_BETWEEN_SENTENCES = re.compile(r"(?<=[\w\"”)][a-z0-9\"”)]{2}[.!?])\s+(?=[\"“]?[A-Z])")


class _Document(Struct, frozen=True):
    text: str


@dataclass
class Skipped:
    """The passages that were left out, by reason."""

    counts: Counter[str] = field(default_factory=Counter)
    first: dict[str, str] = field(default_factory=dict)

    def add(self, reason: str, where: str) -> None:
        self.counts[reason] += 1
        self.first.setdefault(reason, where)

    def report(self) -> list[str]:
        return [
            f"Skipped {count:,} {reason}, first at {self.first[reason]}."
            for reason, count in self.counts.items()
        ]


def read_passages(path: str | Path, layout: Layout, skipped: Skipped) -> Iterator[str]:
    """Yield the English passages of a file or `-`, none longer than `MAX_SENTENCE`."""
    judged = ((block, foreign_language(block.text[:MAX_SENTENCE])) for block in _file_blocks(path, layout))
    sample = list(islice(judged, SAMPLE_PASSAGES))
    require_english([language for _, language in sample], source_name(path))
    for block, language in chain(sample, judged):
        if language:
            skipped.add("not in English", block.where)
            continue
        for passage in _pieces(block.text):
            if len(passage) > MAX_SENTENCE:
                skipped.add(f"with a sentence longer than {MAX_SENTENCE:,} characters", block.where)
            else:
                yield passage


def require_english(languages: list[str | None], name: str) -> None:
    foreign = Counter(filter(None, languages))
    if 2 * foreign.total() > len(languages):
        raise StreamnemError(
            f"{name} is not in English (it looks like language '{foreign.most_common(1)[0][0]}'). "
            "Facts and relations work on English text only."
        )


def _file_blocks(path: str | Path, layout: Layout) -> Iterator[Line]:
    """A file is one document, or JSON lines with a document in each `text`."""
    lines = dropwhile(lambda line: not _has_text(line), read_lines(path))
    first = list(islice(lines, 1))
    if first and first[0].opens_json():
        for line in filter(_has_text, chain(first, lines)):
            texts = line.decode(_Document).text.splitlines()
            yield from _blocks((replace(line, text=text) for text in texts), layout)
    else:
        yield from _blocks(chain(first, lines), layout)


def _blocks(lines: Iterator[Line], layout: Layout) -> Iterator[Line]:
    sample = list(islice(lines, SAMPLE_LINES))
    wrapped = (
        _is_wrapped([line.text.strip() for line in sample]) if layout == "auto" else layout == "paragraphs"
    )
    paragraphs = (run for has_text, run in groupby(chain(sample, lines), _has_text) if has_text)
    return map(_joined, paragraphs) if wrapped else chain.from_iterable(paragraphs)


def _has_text(line: Line) -> bool:
    return bool(line.text.strip())


def _joined(paragraph: Iterable[Line]) -> Line:
    lines = list(paragraph)
    return replace(lines[0], text=" ".join(line.text.strip() for line in lines))


def _is_wrapped(lines: list[str]) -> bool:
    breaks = [(before, after) for before, after in pairwise(lines) if before and after]
    inside = sum(after[0].islower() and not _ENDS_SENTENCE.search(before[-10:]) for before, after in breaks)
    # A list of sentences typed without capitals and full stops is not wrapped.
    return inside > WRAPPED_SHARE * len(breaks) and any(_ENDS_SENTENCE.search(line[-10:]) for line in lines)


def _pieces(block: str) -> Iterator[str]:
    """Cut a long block at plain sentence ends. The parser finds the others."""
    start = end = 0
    cuts = (match.end() for match in _BETWEEN_SENTENCES.finditer(block)) if len(block) > MAX_SENTENCE else ()
    for cut in chain(cuts, [len(block)]):
        if cut - start > MAX_SENTENCE and end > start:
            yield block[start:end].rstrip()
            start = end
        end = cut
    yield block[start:]
