"""Mining processes for a service, which runs for months and must answer queries meanwhile."""

import multiprocessing
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack
from functools import partial
from typing import Any, TypeVar

from streamnem.drivers.processes import Processes
from streamnem.errors import StreamnemError

T = TypeVar("T")

NICENESS = 5  # Queries come first, and on a busy machine a rescoring still gets its turn.


class Stopped(Exception):
    """The work was cut short. It is left so that the next start finishes it."""


class Background:
    """A `Mapper` whose processes give way to others, start when needed, and restart if one is killed."""

    def __init__(self, count: int) -> None:
        self._count, self._stopped = count, False
        self._stack = ExitStack()
        self._processes: Processes | None = None

    def __call__(self, function: Callable[[Any], T], jobs: Iterable[Any], /) -> Iterator[T]:
        try:
            if not self._processes:
                # A fork would copy the threads' locks and the open database.
                self._processes = self._stack.enter_context(
                    Processes(self._count, multiprocessing.get_context("spawn"))
                )
            if self._stopped:
                raise Stopped
            yield from self._processes(partial(_giving_way, function), jobs)
        except StreamnemError as error:
            if isinstance(error.__cause__, BrokenProcessPool):
                self.close()
                raise StreamnemError(
                    "A mining process was killed, most likely for want of memory."
                ) from error
            raise

    def stop(self) -> None:
        """Make the call that is running in another thread fail now, and all later ones."""
        self._stopped = True
        for child in multiprocessing.active_children():
            child.terminate()

    def close(self) -> None:
        self._processes = None
        self._stack.close()


def _giving_way(function: Callable[[Any], T], job: object) -> T:
    os.nice(max(NICENESS - os.nice(0), 0))
    return function(job)
