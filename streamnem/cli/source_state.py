"""A result in a state folder."""

import time
from collections.abc import Callable, Iterator

from streamnem.cli.progress import ProgressLine
from streamnem.cli.source import Answer, Asked
from streamnem.drivers.settling import settle, stored_activity
from streamnem.errors import StreamnemError
from streamnem.exports import export
from streamnem.queries.entities import Export, Selected
from streamnem.queries.feedback import Feedback, Recorded, edits_for
from streamnem.queries.overview import Status, status_of
from streamnem.tables.state import State, open_state

POLL_SECONDS = 0.25


class StateSource:
    """Reads the folder as it was when it was opened, even while a miner writes to it."""

    def __init__(self, folder: str) -> None:
        self._folder, self._writing = folder, False
        self._state = open_state(folder)

    def ask(self, query: Callable[[State, Asked], Answer], asked: Asked) -> Answer:
        return query(self._state, asked)

    def export(self, asked: Export) -> Iterator[bytes]:
        return export(Selected(self._state, asked).rows(), asked.format)

    def status(self, wait: float = 0) -> Status:
        if wait:
            self._state.refuse_if_a_workers()
        if wait and self._writing:
            with ProgressLine() as progress:
                settle(self._state, progress=progress)
        deadline = time.monotonic() + wait
        while not (activity := stored_activity(self._state)).settled and time.monotonic() < deadline:
            running = self._state.store.is_locked()
            time.sleep(POLL_SECONDS)
            self._reopen(write=False)
            if not running and not stored_activity(self._state).settled:
                raise StreamnemError(
                    f"{self._folder} has not settled, and no miner is running on it. "
                    f"Finish it with: streamnem mine --state {self._folder}"
                )
        return status_of(self._state, activity)

    def give(self, feedback: Feedback) -> Recorded:
        self._reopen(write=True)
        edits = edits_for(self._state, feedback)
        self._state.feedback.append(edits)
        return Recorded(edits)

    def close(self) -> None:
        self._state.__exit__()

    def _reopen(self, write: bool) -> None:
        earlier, self._state = self._state, open_state(self._folder, write=write)
        self._writing = write
        earlier.__exit__()
