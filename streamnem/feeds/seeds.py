"""Seeds: a table with the columns `class` and `name`, or a folder with one `CLASS.txt` for each class."""

from pathlib import Path

from streamnem.errors import StreamnemError
from streamnem.feeds.columns import find_column
from streamnem.feeds.delimited import find_header, rows
from streamnem.feeds.text import read_text
from streamnem.feeds.titles import clean_title


def read_seeds(path: str | Path) -> dict[str, list[str]]:
    """Return each class's names, in the order and spelling of the file, without repeats."""
    if Path(path).is_dir():
        return {
            file.stem: list(dict.fromkeys(filter(None, map(clean_title, read_text(file).splitlines()))))
            for file in sorted(Path(path).glob("*.txt"))
        }
    return parse_seeds(read_text(path), str(path))


def parse_seeds(text: str, source: str = "the seed list") -> dict[str, list[str]]:
    lines = text.splitlines()
    header = find_header(
        lines[:30], lambda c: None not in (find_column(c, ["class"]), find_column(c, ["name"]))
    )
    if not header:
        raise StreamnemError(f"{source} has no header. Begin it with the line: class,name")
    label, name = find_column(header.cells, ["class"]) or 0, find_column(header.cells, ["name"]) or 0
    seeds: dict[str, list[str]] = {}
    for row in rows(lines[header.line :], header.delimiter):
        if len(row) > max(label, name) and clean_title(row[name]):
            seeds.setdefault(clean_title(row[label]), []).append(clean_title(row[name]))
    if not seeds:
        raise StreamnemError(f"{source} has no seeds. Add about twenty names for each class.")
    return seeds
