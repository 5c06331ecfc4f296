"""Answers as text for a terminal, or as JSON."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING
from unicodedata import east_asian_width

import click

if TYPE_CHECKING:
    from streamnem.core.results import Example


def echo_json(answer: object) -> None:
    from msgspec import json

    click.echo(json.format(json.encode(answer), indent=2))


def echo_lines(lines: Iterable[str]) -> None:
    click.echo("".join(f"{line}\n" for line in lines), nl=False)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    """Line columns up, with numbers to the right. A float gets three decimals, and `None` is a dash."""
    values = list(rows)
    cells = [header, *([_cell(value) for value in row] for row in values)]
    widths = [max(map(width, column)) for column in zip(*cells, strict=True)]
    numeric = [not isinstance(value, str) for value in (values[0] if values else header)]
    return ["  ".join(map(padded, row, widths, numeric)).rstrip() for row in cells]


def padded(text: str, size: int, right: bool = False) -> str:
    space = " " * (size - width(text))
    return space + text if right else text + space


def width(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (east_asian_width(c) in "WF") for c in text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def example_lines(example: "Example", indent: int) -> list[str]:
    """Show a title with the name between brackets, and its URL."""
    title, start, end = example.title, example.start, example.end
    marked = f"{title[:start]}[{example.name}]{title[end:]}" if end else title
    return [" " * indent + marked, " " * (indent + 2) + example.url]


def _cell(value: object) -> str:
    match value:
        case float():
            return f"{value:.3f}"
        case int():
            return f"{value:,}"
    return "-" if value is None else str(value)
