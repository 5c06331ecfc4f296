"""When new pages call for a cycle. One costs as much as the sites that they touch, however few they are."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from streamnem.agents.board import Board
from streamnem.tables.worker_sites import Progress

TICK, HURRY = b"tick", b"hurry"  # What the ticks topic holds. A worker hurries when a user waits.
QUIET_SECONDS = 0.7  # Batches come more often than this for as long as pages do.
# A crawler that sends in bursts should not set off a cycle after each. So a pause counts once it is as long
# as mining the new pages would take.
SECONDS_A_PAGE = 10e-6
REST_FACTOR = 4  # While pages keep coming, cycles take at most a fifth of the time.
BACKLOG_PAGES = 20_000
BACKLOG_FACTOR = 6  # Behind a backlog, a result would be out of date at once. So many intervals pass first.


def is_backlog(progress: Iterable[Progress]) -> bool:
    return sum(own.waiting for own in progress) > BACKLOG_PAGES


class Pacing:
    def __init__(self, interval: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._interval, self._clock = interval, clock
        self._positions: dict[int, int] = {}
        self._moved_at = self._ended_at = self._covered_at = clock()
        self._took = 0.0
        self._received = self._taken = 0
        self.hurried = False

    def is_due(self, board: Board) -> bool:
        now, positions = self._clock(), {n: standing.position for n, standing in board.standings.items()}
        if positions != self._positions:
            self._positions, self._moved_at = positions, now
            self._received = max(
                sum(p.received for p in s.progress.values()) for s in board.standings.values()
            )
        if all(position <= board.settled.positions.get(n, 0) for n, position in positions.items()):
            self._covered_at, self._taken, self.hurried = now, self._received, False
            return False
        if self.hurried:
            return True
        waited, rested = now - self._covered_at, now - self._ended_at
        if any(is_backlog(standing.progress.values()) for standing in board.standings.values()):
            return waited >= BACKLOG_FACTOR * self._interval and rested >= REST_FACTOR * self._took
        expected = min((self._received - self._taken) * SECONDS_A_PAGE, self._interval / 2)
        if now - self._moved_at >= max(QUIET_SECONDS, expected):
            return rested >= min(self._took, self._interval / 2)
        return waited >= self._interval and rested >= REST_FACTOR * self._took

    @contextmanager
    def cycle(self) -> Iterator[None]:
        start, self._taken, self.hurried = self._clock(), self._received, False
        yield
        self._ended_at = self._covered_at = self._clock()
        self._took = self._ended_at - start
