"""Sorting and grouping arrays of whole numbers, none of them negative.

NumPy sorts values several times as fast as it finds their order, so each value carries its place along.
"""

from collections.abc import Iterable, Sequence, Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


def sorted_pairs(major: Numbers, minor: Numbers) -> tuple[Numbers, Numbers]:
    """Sort pairs of numbers under 2³¹."""
    pairs = np.left_shift(major, 32, dtype=np.int64)
    pairs |= minor
    pairs.sort()
    minor = pairs.astype(np.int32)
    pairs >>= 32
    return pairs, minor


def stable_order(*columns: Numbers) -> Numbers:
    """Return the order by the first column, then by the next, and so on. Each has numbers under 2³¹."""
    order: Numbers = np.arange(len(columns[0]), dtype=np.int32)
    places = order
    for column in reversed(columns):
        order = order.take(sorted_pairs(column.take(order), places)[1])
    return order


def factorize(values: Numbers) -> tuple[Numbers, Numbers]:
    """Number the distinct values in rising order. Return where each first stands, and every value's number."""
    bits = len(values).bit_length()
    dropped = max(int(values.max(initial=0)).bit_length() + bits - 63, 0)
    order = (values >> dropped).astype(np.int64, copy=False)
    order <<= bits
    order |= np.arange(len(values), dtype=np.int32)
    order.sort()
    order &= (1 << bits) - 1
    ordered = values.take(order)
    if dropped and (ordered[1:] < ordered[:-1]).any():  # A few hashes differ only in the bits dropped.
        order = order.take(ordered.argsort(kind="stable"))
        ordered.sort(kind="stable")
    starts, numbers = starts_of_runs(ordered), np.empty(len(values), np.int32)
    numbers[order] = run_numbers(starts)
    return order.compress(starts), numbers


def starts_of_runs(*columns: Numbers) -> Mask:
    """Mark each row that differs from the one before it."""
    starts = np.zeros(len(columns[0]), np.bool_)
    starts[:1] = True
    for column in columns:
        starts[1:] |= column[1:] != column[:-1]
    return starts


def run_numbers(starts: Mask) -> Numbers:
    """Return the number of each row's run."""
    numbers = starts.cumsum(dtype=np.int32)
    numbers -= 1
    return numbers


def bounds_of(sizes: Numbers) -> Numbers:
    """Return where runs of these sizes start, and last where they end."""
    bounds = np.zeros(len(sizes) + 1, np.intp)
    np.cumsum(sizes, out=bounds[1:])
    return bounds


def spread(starts: Numbers, sizes: Numbers) -> tuple[Numbers, Numbers]:
    """Join the ranges of these starts and sizes. Return each number's range, and the numbers."""
    ranges = np.repeat(np.arange(len(sizes)), sizes)
    numbers = (starts - bounds_of(sizes)[:-1]).take(ranges)
    numbers += np.arange(len(ranges))
    return ranges, numbers


def joined(arrays: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """Concatenate any number of arrays, or none."""
    return np.concatenate(arrays) if arrays else np.empty(0, np.int32)


def split_like(values: NDArray[Any], arrays: Iterable[Sized]) -> list[NDArray[Any]]:
    """Cut `values` into pieces as long as these arrays."""
    stop = 0
    return [values[stop : (stop := stop + len(array))] for array in arrays]


def marked(numbers: Numbers, wanted: Numbers) -> Mask:
    """`np.isin` for sorted, distinct `numbers`. It is quick if few are wanted."""
    marks = np.zeros(len(numbers), np.bool_)
    if len(numbers) and len(wanted):
        places = numbers.searchsorted(wanted)
        marks[places.compress(numbers.take(places, mode="clip") == wanted)] = True
    return marks


def present(numbers: Numbers, size: int) -> Mask:
    """Mark which of the numbers under `size` are among these."""
    marks = np.zeros(size, np.bool_)
    marks[numbers] = True
    return marks


def count_shared(one: Numbers, other: Numbers) -> int:
    """Count the numbers that are in both of two sorted, distinct arrays."""
    return int(np.count_nonzero(marked(one, other) if len(other) < len(one) else marked(other, one)))
