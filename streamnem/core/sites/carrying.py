"""Carrying readings over from a unit's last evidence. A reading depends only on its page and its text pattern."""

from itertools import count, repeat
from operator import eq

import numpy as np
from numpy.typing import NDArray

from streamnem.core.evidence import READING, Evidence, Readings, Sources
from streamnem.core.sites.listing import Rows, take
from streamnem.core.text_patterns import TextPattern

NOTHING = Evidence("", b"", [], False), Sources()


class Carried:
    """The last evidence, set against the URLs and titles that the unit has now."""

    def __init__(self, last: tuple[Evidence, Sources], now: Sources, aliases: bool) -> None:
        evidence, sources = last if last[0].aliases == aliases else NOTHING
        self.names = evidence.names
        self._candidates = {(c.url, c.text): c for c in evidence.candidates}
        self._rows_now = _rows_now(sources, now) if self._candidates else np.empty(0, np.intp)

    def split(self, url: str, text: TextPattern, rows: range) -> tuple[Readings, Rows]:
        """Return a candidate's readings that still hold in these rows, and the rows that it has not read."""
        if not (candidate := self._candidates.get((url, text))):
            return np.empty(0, READING), rows
        read = self._rows_now[candidate.first : candidate.first + candidate.pages]
        unread = np.ones(len(rows), np.bool_)
        unread[read[(rows.start <= read) & (read < rows.stop)] - rows.start] = False
        now = self._rows_now[candidate.readings["row"]]
        holds = (rows.start <= now) & (now < rows.stop)
        readings = candidate.readings.compress(holds)
        readings["row"] = now[holds]
        return readings, (np.flatnonzero(unread) + rows.start).tolist()


def _rows_now(then: Sources, now: Sources) -> NDArray[np.intp]:
    """Return the row that each page has now, or -1 if it has gone or changed."""
    row_of = dict(zip(now.urls.split(b"\n"), count()))
    rows = list(map(row_of.get, then.urls.split(b"\n"), repeat(-1)))
    titles = then.titles.split(b"\n"), take(now.titles.split(b"\n"), rows)
    is_same = np.fromiter(map(eq, *titles), np.bool_, len(rows))
    return np.where(is_same, np.array(rows, np.intp), -1)
