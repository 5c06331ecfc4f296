"""Results, as numbered generations: any number of parts, and then the manifest that closes them."""

from collections.abc import Iterable, Mapping
from itertools import islice

from msgspec import Struct, msgpack, structs

from streamnem.tables.parts import Manifest, Part
from streamnem.tables.results import Results
from streamnem.tables.store import Store, Writes

PARTS = b"g/"  # + generation id + "/" + part name -> the part
CURRENT = b"m/generation"
HISTORY = b"m/history"
HISTORY_KEPT = 500
PARTS_A_WRITE = 16  # No other thread runs during a write.


class Point(Struct, frozen=True):
    """How many names each class had at a time."""

    at: float
    names: dict[str, int]


class GenerationTable:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._current: Results | None = None

    def current(self) -> Results:
        """Return the latest closed generation. It stays as it is, and readable, whatever is closed later."""
        if self._current is None:
            self._current = self._open()
        return self._current

    def history(self) -> list[Point]:
        stored = self._store.get(HISTORY)
        return msgpack.decode(stored, type=list[Point]) if stored else []

    def put(self, generation: str, parts: Iterable[Part]) -> None:
        """Store parts of the generation with this id. Readers do not see them until it is closed."""
        prefix, remaining = _prefix(generation), iter(parts)
        while some := {prefix + name: value for name, value in islice(remaining, PARTS_A_WRITE)}:
            self._store.write(some)

    def close(self, manifest: Manifest, also: Writes | None = None) -> bool:
        """Show this generation, and delete the last, unless it is older or lacks parts. Tell which it was."""
        last = self.current().manifest
        if manifest.id == last.id:
            return False
        prefix = _prefix(manifest.id)
        if manifest.number <= last.number or sum(1 for _ in self._store.scan(prefix)) != manifest.parts:
            self._store.write({}, clear=[prefix])
            return False
        history = [*self.history(), Point(manifest.at, {c.label: c.names for c in manifest.classes})]
        writes = {CURRENT: msgpack.encode(manifest), HISTORY: msgpack.encode(history[-HISTORY_KEPT:])}
        self._store.write({**writes, **(also or {})}, clear=[_prefix(last.id)], sync=True)
        self._current = self._open()
        return True

    def extend(self, covers: Mapping[int, int], also: Writes) -> None:
        """Note that the current generation holds for more pages."""
        manifest = self.current().manifest
        self._store.write({CURRENT: msgpack.encode(structs.replace(manifest, covers=dict(covers))), **also})
        manifest.covers = dict(covers)

    def discard_open(self) -> None:
        """Delete the parts of generations that were never closed."""
        keep = _prefix(self.current().manifest.id)
        start = b""
        while found := next(self._store.scan(PARTS, start), None):
            prefix = found[0][: found[0].index(b"/", len(PARTS)) + 1]
            if prefix != keep:
                self._store.write({}, clear=[prefix])
            start = prefix.removeprefix(PARTS) + b"\xff"

    def _open(self) -> Results:
        moment = self._store.snapshot()
        stored = moment.get(CURRENT)
        manifest = msgpack.decode(stored, type=Manifest) if stored else Manifest(id="", at=0)
        return Results(moment, _prefix(manifest.id), manifest)


def _prefix(generation: str) -> bytes:
    return PARTS + generation.encode() + b"/"
