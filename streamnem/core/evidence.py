"""Evidence: what a site miner tells the rescorer of one unit, a URL pattern of a site.

Arrays travel as bytes. A row is a page's place in its unit.
"""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from streamnem.core.hashes import Hashes
from streamnem.core.text_patterns import TextPattern

READING = np.dtype([("row", "<u4"), ("name", "<u4"), ("start", "<u2"), ("end", "<u2"), ("in_url", "?")])
Readings = NDArray[np.void]


class Candidate(Struct, frozen=True, array_like=True):
    """A URL pattern and a text pattern, and what they extract together.

    The URL pattern has so many `pages`, from the row `first` on. `found` has a reading for each that matches:
    its row, its name's place in the unit's names, where the name lies in the folded title, and whether the
    URL spells it too. `broad` is the place of the candidate whose narrower form this is, or its own.
    `generated_by` lists the watched names that a window was cut around.
    """

    url: str
    url_regex: str
    first: int
    pages: int
    text: TextPattern
    broad: int
    found: bytes
    generated_by: list[int] = []

    @property
    def readings(self) -> Readings:
        return np.frombuffer(self.found, READING)


class Sources(Struct, frozen=True, array_like=True):
    """A unit's URLs and titles, one a line, from which a generation takes spellings and examples.

    A title that is boilerplate is empty.
    """

    urls: bytes = b""
    titles: bytes = b""


class Evidence(Struct, frozen=True, array_like=True):
    """`hashes` is the sorted array of the unit's names, which `aliases` share if that is set.

    `spellings` has the names themselves when contexts are windows, since those are watched as text.
    """

    site: str
    hashes: bytes
    candidates: list[Candidate]
    aliases: bool
    spellings: list[str] = []

    @property
    def names(self) -> Hashes:
        return np.frombuffer(self.hashes, np.uint64)
