"""Spreading pure functions over the machine's cores."""

import ctypes
import gc
import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.context import BaseContext
from typing import Any, Self, TypeVar
from weakref import WeakSet

from streamnem.errors import StreamnemError

T = TypeVar("T")

MAX_PROCESSES = 8  # One process feeds them all, and cannot keep more busy.
JOBS_AHEAD = 2  # For each process. More would only hold more input in memory.
RESULTS_HELD = 64  # Behind a slow job, to keep them in order.
IDLE_SECONDS = 1.0


def default_processes() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MAX_PROCESSES)


def prefer_speed_to_collection() -> None:
    """Mining makes millions of short-lived tuples and few cycles, so frequent collections only cost time."""
    gc.set_threshold(1_000_000)
    gc.freeze()


class Processes:
    """A `map` that runs in other processes, in order, and reads its jobs only a little ahead."""

    def __init__(self, count: int, context: BaseContext | None = None) -> None:
        self._ahead = count * JOBS_AHEAD
        self._pool = ProcessPoolExecutor(count, context, _prepare)
        self._jobs: WeakSet[Future[Any]] = WeakSet()
        # Start them now, so that none is forked with a database open.
        self._pool.submit(int).result()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object = None, *_: object) -> None:
        if failure:  # Nobody wants their results, and a signal may have ended one in the middle of writing.
            self._let_go()
            self.kill()
        self._pool.shutdown(cancel_futures=True)

    def __call__(self, function: Callable[[Any], T], jobs: Iterable[Any], /) -> Iterator[T]:
        try:
            for future in self._started(function, jobs):
                self._wait([future])
                yield future.result()
        except BrokenProcessPool as error:
            raise StreamnemError(
                "A mining process was killed, most likely for want of memory. Run the command again to go on."
            ) from error

    def kill(self) -> None:
        """End the processes at once. Their jobs fail."""
        for process in list(self._pool._processes.values()):
            process.kill()
        # The executor would wait for ever for the rest of a result that a process was killed in writing.
        if results := self._pool._result_queue:
            results._writer.close()  # type: ignore[attr-defined]

    def _let_go(self) -> None:
        """A signal can leave this thread holding a job's lock, for which the executor would wait for ever."""
        for lock in (future._condition for future in self._jobs):
            while lock._is_owned():  # type: ignore[attr-defined]
                lock.release()

    def _wait(self, futures: list[Future[T]]) -> None:
        while not wait(futures, timeout=1, return_when=FIRST_COMPLETED).done:
            if not all(process.is_alive() for process in list(self._pool._processes.values())):
                self.kill()

    def _started(self, function: Callable[[Any], T], jobs: Iterable[Any]) -> Iterator[Future[T]]:
        running: deque[Future[T]] = deque()
        try:
            for job in jobs:
                running.append(self._pool.submit(function, job))
                self._jobs.add(running[-1])
                while running and (running[0].done() or len(running) > RESULTS_HELD):
                    yield running.popleft()
                # Waiting for any job, not for the oldest, keeps the others busy while one has a large site.
                while len(unfinished := [future for future in running if not future.done()]) > self._ahead:
                    self._wait(unfinished)
        except StreamnemError:
            yield from running  # The jobs that were read before the failure still count.
            raise
        yield from running


def _prepare() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    prefer_speed_to_collection()
    threading.Thread(target=_follow_parent, daemon=True).start()


def _follow_parent() -> None:
    """Exit when the parent does, even if it was killed. Until then, give memory back whenever work pauses."""
    parent, was_busy = multiprocessing.parent_process(), False
    while parent and parent.is_alive():
        start = time.process_time()
        parent.join(IDLE_SECONDS)
        is_busy = time.process_time() - start > IDLE_SECONDS / 100
        if was_busy and not is_busy:
            _return_freed_memory()
        was_busy = is_busy
    os._exit(1)


def _return_freed_memory() -> None:
    """glibc keeps what the largest job freed, while the rescorer may need it. Other C libraries lack the call."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
