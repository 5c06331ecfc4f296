"""The parts of many addresses at once. One call on their joined text is far quicker than a call for each."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import compress, count, repeat

import numpy as np

from streamnem.core.sites.listing import Rows, take

MAX_DEPTH = 12  # The last part of a deeper path holds the rest of it.

_ONE_MARK_A_DIGIT = bytes.maketrans(b"0123456789", b"#" * 10)


def paths_of(addresses: list[str]) -> list[str]:
    """Return the addresses without their queries."""
    return [address.partition("?")[0] for address in addresses] if "?" in "".join(addresses) else addresses


def by_depth(paths: list[str]) -> Iterator[tuple[Rows, list[list[str]]]]:
    """Yield the rows of each depth, and a column for their hosts and for each of their segments."""
    depths = list(map(str.count, paths, repeat("/")))
    if is_deep := max(depths, default=0) > MAX_DEPTH:
        depths = [min(depth, MAX_DEPTH) for depth in depths]
    for depth in (present := sorted(set(depths))):
        rows = list(compress(count(), map(depth.__eq__, depths))) if present[1:] else range(len(paths))
        own = take(paths, rows)
        parts = (
            [part for path in own for part in path.split("/", depth)] if is_deep else "/".join(own).split("/")
        )
        yield rows, [parts[at :: depth + 1] for at in range(depth + 1)]


def forms_of(values: list[str]) -> list[str]:
    """Write `#` for each run of digits."""
    text = np.frombuffer(bytearray("\n".join(values).encode().translate(_ONE_MARK_A_DIGIT)), np.uint8)
    digits = text == ord("#")
    text[1:] *= ~(digits[1:] & digits[:-1])
    return text.tobytes().translate(None, b"\0").decode().split("\n")


def frequent(values: list[str], frequency: int) -> dict[str, int]:
    """Count the values that come `frequency` times or more, and that could stand in a pattern."""
    is_uniform = values[0] == values[-1] and values.count(values[0]) == len(values)
    counts = {values[0]: len(values)} if is_uniform else Counter(values)
    if len(values) - len(counts) + 1 < frequency:
        return {}
    return {value: n for value, n in counts.items() if n >= frequency and value and "*" not in value}


def branches(rows: Rows, values: list[str], named: Iterable[str], other: str) -> list[tuple[str, Rows]]:
    """Group rows by their value. Those whose value is not among the `named` go under `other`."""
    groups: dict[str, list[int]] = {value: [] for value in [*sorted(named), other]}
    first = next(iter(groups))
    if len(groups) == 1 or (len(groups) == 2 and values.count(first) == len(values)):
        return [(first, rows)]
    rest = groups[other]
    for row, value in zip(rows, values, strict=True):
        groups.get(value, rest).append(row)
    return list(groups.items())
