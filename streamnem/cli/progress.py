"""Progress on standard error: one line that is rewritten on a terminal, and now and then a line in a log."""

import sys
import time
from typing import Self

TERMINAL_SECONDS, LOG_SECONDS = 0.1, 5.0


class ProgressLine:
    def __init__(self) -> None:
        self._terminal = sys.stderr.isatty()
        self._stage, self._shown_at = "", 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._terminal:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    def __call__(self, stage: str, done: int, total: int) -> None:
        now = time.monotonic()
        if stage == self._stage and now - self._shown_at < (
            TERMINAL_SECONDS if self._terminal else LOG_SECONDS
        ):
            return
        amount = f" {done / total:.0%}" if total else f" {done:,}" if done else ""
        line = f"{stage}...{amount if self._terminal or stage == self._stage else ''}"
        print(f"\r\x1b[K{line}" if self._terminal else f"{line}\n", end="", file=sys.stderr, flush=True)
        self._stage, self._shown_at = stage, now
