"""The files that `streamnem mentions` reads."""

from collections.abc import Iterator
from itertools import chain
from typing import Any, TypeVar

import msgspec
from msgspec import Struct, field

from streamnem.errors import StreamnemError
from streamnem.text.lines import Line, filled_lines
from streamnem.text.mentions.profiles import Description, ProfileText
from streamnem.text.mentions.reading import MAX_TEXT, folded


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
    for line in filled_lines(path):
        row = line.decode(_EntityLine)
        profile = row.profile or ProfileText()
        entity = Description(row.spelling, row.kind or "", row.full_name or "", row.homepage or "", profile)
        if found.setdefault((folded(entity.name), entity.kind), entity) != entity:
            raise StreamnemError(
                f"{line.where}: {entity.name!r} is described twice. Keep one, or give each a class."
            )
    return list(found.values())


def read_questions(path: str, record: type[Asked]) -> list[Asked]:
    return [_identified(line.decode(record), line) for line in filled_lines(path)]


def read_texts(path: str) -> Iterator[Text]:
    """Read one text a line, or JSON lines with `text`, whichever the first line is."""
    lines = filled_lines(path)
    if (first := next(lines, None)) is None:
        return
    is_json = first.opens_json()
    for line in chain([first], lines):
        yield _identified(line.decode(Text) if is_json else Text(line.text), line)


Identified = TypeVar("Identified", Text, Question, Answered)


def _identified(record: Identified, line: Line) -> Identified:
    if len(record.text) > MAX_TEXT:
        raise StreamnemError(f"{line.where}: the text is over {MAX_TEXT:,} characters. Split it.")
    return record if record.id is not None else msgspec.structs.replace(record, id=line.number)
