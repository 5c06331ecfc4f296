"""The log of seeds and feedback."""

from collections.abc import Iterable

from streamnem.core.feedback import Edit, Guidance, guidance_from
from streamnem.tables.encoding import number, pack, unpack
from streamnem.tables.store import Store

LOG = b"f/"  # + position -> Edit


class FeedbackTable:
    def __init__(self, store: Store) -> None:
        self._store = store

    def log(self) -> list[Edit]:
        return [unpack(value, Edit) for _, value in self._store.scan(LOG)]

    def guidance(self) -> Guidance:
        return guidance_from(self.log())

    def append(self, edits: Iterable[Edit]) -> None:
        """Add the edits that the log does not hold yet, so that delivering one twice is harmless."""
        ids = {edit.id for edit in self.log()}
        new = {edit.id: edit for edit in edits if edit.id not in ids}
        writes = {LOG + number(at, 8): pack(edit) for at, edit in enumerate(new.values(), len(ids))}
        self._store.write(writes, sync=True)
