"""Reading examples: JSON lines, and the text formats of SemEval-2007 Task 4 and SemEval-2010 Task 8."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from streamnem.errors import StreamnemError
from streamnem.feeds.streams import source_name
from streamnem.text.english import foreign_language
from streamnem.text.lines import Line, filled_lines
from streamnem.text.passages import MAX_SENTENCE, SAMPLE_PASSAGES, require_english

_MARK = re.compile(r"</?e[12]>")
_MARK_ORDERS = (["<e1>", "</e1>", "<e2>", "</e2>"], ["<e2>", "</e2>", "<e1>", "</e1>"])
_DIRECTED = re.compile(r"(.*?)\s*\(\s*(e[12])\s*,\s*(e[12])\s*\)")
_NUMBERED = re.compile(r'(\d+)\s+(".*)')
_SENSE = re.compile(r'WordNet\((e[12])\)\s*=\s*"([^"]*)"')
_QUESTION = re.compile(r'([\w-]+\s*\(\s*e[12]\s*,\s*e[12]\s*\))(?:\s*=\s*"([^"]*)")?')
_LABELS = {
    **dict.fromkeys(("true", "yes", "1", "1.0"), True),
    **dict.fromkeys(("false", "no", "0", "0.0"), False),
    **dict.fromkeys(("", "?"), None),
}
# SemEval-2007 numbers its examples within each relation, and its relations in this order.
_NUMBERED_RELATIONS = (
    "Cause-Effect", "Instrument-Agency", "Product-Producer", "Origin-Entity",
    "Theme-Tool", "Part-Whole", "Content-Container",
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Example:
    """Two nominals in `text`. With a `label`, `relation` is a question. Without one, it is the answer."""

    text: str
    spans: tuple[tuple[int, int], tuple[int, int]]
    senses: tuple[str | None, str | None] = (None, None)
    relation: str | None = None
    label: bool | None = None
    id: str | int = ""
    where: str = ""


class _Record(msgspec.Struct):
    sentence: str
    id: str | int | None = None
    relation: str | None = None
    label: Any = None
    senses: dict[str, str | None] | None = None


def read_examples(path: str | Path, *, labels: bool = True) -> list[Example]:
    """Without `labels`, whatever stands in a label is ignored."""
    name, lines = source_name(path), list(filled_lines(path))
    if not lines:
        raise StreamnemError(f"{name} holds no examples. Check the path.")
    records = (
        [(line, line.decode(_Record)) for line in lines] if lines[0].opens_json() else _text_records(lines)
    )
    examples = [_example(record, line, _label(record, line) if labels else None) for line, record in records]
    require_english([foreign_language(example.text) for example in examples[:SAMPLE_PASSAGES]], name)
    return examples


def split_direction(relation: str) -> tuple[str, bool]:
    """Return a relation's name, and whether it runs from e2 to e1."""
    match = _DIRECTED.fullmatch(relation)
    return (match[1], match[2] == "e2") if match else (relation, False)


def _text_records(lines: list[Line]) -> list[tuple[Line, _Record]]:
    records: list[tuple[Line, _Record]] = []
    in_comment = False
    for line in lines:
        text = line.text.strip()
        if match := _NUMBERED.fullmatch(text):
            records.append((line, _Record(match[2][1:].removesuffix('"'), match[1])))
            in_comment = False
        elif records and (text.startswith("Comment") or (in_comment and not _MARK.search(text))):
            in_comment = True
        elif not (records and _annotate(records[-1][1], text)):
            raise StreamnemError(
                f"{line.where}: expected a numbered sentence in quotes. Examples are JSON lines "
                "(one object a line), or in SemEval's text format of 2007 or 2010."
            )
    return records


def _annotate(record: _Record, text: str) -> bool:
    """Take the line after a sentence into its record. Return False if it cannot be that line."""
    if record.relation is not None or _MARK.search(text):
        return False
    question = _QUESTION.search(text[:MAX_SENTENCE])
    if question is None or "=" not in text:
        record.relation = text
        return "=" not in text
    record.relation, record.label, record.senses = question[1], question[2], dict(_SENSE.findall(text))
    if (name := split_direction(question[1])[0]) in _NUMBERED_RELATIONS:
        record.id = f"{_NUMBERED_RELATIONS.index(name) + 1}-{record.id}"
    return True


def _label(record: _Record, line: Line) -> bool | None:
    spelling = "" if record.label is None else str(record.label).strip().lower()
    if spelling not in _LABELS:
        raise StreamnemError(
            f'{line.where}: the "label" is neither true nor false. A relation\'s name belongs in "relation".'
        )
    return _LABELS[spelling]


def _example(record: _Record, line: Line, label: bool | None) -> Example:
    where = line.where
    if len(record.sentence) > MAX_SENTENCE:
        raise StreamnemError(f"{where}: the sentence is longer than {MAX_SENTENCE:,} characters. Shorten it.")
    marks, parts = _MARK.findall(record.sentence), _MARK.split(record.sentence)
    if marks not in _MARK_ORDERS or not parts[1].strip() or not parts[3].strip():
        raise StreamnemError(
            f"{where}: mark two separate nominals, once each, as <e1>...</e1> and <e2>...</e2>."
        )
    at = {mark: sum(map(len, parts[: count + 1])) for count, mark in enumerate(marks)}
    senses = record.senses or {}
    return Example(
        "".join(parts),
        ((at["<e1>"], at["</e1>"]), (at["<e2>"], at["</e2>"])),
        (senses.get("e1"), senses.get("e2")),
        _DIRECTED.sub(r"\1(\2,\3)", (record.relation or "").strip()[:MAX_SENTENCE]) or None,
        label,
        str(line.number) if record.id is None else record.id,
        where,
    )
