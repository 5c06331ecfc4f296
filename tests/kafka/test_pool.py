import os
import signal
from multiprocessing.connection import Connection

import pytest

from streamnem.agents.session import Pool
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
