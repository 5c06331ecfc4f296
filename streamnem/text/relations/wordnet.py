"""WordNet 3.0's nouns and verbs, read from its database files.

NLTK's reader needs files that Debian does not ship, and takes seconds to start.
"""

import os
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from streamnem.errors import StreamnemError

Part = Literal["noun", "verb"]
_FOLDERS = (Path(sys.prefix, "share/wordnet"), Path("/usr/share/wordnet"))
_HYPERNYM = ("@", "@i")


@dataclass(frozen=True, slots=True, eq=False)
class Synset:
    """`name` is a sense key, because offsets differ between builds of WordNet."""

    name: str
    keys: tuple[str, ...]
    field: str  # The lexicographer's file: artifacts, acts, people and so on.
    pointers: tuple[tuple[str, int], ...]
    gloss: str


class Lexicon:
    """One part of speech."""

    def __init__(self, folder: Path, part: Part) -> None:
        self._type = 1 if part == "noun" else 2
        self._data = (folder / f"data.{part}").read_bytes()
        lines = (folder / f"index.{part}").read_text(encoding="latin-1").splitlines()
        self._index = dict(line.split(" ", 1) for line in lines if line[:1].strip())
        self._synset = cache(self._read)

    def senses(self, lemma: str) -> list[Synset]:
        """The meanings of a word or phrase, the commonest first."""
        fields = self._index.get(lemma.lower().replace(" ", "_"), "").split()
        return [self._synset(int(offset)) for offset in fields[-int(fields[1]) :]] if fields else []

    def sense(self, key: str) -> Synset | None:
        """The meaning with a sense key such as `oar%1:06:00::`."""
        return next((s for s in self.senses(key.partition("%")[0]) if key.lower() in s.keys), None)

    def classes(self, synset: Synset) -> list[Synset]:
        """The chain of first hypernyms, from the top down to the synset itself."""
        chain = [synset]
        while (above := self.linked(chain[-1], *_HYPERNYM)) and above[0] not in chain:
            chain.append(above[0])
        return chain[::-1]

    def ancestors(self, synset: Synset) -> list[Synset]:
        """The synset and every class above it. A person is both an organism and a causal agent."""
        found = [synset]
        for below in found:
            found += [above for above in self.linked(below, *_HYPERNYM) if above not in found]
        return found

    def linked(self, synset: Synset, *symbols: str) -> list[Synset]:
        return [self._synset(offset) for symbol, offset in synset.pointers if symbol in symbols]

    def _read(self, offset: int) -> Synset:
        record, _, gloss = (
            self._data[offset : self._data.index(b"\n", offset)].decode("latin-1").partition("|")
        )
        _, field, _, count, *rest = record.split()
        size = 2 * int(count, 16)
        keys = tuple(
            f"{word.lower()}%{self._type}:{field}:{int(number, 16):02}::"
            for word, number in zip(rest[:size:2], rest[1:size:2], strict=True)
        )
        links = rest[size + 1 : size + 1 + 4 * int(rest[size])]
        pointers = tuple(zip(links[::4], map(int, links[1::4]), strict=True))
        return Synset(keys[0], keys, field, pointers, gloss.partition('"')[0].strip(" ;"))


@cache
def lexicon(part: Part) -> Lexicon:
    chosen = os.environ.get("WNSEARCHDIR")
    for folder in [Path(chosen)] if chosen else _FOLDERS:
        if (folder / f"data.{part}").is_file():
            return Lexicon(folder, part)
    raise StreamnemError(
        f"WordNet 3.0 is not in {folder}. Install it (Debian and Ubuntu: apt-get install wordnet-base), "
        "or set WNSEARCHDIR to the folder that holds data.noun."
    )
