"""Facts with their sentences, in a RocksDB of their own, so that adding to them does not stop the miner.

m/format                   the format version
m/sentences                how many sentences state a fact
s/<sentence id>            that sentence's facts
c/<concept>                in how many sentences the concept is an argument
i/<concept>\\0<sentence id>  one such sentence
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import msgpack
from xxhash import xxh3_128_digest

from streamnem.core.names import name_key
from streamnem.errors import StreamnemError
from streamnem.tables.store import Store
from streamnem.text.facts.records import Fact

FORMAT = b"1"
FOLDER = "facts"
_FORMAT_KEY, _SENTENCES_KEY = b"m/format", b"m/sentences"
_FACTS = msgpack.Decoder(list[Fact])


def concept_key(name: str) -> str:
    """Return what identifies a concept. Running text does not keep a name's article apart from its own."""
    return name_key(name).replace("’", "'").removeprefix("the ")


class FactTable:
    def __init__(self, store: Store) -> None:
        self._store = store

    def put(self, sentences: Iterable[list[Fact]]) -> None:
        """Replace each sentence's facts, so that reading a text twice adds nothing."""
        writes: dict[bytes, bytes | None] = {_FORMAT_KEY: FORMAT}
        changes: Counter[bytes] = Counter()
        for sentence_id, facts in {
            _sentence_id(facts[0].sentence): facts for facts in sentences if facts
        }.items():
            earlier = self._facts(sentence_id)
            before, now = _concepts(earlier), _concepts(facts)
            writes[b"s/" + sentence_id] = msgpack.encode(facts)
            changes[_SENTENCES_KEY] += not earlier
            for concept in before ^ now:
                writes[b"i/" + concept + b"\0" + sentence_id] = b"" if concept in now else None
                changes[b"c/" + concept] += 1 if concept in now else -1
        for key, change in changes.items():
            total = self._number(key) + change
            writes[key] = b"%d" % total if total else None
        self._store.write(writes, sync=True)

    @property
    def sentences(self) -> int:
        return self._number(_SENTENCES_KEY)

    def sentences_with(self, concept: str) -> int:
        return self._number(b"c/" + _encoded(concept))

    def facts_near(self, concept: str) -> Iterator[Fact]:
        """Yield all the facts of the sentences in which this concept is an argument."""
        prefix = b"i/" + _encoded(concept) + b"\0"
        for key, _ in self._store.scan(prefix):
            yield from self._facts(key[len(prefix) :])

    def concepts(self) -> Iterator[tuple[str, int]]:
        """Yield each concept's key and its number of sentences."""
        return ((key[2:].decode(), int(count)) for key, count in self._store.scan(b"c/"))

    def _facts(self, sentence_id: bytes) -> list[Fact]:
        stored = self._store.get(b"s/" + sentence_id)
        return _FACTS.decode(stored) if stored else []

    def _number(self, key: bytes) -> int:
        return int(self._store.get(key) or 0)


def has_facts(state: Path) -> bool:
    return (state / FOLDER / "CURRENT").is_file()


@contextmanager
def open_facts(state: Path, *, write: bool = False) -> Iterator[FactTable]:
    """A reader sees the facts as they were when it opened them. There can be one writer."""
    if write and has_facts(state):
        with open_facts(state):  # Opening to write changes files, so a later format is refused before that.
            pass
    with Store(state / FOLDER, write) as store:
        if (version := store.get(_FORMAT_KEY) or FORMAT) != FORMAT:
            raise StreamnemError(
                f"{state} holds facts of format {version.decode()}, and this streamnem reads "
                f"format {FORMAT.decode()}. Upgrade streamnem, or use another folder."
            )
        yield FactTable(store)


def _sentence_id(sentence: str) -> bytes:
    return xxh3_128_digest(" ".join(sentence.split()).encode())


def _concepts(facts: list[Fact]) -> set[bytes]:
    names = (name for fact in facts for name in (fact.subject_concept, fact.object_concept))
    return {_encoded(concept_key(name)) for name in names if name}


def _encoded(concept: str) -> bytes:
    return concept.replace("\0", "").encode(errors="replace")
