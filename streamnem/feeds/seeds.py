"""Seeds: a table with the columns `class` and `name`, or a folder with one `CLASS.txt` for each class."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from streamnem.core.names import name_key
from streamnem.errors import StreamnemError
from streamnem.feeds.columns import find_column
from streamnem.feeds.limits import MAX_RECORD_BYTES
from streamnem.feeds.rejects import BadRecord, excerpt
from streamnem.feeds.rows import DELIMITERS, Header, find_header, read_rows, rest_of_line, split_line
from streamnem.feeds.streams import source_name
from streamnem.feeds.text import open_text
from streamnem.feeds.titles import clean_title

CLASS_COLUMNS = ("class", "category", "type", "label", "类别", "分类", "类型", "类")
NAME_COLUMNS = ("name", "seed", "entity", "名称", "名字", "种子", "实体")

_REMARKS = ("#", "```")
# As in "I, Robot" and "10,000 BC". "Up,Heat" may be two names.
_COMMA_IN_NAME = re.compile(r"[,;] |(?<=[0-9]),(?=[0-9]{3})|，")


def read_seeds(path: str | Path) -> dict[str, list[str]]:
    """Return each class's names, in the order and spelling of the file, without repeats."""
    if not Path(path).is_dir():
        return parse_seeds(_read(path), source_name(path))
    files = sorted(
        f for f in Path(path).iterdir() if f.suffix.lower() == ".txt" and not f.name.startswith(".")
    )
    if not files:
        raise StreamnemError(
            f"{path} has no seed files. Add one CLASS.txt for each class, with a name a line."
        )
    return _by_class(seed for file in files for seed in _listed_seeds(file))


def parse_seeds(text: str, source: str = "the seed list") -> dict[str, list[str]]:
    """Do what `read_seeds` does for the text of a table."""
    lines = [f"{line}\n" for line in re.split(r"\r\n?|\n", text.removeprefix("\ufeff"))]
    seeds = _by_class(_table_seeds(lines, source)) if text.strip() else {}
    if not seeds:
        raise StreamnemError(f"{source} has no seeds. Add about twenty lines of class,name for each class.")
    return seeds


def _read(path: str | Path) -> str:
    with open_text(path) as file:
        text = file.read(MAX_RECORD_BYTES + 1)
    if len(text) > MAX_RECORD_BYTES:
        raise StreamnemError(
            f"{path} is larger than {MAX_RECORD_BYTES >> 20} MiB. Check that it holds seeds."
        )
    return text


def _by_class(seeds: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """Group the names. "Film", "film" and "film." are one class, in its commonest spelling."""
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    names: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for label, name in seeds:
        key = name_key(label).rstrip(".:。")
        spellings[key][label] += 1
        names[key][name] = None
    return {spellings[key].most_common(1)[0][0]: list(listed) for key, listed in names.items()}


def _listed_seeds(file: Path) -> list[tuple[str, str]]:
    names = [_clean(line, f"{file}:{number}") for number, line in enumerate(_read(file).split("\n"), 1)]
    if not any(names):
        raise StreamnemError(f"{file} has no seeds. Add about twenty names, one a line, or remove the file.")
    return [(_clean(file.stem, str(file)), name) for name in names if name]


def _table_seeds(lines: list[str], source: str) -> Iterator[tuple[str, str]]:
    header = find_header(lines, lambda cells: _columns(cells) is not None) or _implied_header(lines)
    if not header or not (columns := _columns(header.cells)):
        raise StreamnemError(f"{source} has no columns class and name. Begin it with the line: class,name")
    width = len(header.cells)
    for number, cells, text in read_rows(lines[header.line :], header):
        where = f"{source}:{number}"
        if text.lstrip().startswith(_REMARKS) or not any(map(str.strip, cells)):
            continue
        if len(cells) == 1 and "，" in text:  # A Chinese keyboard types this comma.
            cells = text.split("，", width - 1)
        elif any(map(str.strip, cells[width:])):
            cells = [*cells[: width - 1], _unquoted_name(text, header, columns[1], where)]
        label, name = (_clean(cells[at], where) if at < len(cells) else "" for at in columns)
        if not (label and name):
            raise StreamnemError(
                f"{where}: {excerpt(text)!r} needs a class and a name. Complete or remove it."
            )
        if not (label.lower() in CLASS_COLUMNS and name.lower() in NAME_COLUMNS):
            yield label, name


def _columns(cells: tuple[str, ...]) -> tuple[int, int] | None:
    label, name = find_column(cells, CLASS_COLUMNS), find_column(cells, NAME_COLUMNS)
    return None if label is None or name is None else (label, name)


def _implied_header(lines: list[str]) -> Header | None:
    """Take a table without a header as class and name, if its first cell recurs, as a class does."""
    filled = [line for line in lines if line.strip() and not line.startswith(_REMARKS)]
    for delimiter in DELIMITERS:
        firsts = [cells[0].strip() for line in filled if len(cells := split_line(line, delimiter)) > 1]
        if firsts and len(firsts) == len(filled) and firsts[0] in firsts[1:]:
            return Header(0, delimiter, ("class", "name"))
    return None


def _unquoted_name(text: str, header: Header, column: int, where: str) -> str:
    name = rest_of_line(text, header) if column == len(header.cells) - 1 else None
    if name is None or header.delimiter in _COMMA_IN_NAME.sub("", name):
        raise StreamnemError(
            f"{where}: {excerpt(text)!r} has more cells than the header. "
            "Give each name its own line, and put one that holds a comma in double quotes."
        )
    return name


def _clean(cell: str, where: str) -> str:
    try:
        return clean_title(cell)
    except BadRecord as error:
        raise StreamnemError(f"{where}: no page can have this name ({error}). Remove it.") from None
