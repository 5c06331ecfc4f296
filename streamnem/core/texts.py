"""Many short texts as stretches of one buffer, so that no step is taken in Python for each."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from streamnem.core.runs import Numbers, bounds_of, factorize, run_numbers, stable_order, starts_of_runs

WORD = 8  # Texts are read so many bytes at a time, so as many follow the last.
_NEWLINE = ord("\n")
_LEADING = np.array([(1 << 8 * size) - 1 for size in range(WORD + 1)], np.uint64)
_MIX = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio.


@dataclass(frozen=True)
class Texts:
    """Text i is the `sizes[i]` bytes of UTF-8 from `data[starts[i]]`. None holds a line break or a NUL."""

    data: NDArray[np.uint8]
    starts: Numbers
    sizes: Numbers

    @staticmethod
    def of_lines(*pieces: bytes | memoryview) -> "Texts":
        """Take texts that each end in a line break."""
        data = np.frombuffer(b"".join([*pieces, bytes(WORD)]), np.uint8)
        bounds = line_bounds(data)
        return Texts(data, bounds[:-1], np.diff(bounds) - 1)

    def __len__(self) -> int:
        return len(self.starts)

    def take(self, rows: Numbers) -> "Texts":
        return Texts(self.data, self.starts.take(rows), self.sizes.take(rows))

    def lines(self) -> memoryview:
        """Return the texts in order, each with a line break after it."""
        bounds = bounds_of(self.sizes + 1)
        data = np.full(bounds[-1], _NEWLINE, np.uint8)
        # NumPy copies only items of one width. Two that overlap cover any text of up to twice that width.
        for width in (1 << power for power in range(int(self.sizes.max(initial=0)).bit_length())):
            rows = np.flatnonzero((self.sizes >= width) & (self.sizes < 2 * width))
            source, target = _items(self.data, f"V{width}"), _items(data, f"V{width}")
            starts, places, rest = self.starts.take(rows), bounds.take(rows), self.sizes.take(rows) - width
            target[places] = source[starts]
            target[places + rest] = source[starts + rest]
        return data.data

    def strings(self) -> list[str]:
        data, spans = (
            self.data.data,
            zip(self.starts.tolist(), (self.starts + self.sizes).tolist(), strict=True),
        )
        return [str(data[start:stop], "utf-8") for start, stop in spans]

    def hashes(self) -> NDArray[np.uint64]:
        hashes = _mixed(self._words(0))
        rows, offset = np.flatnonzero(self.sizes > WORD), WORD
        while len(rows):
            longer = self.take(rows)
            hashes[rows] = _mixed(hashes.take(rows) ^ longer._words(offset))
            offset += WORD
            rows = rows.compress(longer.sizes > offset)
        return hashes

    def factorize(self) -> tuple[Numbers, Numbers]:
        """Number the distinct texts in sorted order. Return where each first stands, and every text's number."""
        before, tied, offset = np.zeros(len(self), np.intp), np.arange(len(self)), 0
        while len(tied):
            words = self.take(tied)._words(offset).byteswap()
            order = words.argsort()
            order = order.take(stable_order(before.take(tied.take(order))))
            tied, words = tied.take(order), words.take(order)
            ties = before.take(tied)
            old, new = starts_of_runs(ties), starts_of_runs(ties, words)
            before[tied] += np.flatnonzero(new).take(run_numbers(new)) - np.flatnonzero(old).take(
                run_numbers(old)
            )
            is_alone, has_ended = new & np.roll(new, -1), words & 0xFF == 0
            tied, offset = tied.compress(~(is_alone | has_ended)), offset + WORD
        return factorize(before)

    def _words(self, offset: int) -> NDArray[np.uint64]:
        """Return the word at an offset of each text, with zeros past its end."""
        words: NDArray[np.uint64] = _items(self.data, "<u8")[self.starts + offset]
        words &= _LEADING.take(self.sizes - offset, mode="clip")
        return words


def line_bounds(data: NDArray[np.uint8]) -> Numbers:
    """Return where each line starts, and last where they end."""
    return np.append(0, np.flatnonzero(data == _NEWLINE) + 1)


def to_lines(strings: Iterable[str]) -> bytes:
    return "\n".join([*strings, ""]).encode(errors="replace")


def _items(data: NDArray[np.uint8], kind: str) -> np.ndarray:
    """View a buffer as the items that start at each of its bytes."""
    return np.ndarray(len(data) - np.dtype(kind).itemsize + 1, kind, data, strides=1)


def _mixed(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    for _ in range(2):
        values *= _MIX
        values ^= values >> 32
    return values
