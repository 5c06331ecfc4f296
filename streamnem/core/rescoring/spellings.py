"""The names of one class as the pages spell them, gathered pattern by pattern."""

from collections import Counter, defaultdict

from streamnem.core.names import name_key
from streamnem.core.results import Example, Support

EXAMPLES_A_NAME, MAX_ALIASES = 3, 20


class Spellings:
    """Each name key has its `supports` and its row among the instances, which its aliases share.

    `first` has, for each row, the name as it was first extracted and the round of that.
    """

    def __init__(self) -> None:
        self.supports: dict[str, list[Support]] = {}
        self.rows: dict[str, int] = {}
        self.first: dict[int, tuple[str, int]] = {}
        self.rounds: dict[str, int] = {}
        self._counts: Counter[str] = Counter()
        self._keys: dict[str, str] = {}

    def add(self, pattern: str, number: int, examples: list[Example], rows: list[int]) -> None:
        """Note what a pattern of round `number` supplies. Patterns must come in the order of their rounds."""
        self.rounds[pattern] = number
        spelt = [example.title[example.start : example.end] for example in examples]
        self._counts.update(spelt)
        known = self._keys
        keys = [known.get(name) or known.setdefault(name, name_key(name)) for name in spelt]
        pages = Counter(keys)
        for key, name, example, row in zip(keys, spelt, examples, rows, strict=True):
            if count := pages.pop(key, 0):
                if supports := self.supports.get(key):
                    supports.append(
                        Support(pattern, count, example if len(supports) < EXAMPLES_A_NAME else None)
                    )
                else:
                    self.supports[key], self.rows[key] = [Support(pattern, count, example)], row
                    self.first.setdefault(row, (name, number))

    def commonest(self) -> dict[str, str]:
        """Return the commonest spelling of each key. Ties go to the first met."""
        return {self._keys[name]: name for name, _ in reversed(self._counts.most_common())}

    def aliases(self) -> dict[str, list[str]]:
        """Return the other keys of each key that has any."""
        shared = {row for row, count in Counter(self.rows.values()).items() if count > 1}
        groups: defaultdict[int, list[str]] = defaultdict(list)
        for key, row in self.rows.items():
            if row in shared:
                groups[row].append(key)
        return {
            key: [other for other in listed if other != key][:MAX_ALIASES]
            for keys in groups.values()
            for listed in [sorted(keys)[: MAX_ALIASES + 1]]
            for key in keys
        }
