"""Text files as passages for the parser: a line each, or a paragraph each where lines are wrapped."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, groupby, islice, pairwise
from pathlib import Path
from typing import Literal

from streamnem.errors import StreamnemError
from streamnem.feeds.limits import LARGE_RECORD, MAX_RECORD_BYTES
from streamnem.feeds.streams import source_name
from streamnem.feeds.text import open_text
from streamnem.text.english import foreign_language

Layout = Literal["auto", "lines", "paragraphs"]

MAX_SENTENCE = 2000
# Lines that decide a file's layout, and the share of their breaks that must fall inside a sentence.
SAMPLE_LINES, WRAPPED_SHARE = 200, 0.25
# A file is refused when most of this many first passages, or of all its passages, are not English.
SAMPLE_PASSAGES = 200
_ENDS_SENTENCE = re.compile(r"[.!?:…][\"'”’)\]\s]*$")
_BETWEEN_SENTENCES = re.compile(r"(?<=[\w\"”)][a-z0-9\"”)]{2}[.!?])\s+(?=[\"“]?[A-Z])")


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
    name = source_name(path)
    judged = ((number, text, foreign_language(text[:MAX_SENTENCE])) for number, text in _blocks(path, layout))
    sample = list(islice(judged, SAMPLE_PASSAGES))
    require_english([language for _, _, language in sample], name)
    for number, block, language in chain(sample, judged):
        if language:
            skipped.add("not in English", f"{name}, line {number}")
            continue
        for passage in _pieces(block):
            if len(passage) > MAX_SENTENCE:
                skipped.add(
                    f"with a sentence longer than {MAX_SENTENCE:,} characters", f"{name}, line {number}"
                )
            else:
                yield passage


def require_english(languages: list[str | None], name: str) -> None:
    foreign = Counter(filter(None, languages))
    if 2 * foreign.total() > len(languages):
        raise StreamnemError(
            f"{name} is not in English (it looks like language '{foreign.most_common(1)[0][0]}'). "
            "Facts and relations work on English text only."
        )


def read_lines(path: str | Path) -> Iterator[tuple[int, str]]:
    """Yield numbered lines without their ends."""
    with open_text(path) as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_RECORD_BYTES + 1), ""), 1):
            if len(line) > MAX_RECORD_BYTES:
                raise StreamnemError(
                    f"{source_name(path)}, line {number}: {LARGE_RECORD}. Break it into lines."
                )
            if "\0" in line:
                raise StreamnemError(
                    f"{source_name(path)}, line {number}: this is not text. Save it as plain text."
                )
            yield number, line.removesuffix("\n")


def _blocks(path: str | Path, layout: Layout) -> Iterator[tuple[int, str]]:
    lines = read_lines(path)
    sample = list(islice(lines, SAMPLE_LINES))
    wrapped = (
        _is_wrapped([text.strip() for _, text in sample]) if layout == "auto" else layout == "paragraphs"
    )
    runs = groupby(chain(sample, lines), key=lambda line: bool(line[1].strip()))
    paragraphs = (run for has_text, run in runs if has_text)
    return map(_joined, paragraphs) if wrapped else chain.from_iterable(paragraphs)


def _joined(lines: Iterable[tuple[int, str]]) -> tuple[int, str]:
    numbers, texts = zip(*lines, strict=True)
    return numbers[0], " ".join(text.strip() for text in texts)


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
