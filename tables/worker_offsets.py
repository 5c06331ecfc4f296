"""Which app a worker's state belongs to, and how far it has read the topics that have one partition."""

from typing import TYPE_CHECKING

from streamnem.errors import StreamnemError
from streamnem.tables.encoding import number

if TYPE_CHECKING:
    from streamnem.tables.state import State

APP = b"w/app"
OFFSETS = b"w/o/"  # + what is counted -> the next offset


def claim(state: "State", app: str, identity: str) -> None:
    """Tie an empty state to an app, and refuse any other than that app's: its offsets would skip pages."""
    stored = state.store.get(APP)
    if stored is None and not any(state.store.scan(b"")):
        state.store.write({APP: identity.encode()}, sync=True)
    elif stored != identity.encode():
        raise StreamnemError(
            f"{state.folder} holds other state than that of the app {app} on this broker. "
            "Give --state a new folder, and the worker will fill it from Kafka."
        )


class Offsets:
    def __init__(self, state: "State") -> None:
        self._store = state.store

    def __getitem__(self, name: str) -> int:
        return int.from_bytes(self._store.get(OFFSETS + name.encode()) or b"")

    def __setitem__(self, name: str, offset: int) -> None:
        self._store.write({OFFSETS + name.encode(): number(offset, 8)})
