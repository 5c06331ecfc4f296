"""A sample of names for a person to label in a spreadsheet, and the labels that come back."""

from collections import defaultdict
from collections.abc import Iterable

from streamnem.core.names import name_key
from streamnem.core.results import Row
from streamnem.errors import StreamnemError
from streamnem.exports.reading import read_table
from streamnem.exports.writers import as_text, csv_lines

COLUMNS = ("class", "name", "correct", "url")
RIGHT = ("y", "yes", "1", "true", "t", "right", "correct", "✓", "是", "对")
WRONG = ("n", "no", "0", "false", "f", "wrong", "✗", "否", "错")


def write_sample(rows: Iterable[Row]) -> bytes:
    cells = [(as_text(row.label), as_text(row.name), "", as_text(row.url)) for row in rows]
    return csv_lines([COLUMNS, *cells], "utf-8-sig")


def read_labels(path: str) -> dict[str, list[bool]]:
    """Return each class's labels. Rows that are not labelled yet are left out."""
    labels: defaultdict[str, list[bool]] = defaultdict(list)
    spellings: dict[str, str] = {}
    for number, (label, name, answer) in read_table(path, COLUMNS[:3]):
        if not (label and name):
            raise StreamnemError(f"{path}:{number} has no class or no name. Complete the row, or remove it.")
        if answer.lower() not in ("", *RIGHT, *WRONG):
            raise StreamnemError(
                f"{path}:{number}: {answer[:30]!r} is no label. Write y or n, or leave it empty."
            )
        labels[spellings.setdefault(name_key(label), label)] += [answer.lower() in RIGHT] if answer else []
    if not any(labels.values()):
        raise StreamnemError(f"{path} has no labels. Write y or n in its column `correct`.")
    return labels
