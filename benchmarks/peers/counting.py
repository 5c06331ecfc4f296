"""What both peers do to a record, and how they are timed."""

import json
import os
import time
from urllib.parse import urlsplit

MAX_PATTERNS = 3


def url_patterns(url: str) -> list[str]:
    """Return the URL with one part left open, for each of its last parts."""
    address = urlsplit(url)
    parts = [part for part in (*address.path.split("/"), address.query) if part]
    slots = range(len(parts))[-MAX_PATTERNS:]
    return ["/".join([address.netloc, *parts[:slot], "*", *parts[slot + 1 :]]) for slot in slots]


class Stopwatch:
    """Prints the CPU time from the first record to the last, and exits. Starting up is not counted."""

    def __init__(self, records: int) -> None:
        self._records, self._seen, self._updates, self._start = records, 0, 0, 0.0

    def count(self, updates: int) -> None:
        self._start = self._start or time.process_time()
        self._seen += 1
        self._updates += updates
        if self._seen == self._records:
            print()  # Faust leaves its spinner on the line.
            print(
                json.dumps({"seconds": time.process_time() - self._start, "updates": self._updates}),
                flush=True,
            )
            os._exit(0)
