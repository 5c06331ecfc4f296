import os
import signal
import threading
import time
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection

import pytest

from streamnem.agents.session import Pool
from streamnem.drivers import processes
from streamnem.errors import StreamnemError


def die_while_answering(_):
    def send_the_start(connection, _):
        os.write(connection.fileno(), (10**6).to_bytes(4) + b"the start of a long result")
        os.kill(os.getpid(), signal.SIGKILL)

    Connection._send_bytes = send_the_start


def test_a_pool_starts_again_after_a_process_was_killed_in_the_middle_of_its_result():
    pool = Pool(2)
    try:
        with pytest.raises(StreamnemError, match="killed"):
            list(pool(die_while_answering, [None]))
        assert list(pool(abs, [-1, -2])) == [1, 2]
    finally:
        pool.kill()


def test_a_pool_closes_although_an_interrupt_left_a_job_locked(monkeypatch):
    def interrupted(futures, **_):
        futures[0]._condition.acquire()  # As when Ctrl-C comes just after `wait` has taken its locks.
        raise KeyboardInterrupt

    def run():
        with suppress(KeyboardInterrupt), processes.Processes(1, get_context("spawn")) as pool:
            list(pool(time.sleep, [60]))
        closed.set()

    closed = threading.Event()
    monkeypatch.setattr(processes, "wait", interrupted)
    threading.Thread(target=run, daemon=True).start()
    assert closed.wait(30)
