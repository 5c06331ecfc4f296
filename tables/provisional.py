"""Names that live matching found and no generation has covered yet."""

from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct, msgpack

from streamnem.core.names import name_key
from streamnem.core.results import Entity
from streamnem.tables.results import Results
from streamnem.tables.store import Store

NAMES = b"v/"  # + name key + NUL + class -> Provisional


class Provisional(Struct, frozen=True, array_like=True):
    """An entity, and where its page stands in the input: at `position` of the stream `partition`."""

    entity: Entity
    partition: int
    position: int


class ProvisionalTable:
    def __init__(self, store: Store) -> None:
        self._store = store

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

    def keys(self, start: str = "", label: str = "") -> Iterator[tuple[str, str]]:
        """Yield the name key and the class of each, in order, from this key and class."""
        for key, _ in self._store.scan(NAMES, f"{start}\0{label}".encode(errors="replace")):
            name, own = key[len(NAMES) :].decode().split("\0", 1)
            yield name, own

    def add(self, found: Iterable[Provisional]) -> None:
        self._store.write(
            {_prefix(p.entity.name) + p.entity.label.encode(): msgpack.encode(p) for p in found}
        )

    def clear(self, covers: Mapping[int, int]) -> list[Entity]:
        """Remove and return those that lie before the position which a generation has reached."""
        done = {key: p.entity for key, p in self._scan(NAMES) if p.position < covers.get(p.partition, 0)}
        self._store.write(dict.fromkeys(done))
        return list(done.values())

    def _scan(self, prefix: bytes) -> Iterator[tuple[bytes, Provisional]]:
        return ((key, msgpack.decode(value, type=Provisional)) for key, value in self._store.scan(prefix))


def _prefix(name: str) -> bytes:
    return NAMES + name_key(name).encode(errors="replace") + b"\0"
