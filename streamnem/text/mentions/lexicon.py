"""English and Chinese words: their stems, how common they are, and what they are about."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

import numpy as np
import rjieba
from msgspec import Struct
from numpy.typing import NDArray
from Stemmer import Stemmer

from streamnem.core.names import HAN

DATA = Path(__file__).with_name("data")
DIMENSIONS = 64
WORDS_CACHED = 200_000

# Frequencies are on the Zipf scale: log10 of a word's count in a billion words.
UNKNOWN_ZIPF = 1.5
LISTED_ZIPF = 3.2  # A word that is in a vocabulary, with no frequency.
NUMBER_ZIPF = 5.0
STOP_WORD_ZIPF = 6.3  # From here up a word says nothing about a text's subject.
CONTENT_WORD_ZIPF = 4.8  # From here down it counts in full.
CHANCE_SIMILARITY = 0.2  # Nineteen words in twenty have a lower cosine with a given topic.

Vector = NDArray[np.float32]

_ASCII_SPACES = bytes(code if chr(code).isalnum() else 32 for code in range(256))
CHINESE = re.compile(f"[{HAN}]")
_RUNS = re.compile(rf"([{HAN}]+)|([^\W_{HAN}]+)")


class Word(Struct, frozen=True, gc=False):
    """`zipf` is for lower case, `weight` is its worth as evidence, and `row` its vector (0 for none)."""

    stem: str
    zipf: float
    capital_zipf: float
    weight: float
    row: int


class Lexicon(Struct, frozen=True):
    rows: dict[str, int]
    zipf: list[float]
    capital_zipf: list[float]
    vectors: Vector


@cache
def lexicon() -> Lexicon:
    with np.load(DATA / "lexicon.npz", allow_pickle=False) as file:
        spellings = file["words"].tobytes().decode().split("\n")
        rows = {spelling: row for row, spelling in enumerate(spellings)}
        lower, capital = (file["zipf"].T / 10).tolist()
        return Lexicon(rows, lower, capital, unit(file["vectors"].astype(np.float32)))


def unit(vectors: Vector) -> Vector:
    scaled: Vector = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


def split(folded: str) -> list[str]:
    if folded.isascii():
        return folded.encode().translate(_ASCII_SPACES).decode().split()
    return [
        spelling
        for chinese, other in _RUNS.findall(folded)
        for spelling in (rjieba.cut(chinese, False) if chinese else [other])
    ]


class _Words(dict[str, Word]):
    """A cache that starts afresh when full, since `lru_cache` spends more on each hit."""

    def __missing__(self, spelling: str) -> Word:
        if len(self) >= WORDS_CACHED:
            self.clear()
        self[spelling] = found = _look_up(spelling)
        return found


word = _Words().__getitem__


def _look_up(spelling: str) -> Word:
    known = lexicon()
    stem = Stemmer("english", 0).stemWord(spelling)  # A stemmer must not be shared between threads.
    row = known.rows.get(spelling) or known.rows.get(stem, 0)
    lower, capital = known.zipf[row], known.capital_zipf[row]
    zipf = NUMBER_ZIPF if spelling.isdigit() else lower or UNKNOWN_ZIPF
    if not lower and not spelling.isascii() and rjieba.has_word(spelling):
        zipf = LISTED_ZIPF
    elif row:
        capital = capital or LISTED_ZIPF
    return Word(stem, zipf, capital, 0 if len(spelling.encode()) == 1 else _weight(zipf), row)


def _weight(zipf: float) -> float:
    return min(max((STOP_WORD_ZIPF - zipf) / (STOP_WORD_ZIPF - CONTENT_WORD_ZIPF), 0), 1)


def words(folded: str) -> list[Word]:
    return list(map(word, split(folded)))


def inner_words(spellings: list[str]) -> list[Word]:
    """Return the words inside Chinese compounds that the lexicon lacks, as 手机 is inside 新手机."""
    compounds = (each for each in spellings if len(each) > 2 and not word(each).row and CHINESE.match(each))
    return [word(part) for compound in compounds for part in rjieba.cut_for_search(compound, False)[:-1]]


def centre(weighted: Iterable[tuple[Word, float]]) -> Vector:
    """Return the direction in which the words point, or zeros."""
    pairs = list(weighted)
    weights = np.array([each.weight * share for each, share in pairs], np.float32)
    return unit(weights @ lexicon().vectors[[each.row for each, _ in pairs]])


class Topic(dict[int, float]):
    """Maps a word's row to how near the word is to a subject, from 0 to 1: "paperback" is near "novel"."""

    def __init__(self, *parts: Mapping[Word, float]) -> None:
        """Each part is a set of weighted words, and has an equal say."""
        self.direction = unit(sum((centre(part.items()) for part in parts), np.zeros(DIMENSIONS, np.float32)))

    def __missing__(self, row: int) -> float:
        known = lexicon()
        excess = max(float(known.vectors[row].dot(self.direction)) - CHANCE_SIMILARITY, 0)
        self[row] = nearness = _weight(known.zipf[row]) * excess / (1 - CHANCE_SIMILARITY)
        return nearness
