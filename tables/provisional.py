"""Names that live matching found and no generation has covered yet."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from threading import Lock

from msgspec import Struct, msgpack

from streamnem.core.names import name_key
from streamnem.core.results import Entity
from streamnem.tables.results import Results
from streamnem.tables.store import Store

NAMES = b"v/"  # + name key + NUL + class -> Provisional
DELETES_A_WRITE = 1000  # No other thread runs during a write.


class Provisional(Struct, frozen=True, array_like=True):
    """An entity, and where its page stands in the input: at `position` of the stream `partition`."""

    entity: Entity
    partition: int
    position: int


class ProvisionalTable:
    def __init__(self, store: Store) -> None:
        self._store, self._lock = store, Lock()
        self._keys: list[str] | None = None

    def __iter__(self) -> Iterator[Entity]:
        return (found.entity for _, found in self._scan(NAMES))

    def lookup(self, name: str) -> list[Entity]:
        return [found.entity for _, found in self._scan(_prefix(name))]

    def get(self, name: str, label: str) -> Entity | None:
        """Unlike a scan, this does not step over the names that were cleared lately."""
        stored = self._store.get(_prefix(name) + label.encode())
        return msgpack.decode(stored, type=Provisional).entity if stored else None

    def unknown(self, entities: Iterable[Entity], results: Results) -> list[Entity]:
        """Return those of `entities` that their class has neither in `results` nor here."""
        return [
            entity
            for entity in entities
            if not (own := results.classes.get(entity.label)) or own.rank_of(name_key(entity.name)) is None
            if not self.get(entity.name, entity.label)
        ]

    def listed(self) -> Sequence[str]:
        """Return each one's name key, NUL and class, in no order.

        They are kept in memory, because a scan would step over all the names that were cleared lately.
        """
        if self._keys is None:
            with self._lock:
                self._keys = [_text(key) for key, _ in self._store.scan(NAMES)]
        return self._keys

    def add(self, found: Iterable[Provisional]) -> None:
        writes = {_prefix(p.entity.name) + p.entity.label.encode(): msgpack.encode(p) for p in found}
        with self._lock:
            self._store.write(writes)
            if self._keys is not None:
                self._keys += map(_text, writes)

    def clear(self, covers: Mapping[int, int]) -> list[Entity]:
        """Remove and return those that lie before the position which a generation has reached."""
        with self._lock:
            done, kept = {}, []
            for key, found in self._scan(NAMES):
                if found.position < covers.get(found.partition, 0):
                    done[key] = found.entity
                else:
                    kept.append(_text(key))
            keys = list(done)
            for at in range(0, len(keys), DELETES_A_WRITE):
                self._store.write(dict.fromkeys(keys[at : at + DELETES_A_WRITE]))
            self._keys = kept
        return list(done.values())

    def _scan(self, prefix: bytes) -> Iterator[tuple[bytes, Provisional]]:
        return ((key, msgpack.decode(value, type=Provisional)) for key, value in self._store.scan(prefix))


def _prefix(name: str) -> bytes:
    return NAMES + name_key(name).encode(errors="replace") + b"\0"


def _text(key: bytes) -> str:
    return key[len(NAMES) :].decode()
