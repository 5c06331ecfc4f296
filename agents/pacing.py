"""When new pages call for a cycle. One costs as much as the sites that they touch, however few they are."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from streamnem.agents.board import Board

TICK, HURRY = b"tick", b"hurry"  # What the ticks topic holds. A worker hurries when a user waits.
QUIET_SECONDS = 0.7  # Batches come more often than this for as long as pages do.
REST_FACTOR = 4  # While pages keep coming, cycles take at most a fifth of the time.


class Pacing:
    def __init__(self, interval: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._interval, self._clock = interval, clock
        self._positions: dict[int, int] = {}
        self._moved_at = self._ended_at = clock()
        self._took = 0.0
        self.hurried = False

    def is_due(self, board: Board) -> bool:
        now, positions = self._clock(), {n: standing.position for n, standing in board.standings.items()}
        if positions != self._positions:
            self._positions, self._moved_at = positions, now
        if all(position <= board.settled.positions.get(n, 0) for n, position in positions.items()):
            # After a long rest, the first pages of a burst should still wait for the others.
            self._ended_at = max(self._ended_at, now - self._interval / 2)
            self.hurried = False
            return False
        if self.hurried:
            return True
        if now - self._moved_at >= QUIET_SECONDS:
            return now - self._ended_at >= min(self._took, self._interval / 2)
        return now - self._ended_at >= max(self._interval, REST_FACTOR * self._took)

    @contextmanager
    def cycle(self) -> Iterator[None]:
        start, self.hurried = self._clock(), False
        yield
        self._ended_at = self._clock()
        self._took = self._ended_at - start
