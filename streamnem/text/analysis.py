"""The one layer over spaCy: English text in, sentences of tagged and parsed words out."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import tee

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc, Token

from streamnem.errors import StreamnemError

MODEL = "en_core_web_sm"
# Passages that spaCy takes at once. Larger batches are no faster and need more memory.
BATCH = 64
# Treebank spellings of quotes and brackets, which spaCy would cut up.
_TREEBANK = {"``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
# `Word.entity` of a name that the caller pointed out.
KNOWN_NAME = "KNOWN"
# What the parser sees in place of such a name, so that "Gone with the Wind" is not read as a clause.
_STAND_IN = "Hamilton"
# The parser takes these for verbs, so it sees "co-wrote" as "wrote".
_PREFIXES = [[prefix, "-"] for prefix in ("co", "Co", "re", "Re")]
_COLUMNS = ["LEMMA", "TAG", "POS", "DEP", "ENT_TYPE"]
_INNER_STOP = re.compile(r"[.!?…]\S?\s+\S")
_CLOSERS = frozenset("\"'”’)]")

Span = tuple[int, int]
NameFinder = Callable[[str], list[Span]]


@dataclass(slots=True, eq=False)
class Word:
    """A node of the parse. spaCy's own tokens are too slow to walk many times."""

    index: int
    start: int
    text: str
    lemma: str
    tag: str
    pos: str
    dep: str
    entity: str
    head: "Word | None" = field(default=None, repr=False)
    children: list["Word"] = field(default_factory=list, repr=False)

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def below(self, *deps: str) -> list["Word"]:
        return [child for child in self.children if child.dep in deps]

    def subtree(self) -> list["Word"]:
        """This word and all that depend on it, in no particular order."""
        words = [self]
        for word in words:
            words += word.children
        return words

    def ancestry(self) -> list["Word"]:
        """This word, its head, and so on up to the root."""
        words = [self]
        while words[-1].head is not None:
            words.append(words[-1].head)
        return words


@dataclass(frozen=True, slots=True)
class Sentence:
    """`Word.start` counts characters in `text`."""

    text: str
    words: list[Word]


@cache
def load_model() -> Language:
    try:
        model = spacy.load(MODEL)
    except OSError as error:
        raise StreamnemError(
            f"spaCy's English model {MODEL} is not installed. Run: python -m spacy download {MODEL}"
        ) from error
    for spelling in _TREEBANK:
        model.tokenizer.add_special_case(spelling, [{"ORTH": spelling}])  # type: ignore[union-attr]
    return model


@dataclass(frozen=True, slots=True)
class _Passage:
    text: str
    doc: Doc
    spans: list[Span]  # Of each token in `text`.
    names: frozenset[Span]


def analyse(
    passages: Iterable[str], *, split: bool, entities: bool = False, find_names: NameFinder | None = None
) -> Iterator[Sentence]:
    """Parse each passage as one sentence or, with `split`, as however many it holds.

    spaCy's named entities double the cost, so `Word.entity` has them only with `entities`.
    Each span that `find_names` returns becomes a single proper noun.
    """
    model = load_model()
    ahead, behind = tee(_tokenise(model, text, find_names(text) if find_names else []) for text in passages)
    docs = (_mark_boundaries(passage, split) for passage in ahead)
    parsed = model.pipe(docs, batch_size=BATCH, disable=[] if entities else ["ner"])
    for doc, passage in zip(parsed, behind, strict=True):
        if passage.spans:
            yield from _sentences(passage, doc)


def _tokenise(model: Language, text: str, names: list[Span]) -> _Passage:
    """Odd white space would mislead the parser, so it sees single spaces."""
    words, spans, position = list[str](), list[Span](), 0
    for name in [*names, None]:
        start, end = name or (len(text), len(text))
        for token in model.make_doc(" ".join(text[position:start].split())):
            word = token.text
            position = text.index(word, position) + len(word)
            first = position - len(word)
            if (
                word.islower()
                and words[-2:] in _PREFIXES
                and first - spans[-2][0] == len("".join(words[-2:]))
            ):
                first = spans[-2][0]
                del words[-2:], spans[-2:]
            words.append(word)
            spans.append((first, position))
        if name:
            words.append(_STAND_IN)
            spans.append(name)
        position = end
    doc = Doc(
        model.vocab,
        [_TREEBANK.get(word, word) for word in words],
        [text[end : end + 1].isspace() for _, end in spans],
    )
    return _Passage(text, doc, spans, frozenset(names))


def _mark_boundaries(passage: _Passage, split: bool) -> Doc:
    """1 begins a sentence, -1 does not, and 0 leaves it to the parser."""
    marks = np.full(len(passage.spans), -1)
    marks[:1] = 1
    if split and _INNER_STOP.search(passage.text) and not _is_tokenised(passage.text):
        tokens = list(passage.doc)
        marks[[token.i for token in tokens[1:] if _may_begin_sentence(token, tokens)]] = 0
    return passage.doc.from_array(["SENT_START"], marks.astype(np.uint64))  # type: ignore[arg-type]


def _is_tokenised(text: str) -> bool:
    """Text whose full stop stands apart has been cut into words and sentences already."""
    return text.rstrip(" '\")").endswith(" .")


def _may_begin_sentence(token: Token, tokens: list[Token]) -> bool:
    last = tokens[token.i - 1]
    if not last.whitespace_ or (token.is_lower and token.is_stop):
        return False
    if last.text in _CLOSERS and last.i:
        last = tokens[last.i - 1]
    after_abbreviation = last.text.endswith(".") and token.is_stop
    return after_abbreviation or not last.text.strip(".!?…")


def _sentences(passage: _Passage, doc: Doc) -> Iterator[Sentence]:
    text, spans, strings = passage.text, passage.spans, doc.vocab.strings
    rows = doc.to_array(_COLUMNS).tolist()  # type: ignore[arg-type]
    heads = doc.to_array("HEAD").astype(np.int64).tolist()
    for sentence in doc.sents:
        first, last = sentence.start, sentence.end
        begin, finish = (spans[first][0], spans[last - 1][1]) if len(sentence) < len(doc) else (0, len(text))
        words = []
        for index, ((start, end), row) in enumerate(zip(spans[first:last], rows[first:last], strict=True)):
            lemma, tag, pos, dep, entity = [strings[key] for key in row]
            if (start, end) in passage.names:
                lemma, tag, pos, entity = text[start:end], "NNP", "PROPN", KNOWN_NAME
            words.append(Word(index, start - begin, text[start:end], lemma, tag, pos, dep, entity))
        for word, offset in zip(words, heads[first:last], strict=True):
            if offset:
                word.head = words[word.index + offset]
                word.head.children.append(word)
        yield Sentence(text[begin:finish], words)
