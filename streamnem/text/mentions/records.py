"""The files that `streamnem mentions` reads."""

from collections.abc import Iterator
from itertools import chain
from typing import Any, TypeVar

import msgspec
from msgspec import Struct, field

from streamnem.errors import StreamnemError
from streamnem.feeds.text import open_text
from streamnem.text.mentions.profiles import Description, ProfileText
from streamnem.text.mentions.reading import MAX_TEXT, folded

Record = TypeVar("Record", bound=Struct)


class Text(Struct, frozen=True):
    """Without an `id`, a text is known by its line number."""

    text: str
    id: Any = None


class _Named(Struct, frozen=True, kw_only=True):
    name: str | None = None
    organisation: str | None = None
    organization: str | None = None
    kind: str | None = field(default=None, name="class")

    def __post_init__(self) -> None:
        if not self.spelling:
            raise ValueError("it has no `name` or `organisation`")

    @property
    def spelling(self) -> str:
        return (self.organisation or self.organization or self.name or "").strip()


class _EntityLine(_Named, frozen=True):
    full_name: str | None = None
    homepage: str | None = None
    profile: ProfileText | None = None


class Question(_Named, frozen=True):
    """A text, and the entity that it may mean."""

    text: str
    id: Any = None


class Answered(Question, frozen=True, kw_only=True):
    related: bool


Asked = TypeVar("Asked", Question, Answered)


def read_entities(path: str) -> list[Description]:
    found: dict[tuple[str, str], Description] = {}
    for number, line in _lines(path):
        row = _decode(line, _EntityLine, path, number)
        profile = row.profile or ProfileText()
        entity = Description(row.spelling, row.kind or "", row.full_name or "", row.homepage or "", profile)
        if found.setdefault((folded(entity.name), entity.kind), entity) != entity:
            raise StreamnemError(
                f"{path}, line {number}: {entity.name!r} is described twice. Keep one, or give each a class."
            )
    return list(found.values())


def read_questions(path: str, record: type[Asked]) -> list[Asked]:
    return [_identified(_decode(line, record, path, number), path, number) for number, line in _lines(path)]


def read_texts(path: str) -> Iterator[Text]:
    """Read one text a line, or JSON lines with `text`, whichever the first line is."""
    lines = _lines(path)
    if (first := next(lines, None)) is None:
        return
    is_json = first[1].lstrip().startswith('{"') or ".jsonl" in path or _is_object(first[1])
    for number, line in chain([first], lines):
        yield _identified(_decode(line, Text, path, number) if is_json else Text(line), path, number)


def _is_object(line: str) -> bool:
    try:
        return isinstance(msgspec.json.decode(line), dict)
    except (ValueError, RecursionError):
        return False


def _lines(path: str) -> Iterator[tuple[int, str]]:
    with open_text(path) as file:
        for number, line in enumerate(file, 1):
            if line.strip():
                yield number, line.removesuffix("\n")


def _decode(line: str, record: type[Record], path: str, number: int) -> Record:
    try:
        return msgspec.json.decode(line.strip(), type=record, strict=False)
    except (ValueError, RecursionError) as error:
        raise StreamnemError(
            f"{path}, line {number}: {error}. Each line must be one JSON object; see docs/mentions.md."
        ) from error


Identified = TypeVar("Identified", Text, Question, Answered)


def _identified(record: Identified, path: str, number: int) -> Identified:
    if len(record.text) > MAX_TEXT:
        raise StreamnemError(f"{path}, line {number}: the text is over {MAX_TEXT:,} characters. Split it.")
    return record if record.id is not None else msgspec.structs.replace(record, id=number)
