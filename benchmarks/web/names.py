"""Invented names."""

from collections.abc import Sequence
from itertools import accumulate
from random import Random

from benchmarks.web.language import Language

# Shares of the names of films, songs and other works.
EVERYDAY_SHARE = 0.03
SEQUEL_SHARE = 0.06

_SLUG = str.maketrans("éë-", "ee ", ".,:'?!()&")


def slug(name: str) -> str:
    """Return an English name as a URL spells it."""
    return "-".join(name.lower().translate(_SLUG).split())


class Namer:
    """Fills a language's forms with words, and remembers the names that it gave out."""

    def __init__(self, language: Language, rng: Random) -> None:
        self.language, self.rng = language, rng
        self._words = {**language.words, "everyday": language.everyday}
        self._forms = {
            key: (list(forms), list(accumulate(forms.values()))) for key, forms in language.forms.items()
        }
        self._taken = {slug(word) for word in language.everyday}

    def __getitem__(self, slot: str) -> str:
        """Return a word for a form's slot, as `str.format_map` asks."""
        if slot == "name":
            return "{name}"
        return self.coin(self.language.syllables) if slot == "coined" else self.pick(self._words[slot])

    def pick(self, words: Sequence[str]) -> str:
        # Thrice as fast as `Random.choice`, and called for every word.
        return words[int(self.rng.random() * len(words))]

    def coin(self, syllables: Sequence[str]) -> str:
        word = self.pick(syllables) + self.pick(syllables)
        return (word + self.pick(syllables) if self.rng.random() < 0.5 else word).capitalize()

    def phrase(self, key: str) -> str:
        forms, weights = self._forms[key]
        return self.rng.choices(forms, cum_weights=weights)[0].format_map(self)

    def claim(self, name: str) -> bool:
        """Reserve a name, and tell whether it was free."""
        before = len(self._taken)
        self._taken.add(slug(name))
        return len(self._taken) > before

    def fresh(self, key: str) -> str:
        """Return a name that nothing else has."""
        while not self.claim(name := self.phrase(key)):
            pass
        return name


class Stock:
    """The supply of distinct names for one class. `borrow` makes a share of them homonyms of other names."""

    def __init__(self, namer: Namer, forms: str, *, everyday: bool = True) -> None:
        self._namer, self._forms = namer, forms
        words = namer.language.everyday
        self._everyday = namer.rng.sample(words, len(words)) if everyday else []
        self._originals: list[str] = []
        self._homonyms: list[str] = []
        self._homonym_share = 0.0

    def borrow(self, names: Sequence[str], share: float) -> None:
        everyday = set(self._namer.language.everyday)
        self._homonyms = [name for name in names if name not in everyday]
        self._namer.rng.shuffle(self._homonyms)
        self._homonym_share = share

    def take(self, count: int) -> list[str]:
        return [self._next() for _ in range(count)]

    def _next(self) -> str:
        namer, chance = self._namer, self._namer.rng.random
        if self._homonyms and chance() < self._homonym_share:
            return self._homonyms.pop()
        if self._forms != "work":
            return namer.fresh(self._forms)
        if self._everyday and chance() < EVERYDAY_SHARE:
            return self._everyday.pop()
        if self._originals and chance() < SEQUEL_SHARE:
            sequel = namer.phrase("sequel").format(name=namer.pick(self._originals))
            if namer.claim(sequel):
                return sequel
        self._originals.append(namer.fresh("work"))
        return self._originals[-1]
